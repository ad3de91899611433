#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "app/runs/checkpointer.h"
#include "replicurve/ranks.h"

namespace replicurve {

// Runs a study's trials with a checkpoint, on several ranks, or both.
class TrialRunner final : public TrialHost {
 public:
  TrialRunner(const Options& options, Ranks* ranks);  // Throws InputError.

  std::size_t Run(const TrialSeries& series, const Monitor& monitor) override;
  void Close(Result& result);

  // Whether an interruption, of any rank, has cut a series short.
  [[nodiscard]] bool interrupted() const { return interrupted_; }

 private:
  [[nodiscard]] bool leads() const { return ranks_ == nullptr || ranks_->rank() == 0; }

  Ranks* ranks_;
  std::string problem_;
  std::optional<Checkpointer> checkpointer_;
  std::size_t series_ = 0;  // That have started.
  bool interrupted_ = false;
};

}  // namespace replicurve
