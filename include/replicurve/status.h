#pragma once

#include <string>
#include <string_view>

namespace replicurve {

// The outcome at one point.
enum class Status {
  kNotRun,
  kOk,
  kApproximate,      // There are values, but an assumption behind them fails.
  kDiverges,         // The test error is infinite.
  kUnreachable,      // No sample size reaches the target.
  kMetByBaseline,    // Guessing the mean or the commonest class already reaches it.
  kPilotTooSmall,    // A forecast cannot tell.
  kHypothesisFails,  // A bound does not apply.
  kNoTransition,     // There is no threshold to find.
  kOutOfRange,       // The solution lies beyond the range of double precision.
  kNotConverged,     // The solver gave up.
};

// The word in a table's `status` column.
[[nodiscard]] std::string_view Name(Status status);

// Whether the question was left unanswered. A divergence or an unreachable target is an answer.
[[nodiscard]] bool IsFailure(Status status);

// Why an iterative solver stopped.
enum class Termination { kNotRun, kConverged, kNotFinite, kNoProgress, kIterationLimit };

struct SolverSummary {
  Termination termination = Termination::kNotRun;
  int steps = 0;        // Evaluations of the equations.
  double residual = 0;  // The largest of their relative mismatches, at the last step.
};

// Such as "Newton's steps did not shrink (residual 0.02 after 31 steps)".
[[nodiscard]] std::string Describe(const SolverSummary& summary);

}  // namespace replicurve
