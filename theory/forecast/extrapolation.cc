#include "theory/forecast/extrapolation.h"

#include <algorithm>
#include <cmath>

#include "base/gsl.h"
#include "base/numbers.h"
#include "base/threads/parallel.h"
#include "theory/real_data/methods/spectral.h"

namespace replicurve {
namespace {

// Estimates of the bias are used down to this coupling. Nearer to interpolation a few points of
// high leverage decide them. The true bias never rises as t falls, so an estimate that does ends
// them too.
constexpr double kMostCoupling = 0.3;
constexpr double kClearFall = 0.99;  // Unless the error itself still falls like this.
constexpr double kMostRise = 1.03;

constexpr double kSignificant = 3;  // Standard errors.

}  // namespace

Extrapolation::Extrapolation(const PoolBasis& basis, double most_modes, int threads)
    : size_(basis.size()), follows_curve_(std::isinf(most_modes)) {
  Observe(basis, threads);
  std::size_t count = ReliableCount();
  has_signal_ =
      std::any_of(observed_.begin(), observed_.begin() + static_cast<std::ptrdiff_t>(count),
                  [](const Observed& one) { return one.significance > kSignificant; });
  last_coupling_ = observed_[count - 1].coupling;
  const bool has_every_mode = observed_[count - 1].dimension > 0.99 * most_modes;
  if (has_every_mode) count = observed_.size();
  for (const Observed& one : std::span(observed_).first(count)) {
    nodes_.push_back({one.dimension, size_ * one.coupling / (1 + one.coupling),
                      std::log(one.resolution), has_signal_ ? one.bias : observed_.front().bias});
  }
  if (has_every_mode) return;
  if (has_signal_) FitLaws(most_modes);
  Extend(observed_[count - 1].dimension_slope, most_modes);
}

void Extrapolation::Observe(const PoolBasis& basis, int threads) {
  const std::vector<double> path = RidgePath(basis);
  const LeaveOneOut start(basis, path.front());
  const Eigen::ArrayXd first_biases = start.squared_errors() / (1 + start.coupling());
  observed_.resize(path.size());
  ParallelFor(path.size(), threads, [&](std::size_t i) {
    const LeaveOneOut left_out(basis, path[i]);
    const double inflation = 1 + left_out.coupling();
    const Eigen::ArrayXd falls = first_biases - left_out.squared_errors() / inflation;
    observed_[i] = {left_out.dimension(),
                    left_out.resolution(),
                    left_out.DimensionSlope(),
                    left_out.mse(),
                    left_out.coupling(),
                    left_out.Bias(),
                    falls.sum() / std::sqrt((falls - falls.mean()).square().sum())};
  });
}

std::size_t Extrapolation::ReliableCount() const {
  const double least_dimension = observed_.front().dimension + 0.5;
  const double most_dimension = follows_curve_ ? 0.9 * observed_.back().dimension : kInfinity;
  std::size_t count = 2;
  for (double lowest = observed_.front().bias; count < observed_.size(); ++count) {
    const Observed& next = observed_[count];
    const bool reliable =
        (next.coupling <= kMostCoupling || next.mse < kClearFall * observed_[count - 1].mse) &&
        next.bias <= kMostRise * lowest && next.dimension <= most_dimension;
    if (!reliable && observed_[count - 1].dimension >= least_dimension) break;
    lowest = std::min(lowest, next.bias);
  }
  return count;
}

void Extrapolation::FitLaws(double most_modes) {
  const double start = nodes_.back().df1;
  if (follows_curve_)
    curve_laws_ = FitCurveLaws(
        [&](double share) { return BestWithin(std::max(share * size_, 2.0)).test_mse; });
  const auto bias = [&](double share) {
    const auto above = std::ranges::lower_bound(nodes_.begin() + 1, nodes_.end() - 1, share * start,
                                                {}, &Node::df1);
    const double along =
        std::log(share * start / above[-1].df1) / std::log(above->df1 / above[-1].df1);
    return above[-1].bias * std::pow(above->bias / above[-1].bias, std::fmax(along, 0.0));
  };
  bias_laws_ = FitBiasLaws(bias, start, most_modes);
}

// The odds df1 / (1 - df1 / most_modes) go on as a power of t.
void Extrapolation::Extend(double dimension_slope, double most_modes) {
  constexpr double kStep = 0.1;
  constexpr int kSteps = 400;
  const Node start = nodes_.back();
  const double unused = 1 - start.df1 / most_modes;
  for (int step = 1; step <= kSteps; ++step) {
    const double odds = start.df1 / unused * std::exp(kStep * step);
    const double still_unused = 1 / (1 + odds / most_modes);
    const double df1 = odds * still_unused;
    nodes_.push_back(
        {df1, df1 * (1 - (1 - start.df2 / start.df1) * still_unused / unused),
         start.log_resolution - kStep * step * unused / std::max(dimension_slope, 0.02),
         start.bias});
  }
}

Extrapolation::Node Extrapolation::NodeFor(double samples, double ridge) const {
  const auto excess = [&](const Node& node) {
    return node.df1 + std::min(std::exp(std::log(ridge) - node.log_resolution), 1e300) - samples;
  };
  const auto after =
      std::ranges::find_if(nodes_, [&](const Node& node) { return excess(node) > 0; });
  if (after == nodes_.begin()) return nodes_.front();
  if (after == nodes_.end()) return nodes_.back();
  const auto between = [after](double along) {
    Node node{};
    for (const auto field : {&Node::df1, &Node::df2, &Node::log_resolution, &Node::bias})
      node.*field = std::lerp(after[-1].*field, *after.*field, along);
    return node;
  };
  return between(FindRoot([&](double along) { return excess(between(along)); }, 0, 1, 1e-12));
}

Extrapolation::Point Extrapolation::At(double samples, std::optional<double> ridge,
                                       Outlook outlook) const {
  const auto which = static_cast<std::size_t>(outlook);
  const auto point_at = [&](const Node& node, double its_ridge) {
    const double gain = bias_laws_.at(which).Fall(node.df1);
    return Point{its_ridge, node.bias * std::exp(-gain) / std::max(1 - node.df2 / samples, 0.0),
                 node.df1, gain};
  };
  // With a smooth kernel, a far smaller ridge than the pilot's gains little and may lose much.
  const Point start = BestWithin(size_);
  const double least_ridge = follows_curve_ && std::isfinite(start.ridge)
                                 ? start.ridge * std::pow(size_ / samples, 1.5)
                                 : 0;
  Point best = point_at(NodeFor(samples, least_ridge), least_ridge);
  for (const Node& node : nodes_) {
    if (node.df1 >= samples) break;
    const Point point = point_at(node, &node == nodes_.data()
                                           ? kInfinity
                                           : std::exp(node.log_resolution) * (samples - node.df1));
    if (point.test_mse < best.test_mse && point.ridge > least_ridge) best = point;
  }
  Point point = ridge ? point_at(NodeFor(samples, *ridge), *ridge) : best;
  if (!follows_curve_) return point;

  // The curve's own law replaces that of the bias by this share. It is 0 if the pilot's df1 is a
  // small part of its size, since the bias has then levelled off; and 0 at a ridge whose df1 is no
  // more than the pilot's.
  double share = std::clamp((start.df1 / size_ - 0.1) / 0.2, 0.0, 1.0);
  if (point.df1 < best.df1)
    share *= point.df1 <= start.df1
                 ? 0
                 : std::log(point.df1 / start.df1) / std::log(best.df1 / start.df1);
  const double gain = curve_laws_.at(which).Fall(samples / size_);
  point.test_mse *= std::pow(start.test_mse * std::exp(-gain) / best.test_mse, share);
  point.gain = std::lerp(point.gain, gain, share);
  return point;
}

Extrapolation::Point Extrapolation::BestWithin(double samples) const {
  Point best{kInfinity, kInfinity, 0};
  for (const Observed& one : observed_) {
    if (one.dimension > samples) break;
    const double df2 = one.dimension * (1 - one.dimension_slope);
    const double error =
        one.mse * (1 + one.coupling * (size_ - samples) / (samples - df2) * (1 - df2 / size_));
    if (!(error < best.test_mse)) continue;
    best = {&one == observed_.data() ? kInfinity : one.resolution * (samples - one.dimension),
            error, one.dimension};
  }
  return best;
}

}  // namespace replicurve
