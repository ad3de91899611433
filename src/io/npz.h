#pragma once

#include <optional>
#include <string>
#include <vector>

namespace replicurve {

// "archive.npz" or "archive.npz:member".
struct NpzName {
  std::string archive;
  std::string member;  // May be empty if the archive has only one.
};

[[nodiscard]] std::optional<NpzName> AsNpzName(const std::string& name);

// In the order in which they are stored.
[[nodiscard]] std::vector<std::string> NpzMembers(const std::string& archive);

}  // namespace replicurve
