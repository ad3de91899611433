// At a temperature T, a training point's output f has the weight
//
//   exp(-[loss(f) + (f - omega)^2 / (2 v)] / T).
//
// Its first four moments, by quadrature outwards from each minimum, give R and S with their
// derivatives in v.

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "theory/replica/channels/channel.h"

namespace replicurve {
namespace {

// In units of T: how high the energy may rise before the weight is negligible, and in one panel.
constexpr double kNegligibleRise = 42;
constexpr double kRisePerPanel = 9;

// An interval on which the energy is convex, described from its lowest point.
struct Well {
  double f;
  double displacement;  // f - omega, without cancellation.
  Loss::Value loss;     // There.
  double energy;
  double room_below;
  double room_above;
};

class Posterior {
 public:
  Posterior(const Loss& loss, double omega, double v, double target, double temperature)
      : loss_(loss),
        v_(v),
        target_(target),
        temperature_(temperature),
        smooth_(loss.pieces().empty()) {
    const auto wells = Wells(omega);
    deepest_ = std::ranges::min(wells, {}, &Well::energy);
    const auto matters = [this](const Well& well) { return Rise(well, 0, 0) < kNegligibleRise; };
    gaussian_ = !smooth_ && std::ranges::count_if(wells, matters) == 1 &&
                Square(std::min(deepest_.room_below, deepest_.room_above)) *
                        (deepest_.loss.curvature + 1 / v) >
                    2 * kNegligibleRise * temperature;
    for (const Well& well : wells) {
      AddSide(well, -1, well.room_below);
      AddSide(well, +1, well.room_above);
    }
  }

  // d/dv of an average is its covariance with (f - omega)^2 / (2 T v^2).
  [[nodiscard]] FieldNode ToNode(double omega, const Jet& v) const {
    const double total = moments_[0];
    const double m1 = moments_[1] / total;
    const double m2 = moments_[2] / total;
    const double m3 = moments_[3] / total;
    const double variance = m2 - m1 * m1;
    const double third = m3 - m1 * (3 * m2 - 2 * m1 * m1);
    const double fourth = moments_[4] / total - m1 * (4 * m3 - m1 * (6 * m2 - 3 * m1 * m1));
    const double mean = deepest_.displacement + m1;
    const double per_v = 1 / (2 * temperature_ * v_ * v_);
    const Jet spread = Lift(variance, (fourth - variance * variance + 2 * mean * third) * per_v, v);
    const double entropy = std::log(total / std::sqrt(2 * std::numbers::pi * temperature_ * v_));
    FieldNode node{.omega = Jet(omega),
                   .displacement = Lift(mean, (third + 2 * mean * variance) * per_v, v),
                   .shrinkage = 1.0 - spread / (temperature_ * v),
                   .loss = loss_sum_ / total,
                   .free_loss = deepest_.loss.value - temperature_ * entropy -
                                m1 * (deepest_.displacement + m1 / 2) / v_,
                   .negative = negative_ / total,
                   .squared_error = Square(deepest_.f - target_ + m1) + variance};
    // By parts, S = v E loss'' - v Var loss' / T. That cancels less when S is small, unless S comes
    // from the far tail of a wide weight.
    const double stiffness = v_ * curvature_sum_ / total;
    if (smooth_ && loss_.knots().empty() && node.shrinkage.a < 0.01) {
      const double slope_change = slope_sum_ / total;
      const double slope_variance = squared_slope_sum_ / total - Square(slope_change);
      node.displacement.a = -v_ * (deepest_.loss.slope + slope_change);
      if (stiffness < 1) node.shrinkage.a = stiffness - v_ * slope_variance / temperature_;
    }
    if (gaussian_) {  // The shrinkage is often exactly 0 here, and the quadrature leaves rounding.
      node.shrinkage = v * deepest_.loss.curvature / (1.0 + v * deepest_.loss.curvature);
      node.displacement.a = deepest_.displacement;
    }
    return node;
  }

 private:
  [[nodiscard]] boost::container::small_vector<Well, 4> Wells(double omega) const {
    boost::container::small_vector<Well, 4> wells;
    const auto add = [&](double f, double displacement, const Loss::Value& at, double low,
                         double high) {
      wells.push_back(
          {f, displacement, at, at.value + Square(displacement) / (2 * v_), f - low, high - f});
    };
    if (smooth_) {
      const Loss::Proximal least = loss_.Prox(omega, v_);
      const double displacement =
          v_ * least.curvature < 0.5 ? -v_ * least.slope : least.point - omega;
      add(least.point, displacement, loss_(least.point), -kInfinity, kInfinity);
    }
    for (std::size_t i = 0; i < loss_.pieces().size(); ++i) {
      const Loss::Piece& piece = loss_.pieces()[i];
      const double free =
          -v_ * piece.AtOffset(omega - piece.centre).slope / (1 + v_ * piece.at_centre.curvature);
      const double f = std::clamp(omega + free, piece.start, loss_.end_of(i));
      add(f, f == omega + free ? free : f - omega, piece.AtOffset(f - piece.centre), piece.start,
          loss_.end_of(i));
    }
    return wells;
  }

