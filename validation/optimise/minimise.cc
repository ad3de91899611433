#include "validation/optimise/minimise.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/numbers.h"
#include "validation/optimise/newton_system.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

constexpr int kMostNewtonSteps = 400;
constexpr int kMostRounds = 150;

// The largest relative change that a line search tries first. Without curvature, Newton's step can
// be arbitrarily long.
constexpr double kLongestTrial = 1e5;

// The slopes and curvatures of the terms of a sum.
struct Derivatives {
  VectorXd slopes;
  VectorXd curvatures;
};

// The root of a line search's increasing derivative, to a tenth of its size at 0.
template <typename Derivative>
double StepLength(const Derivative& derivative, double at_zero, double length) {
  double low = 0;
  double high = kInfinity;
  double at_low = at_zero;
  double at_high = kInfinity;
  for (int i = 0; i < 100; ++i) {
    const double here = derivative(length);
    if (std::abs(here) <= -0.1 * at_zero) return length;
    if (here < 0) {
      std::tie(low, at_low) = std::pair(length, here);
    } else {
      std::tie(high, at_high) = std::pair(length, here);
    }
    const double secant = at_low / (at_low - at_high);
    length = std::isinf(high)
                 ? 2 * length
                 : low + (high - low) * (secant > 0 ? std::clamp(secant, 0.1, 0.9) : 0.1);
  }
  return low;
}

class NewtonMinimiser {
 public:
  NewtonMinimiser(const Objective& objective, Fit& fit, const StopPoint& stop_point)
      : objective_(objective),
        fit_(fit),
        stop_point_(stop_point),
        system_(objective.inputs),
        enveloped_(objective.is_rough() || fit.stiff),
        feature_sizes_(VectorXd::Zero(objective.inputs.rows())),
        arguments_(objective.Arguments(fit.weights)) {
    for (Index i = 0; i < objective.inputs.cols(); ++i)
      feature_sizes_ += objective.inputs.col(i).cwiseAbs2();
    // A feature of real data may be 0 throughout a training set.
    feature_sizes_ = (feature_sizes_.array() > 0).select(feature_sizes_, 1);
  }

  bool Run() {
    if (!enveloped_ && objective_.units.size() == 0) {
      const bool converged = Descend(kOptimality);
      fit_.slopes = OfLoss(arguments_).slopes;
      return converged;
    }
    smoothing_ = fit_.smoothing > 0 ? fit_.smoothing : FirstSmoothing();
    fit_.smoothing = 0;
    double violation = 1;
    for (int round = 0; round < kMostRounds; ++round) {
      const double tolerance = std::clamp(violation * 1e-2, kOptimality / 10, 1e-3);
      if (!Descend(tolerance)) return false;
      const double previous = std::exchange(violation, UpdateMultipliers());
      if (fit_.smoothing == 0 && violation < 1e-2) fit_.smoothing = 4 * smoothing_;
      if (violation <= kOptimality && tolerance <= kOptimality) {
        ZeroInactiveWeights();
        return true;
      }
      // Less smoothing makes the multipliers converge faster, and Newton's method slower.
      if (violation > previous / 20) smoothing_ /= 4;
    }
    return false;
  }

 private:
  // About as far as one point can move its own output. With more, a round would hardly train.
  [[nodiscard]] double FirstSmoothing() const {
    const auto penalised = objective_.ridge.array() > 0;
    const double reach = penalised.select(feature_sizes_.cwiseQuotient(objective_.ridge), 0).sum() /
                         static_cast<double>(arguments_.size());
    const double label_size =
        objective_.offsets.isZero(0) ? 1 : objective_.offsets.cwiseAbs().mean();
    if (objective_.units.size() > 0) {  // A weak penalty needs a long step to be felt.
      const double pull =
          objective_.l1 * (objective_.units.array() / feature_sizes_.array().sqrt()).mean();
      return label_size * std::max(1.0, 0.01 / pull);
    }
    const double pull = std::abs(objective_.LossOf(0)(-label_size).slope);
    const double unpenalised = label_size / (pull > 0 ? std::min(1.0, pull) : 1);
    if (!(reach > 0)) return unpenalised;
    // No ridge holds back an intercept.
    return penalised.all() ? reach / 10 : std::max(reach / 10, 1e-6 * unpenalised);
  }

  [[nodiscard]] Derivatives OfLoss(const VectorXd& arguments) const {
    Derivatives at{VectorXd(arguments.size()), VectorXd(arguments.size())};

    for (Index i = 0; i < arguments.size(); ++i) {
      if (enveloped_) {
        const auto [point, slope, curvature] =
            objective_.TermProx(i, arguments(i) + smoothing_ * fit_.slopes(i), smoothing_);
        std::tie(at.slopes(i), at.curvatures(i)) = std::pair(slope, curvature);
      } else {
        const auto [value, slope, curvature] = objective_.Term(i, arguments(i));
        std::tie(at.slopes(i), at.curvatures(i)) = std::pair(slope, curvature);
      }
    }
    return at;
  }

