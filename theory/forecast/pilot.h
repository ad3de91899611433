#pragma once

#include <array>
#include <optional>

#include "base/numbers.h"
#include "replicurve/data_set.h"
#include "replicurve/quantities.h"
#include "replicurve/status.h"
#include "theory/forecast/ridge_path.h"

namespace replicurve {

// A student's errors within a pilot: at some size, at half of it, and at a quarter.
struct PilotCurve {
  double size;
  std::array<Quantities<double>, 3> errors;
  bool is_ridge_regression;
};

// The sizes of that curve for a student that is trained. It leaves a tenth of the pilot for tests.
[[nodiscard]] std::array<double, 3> TrainedCurveSizes(double pilot_size);

// What ridge regression shows of a pilot data set. Ridges are in the data's own units.
class Pilot {
 public:
  struct Point : Quantities<double> {
    Status status = Status::kOk;
    double ridge = kNan;
  };

  // Keeps a reference to the data. Of the learner, only the kernel and the intercept count.
  Pilot(const DataSet& data, const Learner& learner, int threads, const Monitor& monitor);

  // By the spectral method; without a ridge, at the best. If it is `checked`, the status is
  // kApproximate where the method's assumptions fail.
  [[nodiscard]] Point At(double samples, std::optional<double> given, bool checked = false) const;

  [[nodiscard]] const DataSet& data() const { return data_; }
  [[nodiscard]] double size() const { return basis_.size(); }
  [[nodiscard]] const PoolBasis& basis() const { return basis_; }
  [[nodiscard]] const PilotPath& path() const { return path_; }
  [[nodiscard]] const PilotCurve& best_curve() const { return best_curve_; }

  // The features' rank on the whole population, which may be infinite.
  [[nodiscard]] double most_modes() const { return most_modes_; }

 private:
  const DataSet& data_;
  PoolBasis basis_;
  PilotPath path_;
  double most_modes_;
  PilotCurve best_curve_;
};

}  // namespace replicurve
