#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/real_data/source.h"
#include "app/report/row_writer.h"
#include "model/data/baseline.h"
#include "model/network.h"
#include "validation/networks/label_units.h"

namespace replicurve {

// The training and test examples of one trial.
struct NetworkSample {
  [[nodiscard]] Examples train() const {
    return {data.get(), train_rows, units ? &standardised : &data->labels};
  }
  [[nodiscard]] Examples test() const { return train().With(test_rows); }

  // From now on the examples have their labels in the units of the training set.
  void StandardiseLabels() {
    const LabelUnits own = LabelUnits::Of(train());
    standardised = units.emplace(own).Standardised(data->labels);
  }

  std::shared_ptr<const DataSet> data;
  std::vector<Example> train_rows;
  std::vector<Example> test_rows;
  std::optional<LabelUnits> units;
  Eigen::MatrixXd standardised;
};

// Real data, or a teacher network, for `network`.
class NetworkSource {
 public:
  explicit NetworkSource(const Options& options);  // Reads any files.

  // What a sample depends on, with its size last.
  [[nodiscard]] const Sweeps& sweeps() const { return sweeps_; }
  [[nodiscard]] std::vector<std::string> notes() const {
    return data_ ? data_->notes : std::vector<std::string>();
  }
  [[nodiscard]] bool classifies() const;

  // Whether a network is trained on numbers from a file, and so in units of its own. Classes and a
  // teacher's outputs have the scale 1 already, and a Bayesian network's prior sets its scale.
  [[nodiscard]] bool has_own_units() const { return has_own_units_; }
  [[nodiscard]] double input_scale() const { return input_scale_; }  // It divides the inputs.
  [[nodiscard]] double LabelVariance() const { return data_->LabelVariance(); }

  // For real data, adds the error of always guessing the mean or the commonest class.
  void AddBaseline(RowWriter& rows) const {
    if (baseline_) rows.Add(baseline_->column, baseline_->error);
  }

  [[nodiscard]] Eigen::Index test_size() const { return test_size_; }

  // These take a point of any grid that has those sweeps, and a width and a depth.
  [[nodiscard]] NetworkShape ShapeAt(const Grid& grid, std::size_t point) const;
  [[nodiscard]] double BytesAt(const Grid& grid, std::size_t point) const;

  // A trial has the same test examples at every size, and a larger training set starts with a
  // smaller one.
  [[nodiscard]] NetworkSample Draw(const Grid& grid, std::size_t point, std::size_t trial) const;

 private:
  void SplitRealData();

  const Options& options_;
  std::shared_ptr<const DataSet> data_;
  std::optional<Baseline> baseline_;
  Eigen::Index own_test_size_ = 0;  // The data's last rows, if they came from --test-data.
  Eigen::Index test_size_ = 0;
  bool has_own_units_ = false;
  double input_scale_ = 1;
  Sweeps sweeps_;
};

}  // namespace replicurve
