#include "replicurve/status.h"

#include <fmt/core.h>

#include <array>

namespace replicurve {

std::string_view Name(Status status) {
  switch (status) {
    case Status::kOk:
      return "ok";
    case Status::kApproximate:
      return "approximate";
    case Status::kDiverges:
      return "diverges";
    case Status::kUnreachable:
      return "unreachable";
    case Status::kMetByBaseline:
      return "met-by-baseline";
    case Status::kPilotTooSmall:
      return "pilot-too-small";
    case Status::kHypothesisFails:
      return "hypothesis-fails";
    case Status::kNoTransition:
      return "no-transition";
    case Status::kOutOfRange:
      return "out-of-range";
    case Status::kNotConverged:
      return "not-converged";
    case Status::kNotRun:
      break;
  }
  return "not-run";
}

bool IsFailure(Status status) {
  return status == Status::kNotRun || status == Status::kOutOfRange ||
         status == Status::kNotConverged;
}

std::string Describe(const SolverSummary& summary) {
  constexpr std::array kReasons = {"nothing was solved", "the equations were solved",
                                   "the equations had no finite value",
                                   "Newton's steps did not shrink", "the steps ran out"};
  return fmt::format("{} (residual {:.2g} after {} steps)",
                     kReasons.at(static_cast<std::size_t>(summary.termination)), summary.residual,
                     summary.steps);
}

}  // namespace replicurve
