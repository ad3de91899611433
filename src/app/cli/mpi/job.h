#pragma once

#include <chrono>
#include <string>

#include "replicurve/ranks.h"

namespace replicurve {

// The ranks that a launcher started. Destroying it leaves MPI.
class Job : public Ranks {
 public:
  [[nodiscard]] virtual int world_size() const = 0;       // The ranks of all studies together.
  [[nodiscard]] virtual std::string library() const = 0;  // Such as "Open MPI v4.1.4".

  // Whether all ranks of the study arrive here in time.
  [[nodiscard]] virtual bool Meet(std::chrono::steady_clock::duration limit) = 0;

  // Ends every rank.
  [[noreturn]] virtual void Abort(int status) = 0;
};

// The plug-in's one symbol. Ranks with the same non-negative `study` work together.
extern "C" Job* ReplicurveJoinJob(int study);

}  // namespace replicurve
