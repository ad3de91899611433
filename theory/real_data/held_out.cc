#include "theory/real_data/held_out.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/normal.h"
#include "theory/numerics/normal_nodes.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

const auto kNormalNodes = NormalTrapezoid<15>(0.6);

// To 2e-6, from a table. With many classes, error functions would take most of a prediction's time.
double QuickNormalCdf(double z) {
  constexpr double kReach = 6;
  constexpr int kSteps = 2048;
  static const auto table = [] {
    std::array<double, kSteps + 2> values{};
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = NormalCdf(kReach * (2.0 * static_cast<double>(k) / kSteps - 1));
    return values;
  }();
  const double place = (std::clamp(z, -kReach, kReach) + kReach) * (kSteps / (2 * kReach));
  const auto below = static_cast<int>(place);
  return table[below] + (place - below) * (table[below + 1] - table[below]);
}

// The outputs of one point, for several classes. They sum to one, so they covary as a multinomial
// does, with the shares p of their variances. Their differences then spread like those of
// independent outputs whose variances are larger by 1 / (1 - sum p^2).
class GaussianOutputs {
 public:
  double ChanceOfError(Index truth, const Eigen::ArrayXd& means, const Eigen::ArrayXd& variances) {
    constexpr double kFarSquared = 25;  // In standard deviations.
    const double total = variances.sum();
    const double inflation =
        total > 0 ? 1 / std::max(1 - (variances / total).square().sum(), 0.25) : 1;
    const double own = inflation * variances(truth);
    rivals_.clear();
    for (Index c = 0; c < means.size(); ++c) {
      const Rival rival{means(truth) - means(c), inflation * variances(c)};
      const bool far = rival.lead * rival.lead > kFarSquared * (own + rival.variance);
      if (far && rival.lead < 0) return 1;
      if (!far && c != truth) rivals_.push_back(rival);
    }
    if (rivals_.empty()) return 0;
    if (rivals_.size() == 1) return ChanceOfPositive(-rivals_[0].lead, own + rivals_[0].variance);
    auto nodes = kNormalNodes;  // Of the true class's output.
    const double deviation = std::sqrt(own);
    for (const Rival& rival : rivals_) {
      const double sharpness = 1 / std::sqrt(std::max(rival.variance, 1e-300));
      for (auto& [z, chance] : nodes)
        chance *= QuickNormalCdf((rival.lead + z * deviation) * sharpness);
    }
    double wrong = 1;
    for (const QuadratureNode& node : nodes) wrong -= node.weight;
    return std::max(wrong, 0.0);
  }

 private:
  struct Rival {
    double lead;
    double variance;
  };

  std::vector<Rival> rivals_;
};

// Calls visit(point, chance, scale) for each way in which a point meets the student. Its residual
// and its deviation are multiplied by the scale.
template <typename Visit>
void ForEachCase(const HeldOut& held_out, bool trained_on, const Visit& visit) {
  const auto size = std::ssize(held_out.exposures);
  const double total = held_out.counts.sum();
  for (Index i = 0; i < size; ++i) {
    const double weight = held_out.counts(i) / total;
    const auto [kept, leak, kept_in_leak] = held_out.exposures[i];
    visit(i, weight * (trained_on ? 1 : 1 - leak), trained_on ? kept : 1);
    if (!trained_on && leak > 0) visit(i, weight * leak, kept_in_leak);
  }
}

Eigen::ArrayXd MseByPoint(const HeldOut& held_out, bool trained_on) {
  const Eigen::ArrayXd errors =
      held_out.residuals.rowwise().squaredNorm() + held_out.variances.rowwise().sum();
  Eigen::ArrayXd parts = Eigen::ArrayXd::Zero(errors.size());
  ForEachCase(held_out, trained_on, [&](Index i, double chance, double scale) {
    parts(i) += chance * scale * scale * errors(i);
  });
  return parts;
}

double ErrorRate(const MatrixXd& labels, const HeldOut& held_out, bool trained_on) {
  GaussianOutputs outputs;
  Eigen::ArrayXd means;
  Eigen::ArrayXd variances;
  double rate = 0;
  ForEachCase(held_out, trained_on, [&](Index i, double chance, double scale) {
    means = labels.row(held_out.rows[i]) - scale * held_out.residuals.row(i);
    variances = scale * scale * held_out.variances.row(i);
    Index truth = 0;
    labels.row(held_out.rows[i]).maxCoeff(&truth);
    rate += chance * (labels.cols() == 1
                          ? ChanceOfPositive(-labels(held_out.rows[i], 0) * means(0), variances(0))
                          : outputs.ChanceOfError(truth, means, variances));
  });
  return rate;
}

}  // namespace

double ChanceOfPositive(double mean, double variance) {
  if (variance > 0) return NormalCdf(mean / std::sqrt(variance));
  return mean == 0 ? 0.5 : static_cast<double>(mean > 0);
}

Eigen::ArrayXd HeldOut::TestMseByPoint() const { return MseByPoint(*this, false); }

double HeldOut::TestErrorRate(const DataSet& data) const {
  return ErrorRate(data.labels, *this, false);
}

Quantities<double> HeldOut::Errors(const DataSet& data) const {
  Quantities<double> errors{.test_mse = TestMse(), .train_mse = MseByPoint(*this, true).sum()};
  if (data.classifies()) {
    errors.test_error_rate = TestErrorRate(data);
    errors.train_error_rate = ErrorRate(data.labels, *this, true);
  }
  return errors;
}

}  // namespace replicurve
