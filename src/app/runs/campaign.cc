#include "app/runs/campaign.h"

#include <utility>

#include "app/runs/dispatch.h"

namespace replicurve {

Campaign::Campaign(const Options& options, Ranks* ranks) : ranks_(ranks) {
  std::map<std::string, std::string> problem = ProblemOf(options);
  problem_ = std::string(Version()) + Pack(problem);
  if (options.Has("checkpoint") && leads()) journal_.emplace(options, std::move(problem));
}

std::size_t Campaign::Run(const TrialSeries& series, const Monitor& monitor) {
  const std::size_t position = series_++;
  const auto channel = [&] {
    return Channel{*ranks_, static_cast<int>(position % Ranks::kTags),
                   problem_ + Pack(series.size)};
  };
  if (!leads()) {
    Follow(channel(), series, monitor);
    return 0;
  }
  const std::size_t first = journal_ ? journal_->Resume(position, series) : 0;
  Monitor keeping = monitor;
  keeping.progress = [&](std::size_t done, std::size_t total) {
    if (journal_) journal_->Advance(position, series, first + done, false);
    if (monitor.progress) monitor.progress(done, total);
  };
  const Task task = [&](std::size_t index, const StopPoint& stop_point) {
    return series.task(first + index, stop_point);
  };
  const std::size_t done =
      first + (ranks_ != nullptr ? Lead(channel(), series, first, task, keeping)
                                 : RunInOrder(series.count - first, series.threads, keeping, task));
  if (journal_) journal_->Advance(position, series, done, true);
  if (done < series.count) interrupted_ = true;
  return done;
}

void Campaign::Close(Result& result) {
  if (journal_) journal_->Close(result);
}

}  // namespace replicurve
