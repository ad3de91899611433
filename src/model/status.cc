#include "replicurve/status.h"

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

}  // namespace replicurve
