#include "base/process_limits.h"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace replicurve {
namespace {

namespace fs = std::filesystem;

// Version 1 has a hierarchy for each list of controllers. Version 2 has one, and an empty list.
struct Hierarchy {
  [[nodiscard]] bool Has(const std::string& controller) const {
    return (',' + controllers + ',').find(',' + controller + ',') != std::string::npos;
  }

  std::string controllers;
  fs::path group;
};

// A line is "ID:CONTROLLERS:GROUP".
std::vector<Hierarchy> Memberships(const fs::path& root) {
  std::vector<Hierarchy> memberships;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(file, id, ':') &&
                                           std::getline(file, controllers, ':') &&
                                           std::getline(file, group);) {
    memberships.push_back({controllers, group});
  }
  return memberships;
}

// A group without a limit has no such file, or "max" or -1 in it.
double BytesAllowed(const fs::path& folder, bool version_1) {
  std::ifstream file(folder / (version_1 ? "memory.limit_in_bytes" : "memory.max"));
  double limit = 0;
  return file >> limit && limit > 0 ? limit : kInfinity;
}

// A group may compute for `quota` microseconds in each `period`.
double CoresAllowed(const fs::path& folder, bool version_1) {
  std::ifstream file(folder / (version_1 ? "cpu.cfs_quota_us" : "cpu.max"));
  double quota = 0;
  if (!(file >> quota) || quota <= 0) return kInfinity;
  if (version_1) file = std::ifstream(folder / "cpu.cfs_period_us");
  double period = 0;
  return file >> period ? quota / period : kInfinity;
}

// The mount shows the groups from `top` down. In a container, that is the container's own group.
std::vector<fs::path> FoldersDownTo(const fs::path& group, const fs::path& top,
                                    const fs::path& mount_point) {
  std::vector<fs::path> folders = {mount_point};
  for (const fs::path& step : group.lexically_relative(top)) {
    if (step == "." || step == "..") break;
    folders.push_back(folders.back() / step);
  }
  return folders;
}

}  // namespace

GroupLimits ReadGroupLimits(const fs::path& root) {
  const std::vector<Hierarchy> memberships = Memberships(root);
  GroupLimits least;
  std::ifstream mounts(root / "proc/self/mountinfo");
  // A line is "ID PARENT DEVICE TOP MOUNT-POINT ... - TYPE SOURCE OPTIONS".
  for (std::string line; std::getline(mounts, line);) {
    if (line.find(" - cgroup") == std::string::npos) continue;
    const bool version_1 = line.find(" - cgroup2 ") == std::string::npos;
    const Hierarchy mounted{.controllers = line.substr(line.rfind(' ') + 1)};
    const auto folders = [&](const std::string& controller) -> std::vector<fs::path> {
      const auto own = std::ranges::find_if(memberships, [&](const Hierarchy& membership) {
        return version_1 ? membership.Has(controller) && mounted.Has(controller)
                         : membership.controllers.empty();
      });
      if (own == memberships.end()) return {};
      std::string skipped;
      fs::path top;
      fs::path mount_point;
      std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mount_point;
      return FoldersDownTo(own->group, top, root / mount_point.relative_path());
    };
    for (const fs::path& folder : folders("memory"))
      least.bytes = std::min(least.bytes, BytesAllowed(folder, version_1));
    for (const fs::path& folder : folders("cpu"))
      least.cores = std::min(least.cores, CoresAllowed(folder, version_1));
  }
  return least;
}

const GroupLimits& OwnGroupLimits() {
  static const GroupLimits limits = ReadGroupLimits("/");
  return limits;
}

double AddressSpaceLimit() {
  const auto limit_on = [](auto resource) {
    rlimit limit{};
    const bool set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return set ? static_cast<double>(limit.rlim_cur) : kInfinity;
  };
  static const double least = std::min(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA));
  return least;
}

}  // namespace replicurve
