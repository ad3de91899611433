#pragma once

#include <span>

#include "replicurve/data_set.h"

// What `--ridge best` means on real data, whichever method gives the errors.
namespace replicurve {

struct RidgeTrial {
  double ridge;
  double mse;   // NaN if there is no result.
  double rate;  // The error rate, for classes.
};

// The error rate for classes, with test_mse to break ties; otherwise test_mse.
[[nodiscard]] double SearchedError(const DataSet& data, const RidgeTrial& trial);

// Beyond half the pool the training sets are so alike that the error rate is a count of single
// points, and its least value is largely luck.
[[nodiscard]] bool RateIsNoisy(const DataSet& data, double samples);

// The ridge with the least searched error; a limit wins a tie. Where the rate is noisy, the least
// test_mse decides among the ridges that chance cannot tell from that one. NaN without a result.
[[nodiscard]] double ChooseRidge(const DataSet& data, double samples,
                                 std::span<const RidgeTrial> trials);

// Errors this near are equal, and then a limit is the plainer answer.
inline constexpr double kRidgeTie = 1e-7;

}  // namespace replicurve
