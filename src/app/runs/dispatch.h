#pragma once

#include <cstddef>
#include <string>

#include "replicurve/ranks.h"
#include "validation/trials/trials.h"

// Spreads a series of trials over ranks. Rank 0 gives each thread of another rank one trial at a
// time, so that trials of any length keep them all busy, and adds up the results in order.
namespace replicurve {

struct RankLink {
  Ranks& ranks;
  int tag;
  std::string problem;  // Ranks that disagree on it are refused.
};

// On rank 0, which works too. Returns how many trials were added, starting with `first`.
std::size_t Lead(const RankLink& link, const TrialSeries& series, std::size_t first,
                 const Task& own_task, const Monitor& monitor);

// On every other rank.
void Follow(const RankLink& link, const TrialSeries& series, const Monitor& monitor);

}  // namespace replicurve
