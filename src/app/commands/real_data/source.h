#pragma once

#include <optional>
#include <vector>

#include "app/parameters/grid.h"
#include "app/parameters/options.h"
#include "replicurve/data_set.h"

namespace replicurve {

struct LoadedData {
  DataSet data;
  Eigen::Index test_size = 0;  // The last rows, which came from --test-data.
  Eigen::Index copies = 0;     // The rows that are kept from leaking, as copies of earlier ones.
};

[[nodiscard]] LoadedData LoadData(const Options& options);

// The real data that a request names, and a learner for each point of its kernel's sweeps.
class DataSource {
 public:
  explicit DataSource(const Options& options);  // Reads the files.

  [[nodiscard]] const DataSet& data() const { return data_; }
  [[nodiscard]] const Sweeps& sweeps() const { return sweeps_; }
  [[nodiscard]] Learner LearnerAt(const Grid& grid, std::size_t point) const;

  // The ridges that were asked for, with none for the best.
  [[nodiscard]] std::vector<std::optional<double>> Ridges() const;

  // Throws InputError if a table of this many rows for each learner and ridge would not fit.
  void RequireRows(double rows) const;

 private:
  const Options& options_;
  DataSet data_;
  Sweeps sweeps_;
  double spread_ = 1;
};

// Where a curve starts without --samples.
[[nodiscard]] double FirstDefaultSize(const DataSet& data);

// About `count` whole sizes in geometric progression, both ends included.
[[nodiscard]] std::vector<double> SizesBetween(double first, double last, int count);

}  // namespace replicurve
