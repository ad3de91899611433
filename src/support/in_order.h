#pragma once

#include <cstddef>
#include <functional>

#include "replicurve/monitor.h"

namespace replicurve {

// Abandons a task if the user has interrupted; a task calls it between its long steps.
using Checkpoint = std::function<void()>;

// A task does its work, and returns the step that hands over its result.
using Handover = std::function<void()>;
using Task = std::function<Handover(std::size_t index, const Checkpoint& checkpoint)>;

// At most this many results a thread wait for an earlier task to finish.
inline constexpr std::size_t kWaitingResults = 2;

// Runs tasks 0 ... count - 1 in parallel, and their handovers one at a time, in order. So what they
// build does not depend on the threads, and memory does not depend on the count. Returns how many
// were handed over: after an interruption, the result is that of a run of just that many.
std::size_t RunInOrder(std::size_t count, int threads, const Monitor& monitor, const Task& task);

}  // namespace replicurve
