#include "app/commands/curves/unstable_step_note.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace replicurve {
namespace {

// To six digits, and so that a user who types it gets a stable step.
double RoundedDown(double step) {
  const double unit = std::pow(10, std::floor(std::log10(step)) - 5);
  return unit * std::floor(step * (1 - 1e-10) / unit);
}

}  // namespace

void NoteUnstableSteps(const Prediction& prediction, std::vector<std::string>& notes) {
  constexpr std::size_t kMostNotes = 4;
  std::vector<double> named;
  for (std::size_t point = 0; point < prediction.sgd.size(); ++point) {
    const double limit = RoundedDown(prediction.sgd[point].largest_stable_step);
    if (std::isnan(limit) || std::ranges::count(named, limit) > 0) continue;
    if (named.size() == kMostNotes) {
      notes.emplace_back("SGD diverges at further points, which have other limits");
      return;
    }
    named.push_back(limit);
    notes.push_back(fmt::format("SGD diverges at {}: the largest stable step size there is {:.6g}",
                                prediction.Describe(point), limit));
  }
}

}  // namespace replicurve
