#include "replicurve/data_set.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/refuse.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

// Measured from the first point, so that a constant feature has the variance 0 exactly.
VectorXd RowVariances(const Eigen::MatrixXd& inputs) {
  const VectorXd offsets = (inputs.colwise() - inputs.col(0)).rowwise().mean();
  VectorXd sums = VectorXd::Zero(inputs.rows());
  for (Index i = 0; i < inputs.cols(); ++i)
    sums += (inputs.col(i) - inputs.col(0) - offsets).cwiseAbs2();
  return sums / static_cast<double>(inputs.cols());
}

void CheckGram(const Eigen::MatrixXd& gram) {
  constexpr double kSinglePrecision = 1e-5;
  if (gram.rows() != gram.cols())
    Refuse("a Gram matrix is square, not {} x {}", gram.cols(), gram.rows());
  const double tolerance = kSinglePrecision * gram.diagonal().cwiseAbs().maxCoeff();
  for (Index j = 0; j < gram.cols(); ++j) {
    for (Index i = j + 1; i < gram.rows(); ++i) {
      if (std::abs(gram(i, j) - gram(j, i)) <= tolerance) continue;
      Refuse("the Gram matrix is not symmetric: it has {} in row {}, column {}, but {} opposite",
             gram(j, i), i + 1, j + 1, gram(i, j));
    }
  }
}

void CheckClasses(const Eigen::ArrayXXd& labels) {
  const bool coded = labels.cols() == 1 ? (labels.abs() == 1).all()
                                        : (labels == 0 || labels == 1).all() &&
                                              (labels.rowwise().sum() == 1).all();
  if (!coded)
    Refuse("classes in {} column(s) must be {}", labels.cols(),
           labels.cols() == 1 ? "-1 or +1" : "one-hot: a single 1 among zeros in each row");
}

void CheckLearner(const DataSet& data, const Learner& learner) {
  if (data.is_gram && learner.kernel) Refuse("a Gram matrix takes no kernel");
  if (learner.kernel) Check(*learner.kernel);
  if (learner.is_ridge_regression()) return;
  const Loss& loss = learner.loss;
  if (loss.argument() == Loss::Argument::kMargin && !data.classifies())
    Refuse("the {} loss needs classes; --task classification makes them of these labels",
           loss.name());
  if (!(learner.IsClassifierOn(data) ? loss.OnMargins() : loss).convex())
    Refuse("the {} loss is not convex, so no student can be trained on it", loss.name());
  if (!learner.penalty.none() && (data.is_gram || learner.kernel))
    Refuse("a penalty on the weights needs features of its own, which a kernel lacks");
  if (!learner.penalty.none() && learner.IsSoftmaxOn(data))
    Refuse(
        "no trainer here covers logistic regression on many classes with a penalty beside the "
        "ridge; --loss squared-hinge takes one");
  if (!learner.penalty.none() && loss.is_softmax())
    Refuse("the softmax loss takes a ridge only; on two classes, --loss logistic takes a penalty");
  const Selection& selection = learner.selection;
  if (selection.keep() != nullptr || selection.uses_output() ||
      (!selection.none() && data.labels.cols() > 1))
    Refuse("on real data, samples are weighted by y alone, for one output or two classes");
}

}  // namespace

bool Learner::IsSoftmaxOn(const DataSet& data) const {
  if (data.labels.cols() == 1 || !IsClassifierOn(data)) return false;
  if (loss.is_softmax()) return true;
  const Loss on_margins = loss.OnMargins();
  static const Loss logistic = Loss::Logistic();
  return !on_margins.by_label() && std::ranges::all_of(std::array{-3.0, 0.4, 2.0}, [&](double u) {
    return std::abs(on_margins(u).value - logistic(u).value) < 1e-12;
  });
}

Index DataSet::LargestGroup() const {
  std::vector<Index> counts(groups.size());
  for (const std::size_t group : groups) ++counts.at(group);
  return groups.empty() ? 1 : std::ranges::max(counts);
}

double DataSet::LabelVariance() const { return RowVariances(labels.transpose()).sum(); }

VectorXd DataSet::FeatureVariances() const { return RowVariances(inputs); }

double DataSet::Spread() const { return std::sqrt(FeatureVariances().sum()); }

DataSet DataSet::Subset(std::span<const Index> points) const {
  const std::vector<Index> kept(points.begin(), points.end());
  DataSet subset{.is_gram = is_gram,
                 .labels = labels(kept, Eigen::indexing::all),
                 .task = task,
                 .classes = classes,
                 .notes = notes,
                 .feature_names = feature_names,
                 .label_names = label_names,
                 .encodings = encodings};
  subset.inputs = is_gram ? inputs(kept, kept).eval() : inputs(Eigen::indexing::all, kept).eval();
  return subset;
}

void DataSet::Standardise(bool centre) {
  const Eigen::ArrayXd deviations = FeatureVariances().cwiseSqrt();
  if (centre) {
    inputs.colwise() -= inputs.col(0).eval();
    inputs.colwise() -= inputs.rowwise().mean().eval();
  }
  inputs.array().colwise() /= (deviations > 0).select(deviations, 1).eval();
}

void Check(const DataSet& data, const Learner& learner, std::span<const PoolPoint> points) {
  constexpr double kLargest = 1e100;  // Sums of squares of squares stay finite.
  if (data.size() < 3) Refuse("a data set needs at least 3 rows, not {}", data.size());
  if (data.inputs.cols() != data.size() ||
      (!data.groups.empty() && std::ssize(data.groups) != data.size())) {
    Refuse("there are {} rows of labels, but not as many inputs or groups", data.size());
  }
  if (data.inputs.rows() == 0 || data.labels.cols() == 0)
    Refuse("a data set needs a feature and a label");
  if (!(data.inputs.array().abs() <= kLargest).all() ||
      !(data.labels.array().abs() <= kLargest).all())
    Refuse("features and labels must be finite, and at most {:g} in size", kLargest);

  if (data.is_gram) CheckGram(data.inputs);
  if (data.classifies()) CheckClasses(data.labels);
  if (data.LabelVariance() == 0) Refuse("all {} labels are the same", data.size());
  CheckLearner(data, learner);
  for (const auto& [samples, ridge] : points) {
    if (ridge == 0 && learner.IsSoftmaxOn(data))
      Refuse("logistic regression on many classes needs a positive ridge");
    if (!(samples >= 2 && samples <= static_cast<double>(data.size()))) {
      Refuse("the training set must have from 2 to the pool's {} points, not {}{}", data.size(),
             samples, samples > 2 ? "; forecast goes beyond the pool" : "");
    }
    if (!(ridge.value_or(0) >= 0)) Refuse("the ridge cannot be {}", *ridge);
  }
}

}  // namespace replicurve
