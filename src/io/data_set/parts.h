#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/data_set/frame.h"
#include "replicurve/data_set.h"

// Gives each column of the user's files its part.
namespace replicurve {

using Places = std::vector<std::size_t>;

enum class Part { kFeature, kEncoded, kLabel, kGroup, kIgnored };

struct CastFile {
  CastFile(const Input& input, const Hints& hints) : frame(input, hints) {}

  [[nodiscard]] Places Having(Part part) const;

  Frame frame;
  std::vector<Part> parts;
};

// The columns of the first file that give the features, in their order.
struct FeatureColumns {
  static constexpr std::size_t kZeros = -1;  // A feature that a LIBSVM file never mentions.

  Places numbers;
  Places encoded;
};

struct Cast {
  explicit Cast(const DataFiles& options);  // Throws InputError.

  [[nodiscard]] const CastFile& labelled() const { return files.back(); }

  std::vector<CastFile> files;  // The inputs, and then the labels if they have a file of their own.
  FeatureColumns features;
  Places labels;
  std::vector<std::string> left_out;  // Phrases.
  std::vector<std::string> notes;
};

// "the column 'a'", or "the columns 'a', 'b'".
[[nodiscard]] std::string TheColumns(const std::vector<std::string>& names);

}  // namespace replicurve
