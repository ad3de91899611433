#include "base/memory.h"

#include <unistd.h>

#include <algorithm>

#include "base/process_limits.h"
#include "base/refuse.h"

namespace replicurve {

double MemoryLimit() {
  static const double limit = std::min(
      {static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
       OwnGroupLimits().bytes, AddressSpaceLimit()});
  return limit;
}

void RequireMemory(double bytes, std::string_view job, std::string_view advice) {
  if (bytes > MemoryLimit()) {
    Refuse("{} needs {:.3g} GB of memory, and this machine allows {:.3g} GB{}{}", job, bytes / 1e9,
           MemoryLimit() / 1e9, advice.empty() ? "" : "; ", advice);
  }
}

}  // namespace replicurve
