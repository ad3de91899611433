#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include "app/parameters/options.h"
#include "io/results/checkpoint_file.h"
#include "io/results/file_lock.h"
#include "validation/trials/trials.h"

namespace replicurve {

// The options that decide what a trial gives, with checksums in place of the inputs' names.
[[nodiscard]] std::map<std::string, std::string> ProblemOf(const Options& options);

// Keeps the file that --checkpoint names up to date with a study's series of trials.
class Checkpointer {
 public:
  // Throws InputError if another run has the file, or if it exists and is not of this problem.
  Checkpointer(const Options& options, std::map<std::string, std::string> problem);

  // Restores the totals that the file has of this series, and returns how many trials they hold.
  [[nodiscard]] std::size_t Resume(std::size_t position, const TrialSeries& series);

  // Notes that the totals hold so many trials. Unless the series is over, it may skip them.
  void Advance(std::size_t position, const TrialSeries& series, std::size_t done, bool over);

  // Writes what is left to write, and says what was resumed and whether writing failed.
  void Close(Result& result);

 private:
  using Clock = std::chrono::steady_clock;

  void Write();

  std::filesystem::path path_;
  FileLock lock_;
  Checkpoint checkpoint_;
  std::size_t resumed_ = 0;
  bool unwritten_ = false;
  std::string failure_;
  Clock::time_point start_ = Clock::now();
  Clock::duration writing_ = {};
};

}  // namespace replicurve
