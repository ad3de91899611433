#include "app/parameters/grid.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.h"

namespace replicurve {

double GridSize(const std::vector<NamedSweep>& sweeps) {
  double size = 1;
  for (const NamedSweep& named : sweeps) size *= named.sweep.size();
  return size;
}

void RequireGridMemory(double points, double bytes_each) {
  RequireMemory(bytes_each * points, fmt::format("a grid of {:.3g} points", points));
}

Grid::Grid(const std::vector<NamedSweep>& sweeps) : axes_(sweeps.size()) {
  for (std::size_t i = sweeps.size(); i-- > 0;) {
    axes_[i] = {sweeps[i].column, sweeps[i].sweep.Values(), size_};
    size_ *= axes_[i].values.size();
  }
}

const Grid::Axis* Grid::Find(std::string_view column) const {
  const auto found = std::ranges::find(axes_, column, &Axis::column);
  return found == axes_.end() ? nullptr : &*found;
}

bool Grid::AsksForBest(std::string_view column) const {
  const Axis* axis = Find(column);
  return axis != nullptr && std::ranges::count(axis->values, kBest) > 0;
}

double Grid::ValueOr(std::string_view column, std::size_t point, double fallback) const {
  const Axis* axis = Find(column);
  return axis == nullptr ? fallback : axis->At(point);
}

}  // namespace replicurve
