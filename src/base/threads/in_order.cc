#include "base/threads/in_order.h"

#include <algorithm>
#include <utility>

#include "base/threads/parallel.h"

namespace replicurve {

OrderedTasks::OrderedTasks(std::size_t count, const Monitor& monitor)
    : count_(count), monitor_(monitor) {
  Report();
}

void OrderedTasks::Work(int threads, const Task& task) {
  const StopPoint stop_point = [&] {
    if (stopped_ || (monitor_.interrupted && monitor_.interrupted())) throw Abandoned();
  };
  Enlist(threads);
  ParallelFor(std::min(count_, static_cast<std::size_t>(threads)), threads,
              [&](std::size_t /*worker*/) {
                try {
                  while (const std::optional<std::size_t> index = Claim()) {
                    stop_point();
                    Submit(*index, task(*index, stop_point));
                  }
                } catch (const Abandoned&) {
                  Stop();
                } catch (...) {
                  Stop();
                  throw;
                }
              });
}

void OrderedTasks::Enlist(int workers) {
  const std::scoped_lock lock(mutex_);
  window_ += kWaitingResults * static_cast<std::size_t>(workers);
  changed_.notify_all();
}

std::optional<std::size_t> OrderedTasks::Claim() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return exhausted() || has_room(); });
  return exhausted() ? std::nullopt : std::optional(claimed_++);
}

std::optional<std::size_t> OrderedTasks::TryClaim() {
  const std::scoped_lock lock(mutex_);
  return exhausted() || !has_room() ? std::nullopt : std::optional(claimed_++);
}

void OrderedTasks::Submit(std::size_t index, Handover handover) {
  const std::scoped_lock lock(mutex_);
  waiting_.emplace(index, std::move(handover));
  while (const auto next = waiting_.extract(handed_over_)) {
    next.mapped()();
    ++handed_over_;
    Report();
  }
  changed_.notify_all();
}

void OrderedTasks::Stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

void OrderedTasks::Report() const {
  if (monitor_.progress) monitor_.progress(handed_over_, count_);
}

std::size_t RunInOrder(std::size_t count, int threads, const Monitor& monitor, const Task& task) {
  OrderedTasks tasks(count, monitor);
  tasks.Work(threads, task);
  return tasks.handed_over();
}

}  // namespace replicurve
