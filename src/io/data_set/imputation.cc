// Fills the missing features of a data set, without a look at its labels.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "io/data_set/steps.h"

namespace replicurve {
namespace {

using Eigen::Index;

// A feature without any value becomes the constant 0.
double MedianOfKnown(const Eigen::MatrixXd& features, Index feature) {
  std::vector<double> known;
  std::ranges::copy_if(features.row(feature), std::back_inserter(known),
                       [](double value) { return std::isfinite(value); });
  if (known.empty()) return 0;
  const auto middle = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, middle);
  return known.size() % 2 == 1 ? *middle
                               : std::midpoint(*std::max_element(known.begin(), middle), *middle);
}

}  // namespace

std::string FillWithMedians(Eigen::MatrixXd& features, const DataSet* training,
                            const std::function<std::string(Index)>& name_of) {
  constexpr std::size_t kMostNamed = 6;
  const Eigen::ArrayX<Index> gaps = (!features.array().isFinite()).rowwise().count();
  if ((gaps == 0).all()) return {};

  // Filling leaves a median as it was, so the training data still tell theirs.
  const Eigen::MatrixXd& known = training != nullptr ? training->inputs : features;
  Eigen::ArrayXd medians = Eigen::ArrayXd::Zero(features.rows());
  std::multimap<Index, Index, std::greater<>> by_gaps;
  for (Index feature = 0; feature < features.rows(); ++feature) {
    if (gaps(feature) == 0) continue;
    if (feature < known.rows()) medians(feature) = MedianOfKnown(known, feature);
    by_gaps.emplace(gaps(feature), feature);
  }
  for (auto point : features.colwise()) point = point.array().isFinite().select(point, medians);

  std::vector<std::string> filled;
  filled.reserve(by_gaps.size());
  for (const auto& [count, feature] : by_gaps)
    filled.push_back(
        fmt::format("{} in '{}' with {:g}", count, name_of(feature), medians(feature)));
  return fmt::format("filled {} missing cell(s) with the median of {}: {}", gaps.sum(),
                     training != nullptr ? "the training data" : "their column",
                     Abridged(filled, kMostNamed));
}

}  // namespace replicurve
