#include "model/data/baseline.h"

#include <algorithm>

namespace replicurve {

Eigen::ArrayXd ClassCounts(const DataSet& data) {
  Eigen::ArrayXd counts = (data.labels.array() > 0).cast<double>().colwise().sum();
  if (counts.size() > 1) return counts;
  return Eigen::Array2d(static_cast<double>(data.size()) - counts(0), counts(0));
}

std::string ClassName(const DataSet& data, Eigen::Index position) {
  const std::vector<std::string>& names = data.classes.empty() ? data.label_names : data.classes;
  const bool named =
      position < std::ssize(names) && std::ranges::count(names, names[position]) == 1;
  return named ? names[position] : std::to_string(position + 1);
}

Baseline::Baseline(const DataSet& data, bool rate) : error(data.LabelVariance()) {
  if (!rate || !data.classifies()) return;
  const auto size = static_cast<double>(data.size());
  Eigen::Index commonest = 0;
  column = "baseline_error_rate";
  error = (size - ClassCounts(data).maxCoeff(&commonest)) / size;
  guess = "'" + ClassName(data, commonest) + "'";
}

}  // namespace replicurve
