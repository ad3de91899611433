#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <vector>

#include "replicurve/status.h"

namespace replicurve {

// Names the first few points that have no solution, and counts the others.
class FailureList {
 public:
  template <typename Describe>
  void Note(Status status, const Describe& describe, const SolverSummary& summary = {}) {
    if (!IsFailure(status) || ++count_ > kMostNamed) return;
    lines_.push_back(fmt::format("no solution at {}: {}", describe(), Name(status)));
    if (summary.termination > Termination::kConverged)
      lines_.back() += "; " + replicurve::Describe(summary);
  }

  [[nodiscard]] std::vector<std::string> Finish() && {
    if (count_ > kMostNamed)
      lines_.push_back(fmt::format("nor at {} more points", count_ - kMostNamed));
    return std::move(lines_);
  }

 private:
  static constexpr std::size_t kMostNamed = 10;

  std::vector<std::string> lines_;
  std::size_t count_ = 0;
};

}  // namespace replicurve
