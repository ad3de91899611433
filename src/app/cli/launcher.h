#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/cli/mpi/job.h"

namespace replicurve {

// Null, at no cost, unless mpirun or srun started several ranks and the command has trials. Ranks
// with other words run studies of their own. Throws std::runtime_error if MPI cannot be loaded, or
// is not the launcher's.
[[nodiscard]] std::unique_ptr<Job> JoinJob(const std::vector<std::string>& words);

}  // namespace replicurve
