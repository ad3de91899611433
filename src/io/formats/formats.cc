#include "io/formats/formats.h"

#include "base/refuse.h"
#include "io/formats/zip_archive.h"

namespace replicurve::formats {
namespace {

// A format that has no members, and so may itself be a member of an archive.
Contents ParseSingle(const Bytes& bytes, const std::string& name) {
  if (IsNpy(bytes.view) || name.ends_with(".npy")) return ParseNpy(bytes, name);
  if (IsIdx(bytes.view)) return ParseIdx(bytes, name);
  if (IsStatistical(bytes.view)) return ParseStatistical(bytes.view, name);
  RefuseForeign(bytes.view, name);
  Bytes text = Decoded(bytes, name);
  if (IsArff(WithoutByteOrderMark(text.view))) return ParseArff(TextOf(text.view, name), name);
  return text;
}

Contents ReadArchive(const StoredFile& file) {
  const ZipArchive archive(file);
  if (IsWorkbook(archive)) return ReadWorkbook(archive, file);
  RefuseForeign(archive, file.path);
  const ZipArchive::Listing members = archive.Members();
  const std::string& entry = members.entries[file.Choose(members.names)];
  const Bytes bytes = archive.Read(entry);
  return entry.ends_with(".npy") ? ParseNpy(bytes, file.name) : ParseSingle(bytes, file.name);
}

}  // namespace

Contents Read(const StoredFile& file) {
  if (IsZip(file.bytes.view)) return ReadArchive(file);
  if (IsSafetensors(file.bytes.view)) return ReadSafetensors(file);
  if (IsMatlab(file)) return ReadMatlab(file);
  if (file.member.empty()) return ParseSingle(file.bytes, file.name);
  RefuseForeign(file.bytes.view, file.path);
  Refuse(
      "{} has no member '{}': it is truncated, or is not a .npz, .zip, .xlsx, .mat or "
      ".safetensors file",
      file.path, file.member);
}

}  // namespace replicurve::formats
