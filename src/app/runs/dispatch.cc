#include "app/runs/dispatch.h"

#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <utility>

#include "base/refuse.h"
#include "base/threads/backoff.h"
#include "base/threads/parallel.h"

namespace replicurve {
namespace {

// From a follower. The answer, one for each thread that it frees, is an Assignment.
struct RankReport {
  enum class Kind { kReady, kResult, kInterrupted, kRefused, kFailed };

  Kind kind = Kind::kReady;
  std::size_t number = 0;  // Of the threads that are ready, or of the trial.
  std::string bytes;       // The problem, the result or the error.

  void serialize(auto& archive) { archive(kind, number, bytes); }
};
using Assignment = std::optional<std::size_t>;  // Empty when there are no more.

int ThreadsOn(const Ranks& ranks, const TrialSeries& series) {
  return std::min(series.threads, ranks.cores());
}

class Dispatcher {
 public:
  Dispatcher(const RankLink& link, const TrialSeries& series, std::size_t first,
             OrderedTasks& tasks)
      : link_(link),
        series_(series),
        first_(first),
        tasks_(tasks),
        silent_ranks_(link.ranks.size() - 1) {}

  // Dismisses every thread before it throws, or the followers would wait for ever.
  void Run() {
    for (Backoff backoff; silent_ranks_ > 0 || threads_ > 0; Assign()) {
      std::optional<Ranks::Message> message = link_.ranks.Poll(link_.tag);
      if (!message) {
        backoff.Wait();
        continue;
      }
      backoff = {};
      try {
        Receive(message->sender, Unpack<RankReport>(std::move(message->bytes)));
      } catch (...) {
        if (!failure_) failure_ = std::current_exception();
        tasks_.Stop();
      }
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void Receive(int rank, RankReport report) {
    using enum RankReport::Kind;
    idle_.insert(idle_.end(), report.kind == kReady ? report.number : 1, rank);
    switch (report.kind) {
      case kReady:
        --silent_ranks_;
        threads_ += report.number;
        tasks_.Enlist(static_cast<int>(report.number));
        if (report.bytes != link_.problem)
          Refuse("rank {} has other inputs, options or another version than rank 0", rank);
        return;
      case kResult:
        return tasks_.Submit(report.number - first_,
                             series_.unpack(report.number, std::move(report.bytes)));
      case kInterrupted:
        return tasks_.Stop();
      case kRefused:
        throw InputError(report.bytes);
      case kFailed:
        throw std::runtime_error(fmt::format("rank {}: {}", rank, report.bytes));
    }
  }

  void Assign() {
    for (; !idle_.empty(); idle_.pop_front()) {
      Assignment assignment = tasks_.TryClaim();
      if (assignment) {
        *assignment += first_;
      } else if (tasks_.exhausted()) {
        --threads_;
      } else {
        return;
      }
      link_.ranks.Send(idle_.front(), link_.tag, Pack(assignment));
    }
  }

  const RankLink& link_;
  const TrialSeries& series_;
  std::size_t first_;
  OrderedTasks& tasks_;
  int silent_ranks_;
  std::size_t threads_ = 0;  // Of followers, not yet dismissed.
  std::deque<int> idle_;     // The rank of each that waits.
  std::exception_ptr failure_;
};

RankReport RunAssigned(const TrialSeries& series, std::size_t index, const Monitor& monitor) {
  using enum RankReport::Kind;
  const StopPoint stop_point = [&] {
    if (monitor.interrupted && monitor.interrupted()) throw Abandoned();
  };
  try {
    return {kResult, index, series.run_packed(index, stop_point)};
  } catch (const Abandoned&) {
    return {kInterrupted, index};
  } catch (const InputError& error) {
    return {kRefused, index, error.what()};
  } catch (const std::exception& error) {
    return {kFailed, index, error.what()};
  }
}

}  // namespace

std::size_t Lead(const RankLink& link, const TrialSeries& series, std::size_t first,
                 const Task& own_task, const Monitor& monitor) {
  OrderedTasks tasks(series.count - first, monitor);
  Dispatcher dispatcher(link, series, first, tasks);
  std::future<void> dispatching = std::async(std::launch::async, &Dispatcher::Run, &dispatcher);
  tasks.Work(ThreadsOn(link.ranks, series), own_task);
  dispatching.get();
  return tasks.handed_over();
}

void Follow(const RankLink& link, const TrialSeries& series, const Monitor& monitor) {
  std::mutex polling;
  const auto await = [&] {
    const std::scoped_lock lock(polling);
    for (const Backoff backoff;; backoff.Wait()) {
      if (auto message = link.ranks.Poll(link.tag))
        return Unpack<Assignment>(std::move(message->bytes));
    }
  };
  const auto send = [&](const RankReport& report) { link.ranks.Send(0, link.tag, Pack(report)); };
  const int threads = ThreadsOn(link.ranks, series);
  if (monitor.progress) monitor.progress(0, series.count);
  send({RankReport::Kind::kReady, static_cast<std::size_t>(threads), link.problem});
  ParallelFor(threads, threads, [&](std::size_t /*worker*/) {
    while (const Assignment index = await()) send(RunAssigned(series, *index, monitor));
  });
}

}  // namespace replicurve