  // The loss at this offset from a well's lowest point, with its value measured from there.
  [[nodiscard]] Loss::Value LossAt(const Well& well, double offset) const {
    if (!smooth_)
      return Loss::Piece{.at_centre = {0, well.loss.slope, well.loss.curvature}}.AtOffset(offset);
    const Loss::Value at = loss_(well.f + offset);
    return {at.value - well.loss.value, at.slope, at.curvature};
  }

  [[nodiscard]] double Rise(const Well& well, double offset, double loss_change) const {
    return (well.energy - deepest_.energy + loss_change +
            offset * (well.displacement + offset / 2) / v_) /
           temperature_;
  }

  void AddSide(const Well& well, double side, double room) {
    constexpr int kMostPanels = 200;
    const double to_zero = -side * well.f;  // The training error jumps there.
    double start = 0;
    Loss::Value at = LossAt(well, 0);
    for (int panel = 0; panel < kMostPanels && start < room; ++panel) {
      const double rise = Rise(well, side * start, at.value);
      if (!(rise < kNegligibleRise)) return;
      // The panel ends where the local quadratic has risen enough; later panels weigh less.
      const double allowed = (kRisePerPanel + rise / 2) * temperature_;
      const double slope =
          std::max(side * (at.slope + (well.displacement + side * start) / v_), 0.0);
      // At a knot the curvature may be infinite, and says nothing of the panel beyond.
      const double curvature = (smooth_ && !loss_.knots().empty() ? 0 : at.curvature) + 1 / v_;
      const double width =
          2 * allowed / (slope + std::sqrt(slope * slope + 2 * allowed * curvature));
      double stop = std::min({start + width, room, start < to_zero ? to_zero : kInfinity});
      if (smooth_) stop = std::min(stop, SmoothLossBend().EdgeAfter(start - to_zero) + to_zero);
      if (smooth_ && loss_.bends_anywhere()) {
        const double edge = ResolvedEdge(loss_, well.f + side * start, well.f + side * stop,
                                         1e-12 * temperature_ * std::exp(rise));
        if (edge != well.f + side * stop && side * (edge - well.f) > start)
          stop = side * (edge - well.f);
      }
      for (at = LossAt(well, side * stop);
           Rise(well, side * stop, at.value) > rise + 1.5 * allowed / temperature_;) {
        stop = start + 0.7 * (stop - start);
        at = LossAt(well, side * stop);
      }
      for (const auto& [position, weight] : PanelRule()) {
        Add(well, side * (start + position * (stop - start)), weight * (stop - start));
      }
      start = stop;
    }
  }

  void Add(const Well& well, double offset, double width) {
    const auto [loss_change, slope, curvature] = LossAt(well, offset);
    const double weight = width * std::exp(-Rise(well, offset, loss_change));
    const double from_deepest = (well.displacement - deepest_.displacement) + offset;
    double term = weight;
    for (double& moment : moments_) {
      moment += term;
      term *= from_deepest;
    }
    loss_sum_ += weight * (well.loss.value + loss_change);
    slope_sum_ += weight * (slope - well.loss.slope);
    squared_slope_sum_ += weight * Square(slope - well.loss.slope);
    curvature_sum_ += weight * curvature;
    if (well.f + offset < 0) negative_ += weight;
  }

  const Loss& loss_;
  double v_;
  double target_;
  double temperature_;
  bool smooth_;
  bool gaussian_ = false;  // All the weight is on one quadratic piece.
  Well deepest_{};
  std::array<double, 5> moments_{};  // About the deepest well's lowest point.
  double loss_sum_ = 0;
  double slope_sum_ = 0;  // Both are measured from the slope at the lowest point.
  double squared_slope_sum_ = 0;
  double curvature_sum_ = 0;
  double negative_ = 0;
};

}  // namespace

FieldNode ThermalNode(const Loss& loss, double omega, const Jet& v, double target,
                      double temperature) {
  return Posterior(loss, omega, v.a, target, temperature).ToNode(omega, v);
}

}  // namespace replicurve
