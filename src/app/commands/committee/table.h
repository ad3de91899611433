#pragma once

#include <span>

#include "app/commands/committee/plan.h"
#include "app/report/verdict.h"
#include "replicurve/table.h"

namespace replicurve {

// The excess error and the specialisation at one point, each in theory and in simulation.
struct CommitteeComparison {
  Comparison excess_mse;
  Comparison specialisation;
};

// A row a point. There are comparisons only if the plan is simulated.
[[nodiscard]] Table CommitteeTable(const CommitteePlan& plan,
                                   std::span<const CommitteeSolution> theory,
                                   std::span<const CommitteeComparison> comparisons = {});

}  // namespace replicurve
