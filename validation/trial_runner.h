#pragma once

#include <cstddef>
#include <functional>

#include "replicurve/monitor.h"

namespace replicurve {

// Abandons the trial if the user has interrupted; a trial calls it between its long steps.
using Checkpoint = std::function<void()>;

// A trial does its work, and returns the step that adds its result to the totals.
using Record = std::function<void()>;
using Trial = std::function<Record(std::size_t index, const Checkpoint& checkpoint)>;

// At most this many results a thread wait for an earlier trial to finish.
inline constexpr std::size_t kWaitingResults = 2;

// Runs trials 0 ... count - 1 in parallel and records them one at a time, in order. So the totals
// do not depend on the threads, and memory does not depend on the count. Returns how many were
// recorded: after an interruption, the totals are those of a run of just that many.
std::size_t RunTrials(std::size_t count, int threads, const Monitor& monitor, const Trial& trial);

}  // namespace replicurve
