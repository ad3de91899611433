#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "base/threads/in_order.h"
#include "linalg/lapack.h"
#include "validation/statistics/packing.h"

namespace replicurve {

// Independent trials, each fixed by its index, whose results are added up in order.
struct TrialPlan {
  std::size_t count;
  int threads;
  std::size_t size;       // Of the totals, in any unit: those of another size are not resumed.
  std::size_t group = 1;  // So many in a row make what the user calls one trial.
};

// The same with its results and totals as bytes, which can travel and be stored.
struct TrialSeries : TrialPlan {
  Task task;
  std::function<std::string(std::size_t index, const StopPoint&)> run_packed;
  std::function<Handover(std::size_t index, std::string result)> unpack;
  std::function<std::string()> save;
  std::function<void(std::string totals)> restore;
};

// Runs the series of a study, one after another. Returns how many trials the totals then hold.
class TrialHost {
 public:
  virtual ~TrialHost() = default;
  virtual std::size_t Run(const TrialSeries& series, const Monitor& monitor) = 0;
};

// `run(index, stop_point)` returns a result, and `add(index, result)` adds it to the totals. Both
// kinds of value must pack. Returns how many were added, which an interruption makes fewer.
template <typename Totals, typename Run, typename Add>
std::size_t RunTrials(const TrialPlan& plan, const Monitor& monitor, Totals& totals, const Run& run,
                      const Add& add) {
  using Found = std::invoke_result_t<Run, std::size_t, StopPoint>;
  const auto handover = [&add](std::size_t index, Found result) -> Handover {
    return [&add, index, kept = std::move(result)]() mutable { add(index, std::move(kept)); };
  };
  const Task task = [&](std::size_t index, const StopPoint& stop_point) {
    return handover(index, run(index, stop_point));
  };
  const BlasThreads serial(1);
  if (monitor.host == nullptr) return RunInOrder(plan.count, plan.threads, monitor, task);
  return monitor.host->Run(
      {plan, task,
       [&](std::size_t index, const StopPoint& stop_point) { return Pack(run(index, stop_point)); },
       [&](std::size_t index, std::string bytes) {
         return handover(index, Unpack<Found>(std::move(bytes)));
       },
       [&] { return Pack(totals); },
       [&](std::string bytes) { totals = Unpack<Totals>(std::move(bytes)); }},
      monitor);
}

}  // namespace replicurve
