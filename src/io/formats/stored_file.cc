#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/refuse.h"
#include "io/formats/formats.h"

namespace replicurve {

StoredFile::StoredFile(std::string full_name)
    : name(std::move(full_name)),
      path(FileOf(name)),
      member(name.substr(std::min(path.size() + 1, name.size()))),
      bytes(Unzipped(ReadBytes(path), path)) {}

bool StoredFile::IsOnDisk() const {
  if (!std::filesystem::is_regular_file(path)) return false;
  constexpr std::size_t kMarkBytes = 2;  // Enough to tell gzip from what it holds.
  return ReadBytes(path).view.starts_with(bytes.view.substr(0, kMarkBytes));
}

std::size_t StoredFile::Choose(const std::vector<std::string>& members) const {
  if (member.empty() && members.size() == 1) return 0;
  const auto found = std::ranges::find(members, member);
  if (found == members.end()) RefuseMember(members);
  return found - members.begin();
}

void StoredFile::RefuseMember(const std::vector<std::string>& members) const {
  constexpr std::size_t kMostListed = 50;
  if (members.empty()) Refuse("{} holds no array or table", path);
  Refuse("name a member of {0}, as {0}:MEMBER; it has {1}{2}", path, Abridged(members, kMostListed),
         member.empty() ? "" : fmt::format(", but no '{}'", member));
}

std::string FileOf(const std::string& name) {
  if (name.find(':') == std::string::npos) return name;
  for (std::size_t end = name.size(); end > 0 && end != std::string::npos;
       end = name.rfind(':', end - 1)) {
    std::error_code unreachable;
    const auto status = std::filesystem::status(name.substr(0, end), unreachable);
    if (exists(status) && !is_directory(status)) return name.substr(0, end);
  }
  return name;
}

}  // namespace replicurve
