#pragma once

#include <cmath>
#include <limits>

namespace replicurve {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

constexpr double Square(double x) { return x * x; }

inline bool IsWhole(double x) { return std::isfinite(x) && x == std::floor(x); }

}  // namespace replicurve
