#pragma once

#include <cstddef>
#include <vector>

#include "app/parameters/parameter.h"
#include "app/parameters/sweep.h"

namespace replicurve {

struct NamedSweep {
  const Parameter* parameter;
  Sweep sweep;
};
using Sweeps = std::vector<NamedSweep>;

// How many points these sweeps make together.
[[nodiscard]] double GridSize(const Sweeps& sweeps);

// Throws InputError unless a table of that many rows fits in memory.
void RequireTableMemory(double rows, double bytes_each);

// Every combination of some sweeps. The last changes fastest.
class Grid {
 public:
  struct Axis {
    const Parameter* parameter;
    std::vector<double> values;
    std::size_t stride = 1;
    bool asks_for_best = false;  // At any point.

    [[nodiscard]] bool Is(const Parameter& other) const { return *parameter == other; }

    [[nodiscard]] std::size_t PositionAt(std::size_t point) const {
      return values.size() == 1 ? 0 : point / stride % values.size();
    }
    [[nodiscard]] double At(std::size_t point) const { return values[PositionAt(point)]; }
  };

  explicit Grid(const Sweeps& sweeps);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] const Axis* Find(const Swept& parameter) const;  // Null if there is none.
  [[nodiscard]] bool Has(const Swept& parameter) const { return Find(parameter) != nullptr; }

  // The parameter's value at a point, or `otherwise` if it has no axis.
  [[nodiscard]] double At(const Swept& parameter, std::size_t point, double otherwise = 0) const;

  // How many points in a row agree in so many leading axes.
  [[nodiscard]] std::size_t SharingFirst(std::size_t axes) const {
    return axes == 0 ? size_ : axes_[axes - 1].stride;
  }

 private:
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace replicurve
