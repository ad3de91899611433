#include "app/parameters/grid.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.h"

namespace replicurve {

double GridSize(const Sweeps& sweeps) {
  double size = 1;
  for (const NamedSweep& named : sweeps) size *= named.sweep.size();
  return size;
}

void RequireTableMemory(double rows, double bytes_each) {
  RequireMemory(bytes_each * rows, fmt::format("a table of {:.3g} rows", rows));
}

Grid::Grid(const Sweeps& sweeps) : axes_(sweeps.size()) {
  for (std::size_t i = sweeps.size(); i-- > 0;) {
    axes_[i] = {sweeps[i].parameter, sweeps[i].sweep.Values(), size_};
    axes_[i].asks_for_best = std::ranges::count(axes_[i].values, kBest) > 0;
    size_ *= axes_[i].values.size();
  }
}

const Grid::Axis* Grid::Find(const Swept& parameter) const {
  const auto found =
      std::ranges::find_if(axes_, [&](const Axis& axis) { return axis.Is(parameter); });
  return found == axes_.end() ? nullptr : &*found;
}

double Grid::At(const Swept& parameter, std::size_t point, double otherwise) const {
  const Axis* axis = Find(parameter);
  return axis == nullptr ? otherwise : axis->At(point);
}

}  // namespace replicurve