  // Of the penalty's Moreau envelope, with a step that gives it the curvature of the loss's.
  [[nodiscard]] Loss::Proximal Envelope(Index k, double weight) const {
    const double step = smoothing_ / feature_sizes_(k);
    return objective_.PenaltyProx(k, weight + step * fit_.l1_slopes(k), step);
  }

  [[nodiscard]] Derivatives OfL1(const VectorXd& weights) const {
    Derivatives at{VectorXd(weights.size()), VectorXd(weights.size())};
    for (Index k = 0; k < weights.size(); ++k) {
      const auto [point, slope, curvature] = Envelope(k, weights(k));
      std::tie(at.slopes(k), at.curvatures(k)) = std::pair(slope, curvature);
    }
    return at;
  }

  [[nodiscard]] Derivatives OfPenalty(const VectorXd& weights) const {
    Derivatives at{objective_.ridge.cwiseProduct(weights), objective_.ridge};
    if (objective_.units.size() > 0) {
      const Derivatives l1 = OfL1(weights);
      at.slopes += l1.slopes;
      at.curvatures += l1.curvatures;
    }
    return at;
  }

  // The size of a change of the outputs or the weights, relative to the outputs.
  [[nodiscard]] double Relative(double outputs, const VectorXd& weights) const {
    const double labels =
        std::max(objective_.offsets.norm(), objective_.offsets.isZero(0) ? 1.0 : 0.0);
    const double scaled = std::sqrt(weights.cwiseAbs2().dot(feature_sizes_));
    return std::max(outputs, scaled) / ((arguments_ + objective_.offsets).norm() + 1e-4 * labels);
  }

  // Newton's method, until a full step would change less than `tolerance`.
  bool Descend(double tolerance) {
    double size = 1;  // Of the last step. Far from the minimum, and at it, a rough step will do.
    for (int i = 0; i < kMostNewtonSteps; ++i) {
      stop_point_();
      const Derivatives loss = OfLoss(arguments_);
      const Derivatives penalty = OfPenalty(fit_.weights);
      const VectorXd gradient =
          objective_.inputs * objective_.signs.cwiseProduct(loss.slopes) + penalty.slopes;
      const VectorXd step = system_.Solve(loss.curvatures, penalty.curvatures, -gradient,
                                          size > 0.01 || size < 30 * tolerance ? 0.2 : 0.03);
      const VectorXd change = objective_.Change(step);
      size = Relative(change.norm(), step);
      if (!std::isfinite(size)) return false;
      const auto derivative = [&](double length) {
        return OfLoss(arguments_ + length * change).slopes.dot(change) +
               OfPenalty(fit_.weights + length * step).slopes.dot(step);
      };
      const double descent = gradient.dot(step);
      const double length =
          size <= kOptimality ? 1
          : descent < 0       ? StepLength(derivative, descent, std::min(1.0, kLongestTrial / size))
                              : 0;
      fit_.weights += length * step;
      arguments_ += length * change;
      if (size <= tolerance) return true;
      if (length == 0) return false;
    }
    return false;
  }

  // Returns how far the smoothed problem's solution is from satisfying the true one's conditions.
  double UpdateMultipliers() {
    const VectorXd slopes = OfLoss(arguments_).slopes;
    const double off_points = enveloped_ ? smoothing_ * (slopes - fit_.slopes).norm() : 0;
    VectorXd off_weights = VectorXd::Zero(fit_.weights.size());
    if (objective_.units.size() > 0) {
      const VectorXd l1_slopes = OfL1(fit_.weights).slopes;
      off_weights = smoothing_ * (l1_slopes - fit_.l1_slopes).cwiseQuotient(feature_sizes_);
      fit_.l1_slopes = l1_slopes;
    }
    fit_.slopes = slopes;
    return Relative(off_points, off_weights);
  }

  void ZeroInactiveWeights() {
    for (Index k = 0; k < objective_.units.size(); ++k) {
      if (Envelope(k, fit_.weights(k)).point == 0) fit_.weights(k) = 0;
    }
  }

  const Objective& objective_;
  Fit& fit_;
  const StopPoint& stop_point_;
  NewtonSystem system_;
  bool enveloped_;          // The loss is replaced by its Moreau envelope.
  VectorXd feature_sizes_;  // Squared, summed over the points.
  VectorXd arguments_;
  double smoothing_ = 1;  // The step of the Moreau envelopes.
};

}  // namespace

bool Minimise(const Objective& objective, Fit& fit, const StopPoint& stop_point) {
  return NewtonMinimiser(objective, fit, stop_point).Run();
}

}  // namespace replicurve
