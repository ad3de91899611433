#include "io/results/checkpoint_file.h"

#include "base/packing.h"
#include "base/refuse.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/results/output_file.h"

namespace replicurve {
namespace {

constexpr std::string_view kSignature = "replicurve checkpoint ";
constexpr std::string_view kFormatLine = "1\n";

}  // namespace

Checkpoint ReadCheckpoint(const std::filesystem::path& path) {
  const Bytes bytes = ReadBytes(path);
  std::string_view rest = bytes.view;
  const auto skip = [&rest](std::string_view expected) {
    const bool found = rest.starts_with(expected);
    if (found) rest.remove_prefix(expected.size());
    return found;
  };
  if (!skip(kSignature))
    Refuse("{} is not a checkpoint, and is left as it is; name a new file", path.string());
  if (!skip(kFormatLine)) Refuse("{} was written by a later version of replicurve", path.string());
  if (!skip(Checksum(rest.substr(rest.find('\n') + 1)) + '\n'))
    Refuse("the checkpoint {} is truncated or damaged", path.string());
  return Unpack<Checkpoint>(std::string(rest));
}

void WriteCheckpoint(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  const std::string packed = Pack(checkpoint);
  OutputFile file(path);
  file.Write(fmt::format("{}{}{}\n", kSignature, kFormatLine, Checksum(packed)));
  file.Write(packed);
  file.Sync();
  file.Commit();
}

}  // namespace replicurve
