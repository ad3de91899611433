#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "app/parameters/sweep.h"

namespace replicurve {

struct NamedSweep {
  std::string column;
  Sweep sweep;
};

// How many points these sweeps make together.
[[nodiscard]] double GridSize(const std::vector<NamedSweep>& sweeps);

// Throws InputError unless that many points fit in memory.
void RequireGridMemory(double points, double bytes_each);

// Every combination of some sweeps. The last changes fastest.
class Grid {
 public:
  struct Axis {
    std::string column;
    std::vector<double> values;
    std::size_t stride = 1;

    [[nodiscard]] std::size_t PositionAt(std::size_t point) const {
      return point / stride % values.size();
    }
    [[nodiscard]] double At(std::size_t point) const { return values[PositionAt(point)]; }
  };

  explicit Grid(const std::vector<NamedSweep>& sweeps);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] const Axis* Find(std::string_view column) const;  // Null if there is none.
  [[nodiscard]] double ValueOr(std::string_view column, std::size_t point, double fallback) const;
  [[nodiscard]] bool AsksForBest(std::string_view column) const;  // At any point.

  // How many points in a row agree in so many leading axes.
  [[nodiscard]] std::size_t SharingFirst(std::size_t axes) const {
    return axes == 0 ? size_ : axes_[axes - 1].stride;
  }

 private:
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace replicurve
