#pragma once

#include "io/formats/formats.h"

namespace replicurve {

// One of MATLAB's arrays, from a file of any version. It is stored column by column.
struct MatlabValue {
  enum class Kind { kEmpty, kNumbers, kCharacters, kSparse, kCells, kComplex, kObject };

  Kind kind = Kind::kEmpty;
  std::vector<std::size_t> shape;
  std::string type;  // Of the numbers or the characters' codes, as NumPy names it.
  Bytes bytes;

  // The cells. Or, of a sparse matrix, three lists: where each column's entries start, their rows,
  // and their values.
  std::vector<MatlabValue> parts;
};

// The variable that the file's member names, or a field of one, as in "data.train.x".
[[nodiscard]] MatlabValue ReadWithMatio(const StoredFile& file);  // Versions 4 to 7.
[[nodiscard]] MatlabValue ReadWithHdf5(const StoredFile& file);   // Version 7.3.

// The place, among the variables or a structure's fields, of the one that leads to the member. They
// are named in full, as "data.train".
[[nodiscard]] std::size_t StepTowardsMember(const StoredFile& file,
                                            const std::vector<std::string>& names);

}  // namespace replicurve
