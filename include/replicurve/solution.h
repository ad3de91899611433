#pragma once

#include "replicurve/quantities.h"
#include "replicurve/status.h"

namespace replicurve {

// Which of the Bayes equations' solutions has the least free energy.
enum class Branch { kUnique, kUninformed, kIntermediate, kInformed };

// The theory at one point. All values are NaN unless the status is kOk or kDiverges.
struct Solution : Quantities<double> {
  Solution() = default;
  explicit Solution(Status outcome) : status(outcome) {}

  Status status = Status::kNotRun;
  SolverSummary summary;        // Of the general saddle point, also where it failed.
  double v = kUnknown<double>;  // How far a training point can move its own prediction.
  double effective_dimension = kUnknown<double>;
  double resolution = kUnknown<double>;  // The eigenvalue t of a mode that is half learned.
  double replicon = kUnknown<double>;    // Replica symmetry is stable where this is positive.
  double residual = kUnknown<double>;    // The largest relative mismatch in the equations.

  double kept_samples = kUnknown<double>;  // The mean number that a selection keeps.

  // Of ridge regression.
  double kappa = kUnknown<double>;  // The effective ridge, samples * resolution.
  double gamma = kUnknown<double>;  // df2 / samples

  double local_exponent = kUnknown<double>;  // Filled in by a study that asks for it.

  // Of the Bayes-optimal student.
  Branch branch = Branch::kUnique;
  double informed_error_rate = kUnknown<double>;
  double informed_mmse = kUnknown<double>;
  double uninformed_free_energy = kUnknown<double>;
  double informed_free_energy = kUnknown<double>;

  // The theory is the limit in which this is large: a finite student differs from it by a fraction
  // of the order of the inverse. For ridge regression it is samples * (1 - gamma).
  double spare_samples = kUnknown<double>;
};

struct SampleSize {
  Status status = Status::kNotRun;  // kUnreachable if the target is below every error.
  double samples = kUnknown<double>;
};

}  // namespace replicurve
