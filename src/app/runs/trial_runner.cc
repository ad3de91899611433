#include "app/runs/trial_runner.h"

#include <utility>

#include "app/runs/dispatch.h"

namespace replicurve {

TrialRunner::TrialRunner(const Options& options, Ranks* ranks) : ranks_(ranks) {
  std::map<std::string, std::string> problem = ProblemOf(options);
  problem_ = std::string(Version()) + Pack(problem);
  if (options.Has(kCheckpoint) && leads()) checkpointer_.emplace(options, std::move(problem));
}

std::size_t TrialRunner::Run(const TrialSeries& series, const Monitor& monitor) {
  const std::size_t position = series_++;
  const auto link = [&] {
    return RankLink{*ranks_, static_cast<int>(position % Ranks::kTags),
                    problem_ + Pack(series.size)};
  };
  if (!leads()) {
    Follow(link(), series, monitor);
    return 0;
  }
  const std::size_t first = checkpointer_ ? checkpointer_->Resume(position, series) : 0;
  Monitor keeping = monitor;
  keeping.progress = [&](std::size_t done, std::size_t total) {
    if (checkpointer_) checkpointer_->Advance(position, series, first + done, false);
    if (monitor.progress) monitor.progress(done, total);
  };
  const Task task = [&](std::size_t index, const StopPoint& stop_point) {
    return series.task(first + index, stop_point);
  };
  const std::size_t done =
      first + (ranks_ != nullptr ? Lead(link(), series, first, task, keeping)
                                 : RunInOrder(series.count - first, series.threads, keeping, task));
  if (checkpointer_) checkpointer_->Advance(position, series, done, true);
  if (done < series.count) interrupted_ = true;
  return done;
}

void TrialRunner::Close(Result& result) {
  if (checkpointer_) checkpointer_->Close(result);
}

}  // namespace replicurve
