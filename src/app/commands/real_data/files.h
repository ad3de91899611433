#pragma once

#include "app/parameters/options.h"
#include "replicurve/data_set.h"

// The files of real data that a request names.
namespace replicurve {

[[nodiscard]] DataFiles FilesOf(const Options& options);

// Reads the test files as the training files were read, and returns how many rows they add.
Eigen::Index AppendTestData(const Options& options, DataSet& data);

}  // namespace replicurve
