#pragma once

#include <cstddef>

#include "io/data_set/parts.h"

// Finds the training data's features among the columns of a test file.
namespace replicurve {

// The columns that gave a data set its features.
[[nodiscard]] std::size_t CountSourceColumns(const DataSet& data);

// Whether both files have names to go by.
[[nodiscard]] bool MatchesByName(const Frame& test, const DataSet& training);

// Leaves out the other columns, but appends those of a LIBSVM file. Throws InputError, naming all
// that are not there.
[[nodiscard]] FeatureColumns MatchByName(CastFile& test, const DataSet& training);

// Throws InputError unless there are as many columns of each kind.
void MatchByPosition(const Frame& test, const FeatureColumns& columns, const DataSet& training);

}  // namespace replicurve
