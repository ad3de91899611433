#include "app/cli/launcher.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <boost/container_hash/hash.hpp>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

// NOLINTBEGIN(concurrency-mt-unsafe): no thread has started.
namespace replicurve {
namespace {

// Open MPI's mpirun sets the first, MPICH's the second, and srun the third. Slurm's other counts
// are set in a batch script too, where nothing has been launched.
long LaunchedRanks() {
  if (std::getenv("REPLICURVE_NO_MPI") != nullptr) return 1;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* size = std::getenv(name)) return std::strtol(size, nullptr, 10);
  }
  return 1;
}

// Beside the program in a build tree, and among the libraries once installed.
std::filesystem::path PluginPath() {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& place : {folder, folder / REPLICURVE_PLUGIN_FOLDER}) {
    if (exists(place / "replicurve_mpi.so")) return place / "replicurve_mpi.so";
  }
  return {};
}

}  // namespace

std::unique_ptr<Job> JoinJob(const std::vector<std::string>& words) {
  if (words.empty() || LaunchedRanks() <= 1) return nullptr;
  if (words[0] != "validate" && words[0] != "network" && !words[0].starts_with("--config"))
    return nullptr;
  const std::filesystem::path path = PluginPath();
  if (path.empty()) {
    static_cast<void>(
        std::fputs("note: this build has no MPI, so each rank runs the whole job\n", stderr));
    return nullptr;
  }
  constexpr const char* kWayOut = "With REPLICURVE_NO_MPI=1, each rank runs the whole job";
  void* plugin = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (plugin == nullptr)
    throw std::runtime_error(fmt::format("cannot load MPI: {}. {}", dlerror(), kWayOut));
  const auto join =
      reinterpret_cast<decltype(&ReplicurveJoinJob)>(dlsym(plugin, "ReplicurveJoinJob"));
  const long launched = LaunchedRanks();  // Before MPI changes the environment.
  std::unique_ptr<Job> job(join(static_cast<int>(boost::hash_value(words) % INT_MAX)));
  // An MPI that does not understand the launcher starts each process as a job of its own.
  if (job->world_size() == 1) {
    throw std::runtime_error(fmt::format(
        "the launcher started {} ranks, but {} sees only this one; use its own mpirun, or srun "
        "--mpi=pmix. {}",
        launched, job->library(), kWayOut));
  }
  return job;
}

}  // namespace replicurve
// NOLINTEND(concurrency-mt-unsafe)
