#include "io/npz.h"

#include <boost/algorithm/string/case_conv.hpp>

#include "io/formats/zip_archive.h"

namespace replicurve {

std::optional<NpzName> AsNpzName(const std::string& name) {
  const std::string lower = boost::to_lower_copy(name);
  if (lower.ends_with(".npz")) return NpzName{name, ""};
  const std::size_t at = lower.rfind(".npz:");
  if (at == std::string::npos) return {};
  return NpzName{name.substr(0, at + 4), name.substr(at + 5)};
}

std::vector<std::string> NpzMembers(const std::string& archive) {
  return formats::ZipArchive(formats::StoredFile(archive)).Members().names;
}

}  // namespace replicurve
