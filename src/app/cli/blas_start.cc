// OpenBLAS would start a spinning thread on each core before main. Work that wants threads inside
// BLAS asks for them instead.

#include <sched.h>
#include <sys/resource.h>

#include <cstdlib>

namespace replicurve {
namespace {

cpu_set_t own_cores;
bool cores_hidden = false;

// A shared OpenBLAS starts before the environment can be changed. Under `ulimit -v` its threads
// could wait for their buffers for ever, so until it has started the process keeps to one core.
void HideCores(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  rlimit space{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  if (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY) return;
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  cores_hidden = sched_getaffinity(0, sizeof own_cores, &own_cores) == 0 &&
                 sched_setaffinity(0, sizeof one, &one) == 0;
}
__attribute__((section(".preinit_array"), used)) const auto kBeforeLibraries = HideCores;

// This runs after a shared OpenBLAS has started, and before a static one.
__attribute__((constructor(101))) void PrepareBlas() {
  if (cores_hidden) sched_setaffinity(0, sizeof own_cores, &own_cores);
  setenv("OPENBLAS_NUM_THREADS", "1", 1);  // NOLINT(concurrency-mt-unsafe)
#ifdef __x86_64__
  // It takes QEMU's default processor for an Opteron, whose instructions that lacks.
  __builtin_cpu_init();
  if (__builtin_cpu_supports("sse3") && !__builtin_cpu_supports("ssse3"))
    setenv("OPENBLAS_CORETYPE", "Prescott", 0);  // NOLINT(concurrency-mt-unsafe)
#endif
}

}  // namespace
}  // namespace replicurve
