// The sites of logistic regression on many classes.

#include <algorithm>
#include <vector>

#include "base/numbers.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/real_data/convex/site_losses.h"
#include "theory/replica/channels/softmax_channel.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;

// The points take turns among independent rules, whose errors then average out over the pool.
class AlternatingRules {
 public:
  AlternatingRules(Index outputs, Index pairs) {
    constexpr int kRules = 32;
    for (int seed = 0; seed < kRules; ++seed)
      rules_.push_back(SobolNormals(outputs, std::max(pairs, 2 * outputs), seed));
  }

  // A column a node.
  [[nodiscard]] MatrixXd Nodes(const CavityFields& fields, Index i) const {
    const Index outputs = fields.mean.cols();
    if (fields.root.row(i).isZero(0)) return fields.mean.row(i).transpose();
    const MatrixXd root = fields.root.row(i).reshaped(outputs, outputs);
    MatrixXd nodes = root * rules_[i % rules_.size()];
    return nodes.colwise() + fields.mean.row(i).transpose();
  }

 private:
  std::vector<MatrixXd> rules_;
};

class SoftmaxSites final : public SiteLosses {
 public:
  SoftmaxSites(const DataSet& data, const ArrayXd& counts)
      : data_(data),
        counts_(counts),
        outputs_(data.labels.cols() - 1),
        channel_(data.labels.cols()),
        training_(outputs_, 32),
        test_(outputs_, 256),
        labels_(data.size()) {
    for (Index i = 0; i < data.size(); ++i) data.labels.row(i).maxCoeff(&labels_[i]);
  }

  [[nodiscard]] CavityFields Guess() const override {
    const MatrixXd identity = MatrixXd::Identity(outputs_, outputs_);
    return {MatrixXd::Zero(data_.size(), outputs_),
            MatrixXd::Zero(data_.size(), outputs_ * outputs_),
            identity.reshaped().transpose().replicate(data_.size(), 1)};
  }

  [[nodiscard]] SiteResponses Respond(const CavityFields& fields) const override {
    SiteResponses responses(data_.size(), outputs_);
    for (Index i = 0; i < data_.size(); ++i) {
      const SoftmaxChannel::Response response = RespondAt(fields, i);
      const double copies = counts_(i);
      responses.force.row(i) = copies * response.force;
      responses.squared.row(i) = Square(copies) * response.squared.reshaped();
      responses.curvature.row(i) = copies * response.curvature.reshaped();
      responses.curvature_squared(i) = Square(copies) * response.curvature_squared;
    }
    return responses;
  }

  [[nodiscard]] ArrayXd Errors(const CavityFields& fields) const override {
    return ArrayXd::NullaryExpr(data_.size(), [&](Index i) { return Test(fields, i).error_rate; });
  }

  [[nodiscard]] Quantities<double> Measure(const CavityFields& fields) const override {
    const ArrayXd shares = counts_ / counts_.sum();
    const ArrayXd class_shares = data_.labels.transpose() * shares.matrix();
    Quantities<double> found{
        .test_error_rate = 0, .train_error_rate = 0, .test_loss = 0, .test_brier = 0};
    for (const double share : class_shares) found.class_recall.push_back(share > 0 ? 1 : kNan);
    for (Index i = 0; i < data_.size(); ++i) {
      const auto [loss, error_rate, brier] = Test(fields, i);
      found.test_error_rate += shares(i) * error_rate;
      found.test_loss += shares(i) * loss;
      found.test_brier += shares(i) * brier;
      found.class_recall[labels_[i]] -= shares(i) * error_rate / class_shares(labels_[i]);
      found.train_error_rate +=
          shares(i) * channel_.Score(labels_[i], RespondAt(fields, i).proximal).error_rate;
    }
    for (double& recall : found.class_recall) recall = std::max(recall, 0.0);
    return found;
  }

 private:
  // Copies multiply the loss, which is to multiply v.
  [[nodiscard]] SoftmaxChannel::Response RespondAt(const CavityFields& fields, Index i) const {
    return channel_.Respond(labels_[i], training_.Nodes(fields, i),
                            counts_(i) * fields.response.row(i).reshaped(outputs_, outputs_));
  }

  [[nodiscard]] SoftmaxChannel::Scores Test(const CavityFields& fields, Index i) const {
    return channel_.Score(labels_[i], test_.Nodes(fields, i));
  }

  const DataSet& data_;
  const ArrayXd& counts_;
  Index outputs_;
  SoftmaxChannel channel_;
  AlternatingRules training_;
  AlternatingRules test_;
  std::vector<Index> labels_;
};

}  // namespace

std::unique_ptr<SiteLosses> LossesOfSoftmax(const DataSet& data, const ArrayXd& counts) {
  return std::make_unique<SoftmaxSites>(data, counts);
}

}  // namespace replicurve
