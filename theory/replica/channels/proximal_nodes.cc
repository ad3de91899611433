// The nodes are placed in omega = f + v loss'(f), in which f has a slope from 0 to 1 even where the
// loss's curvature is infinite. Each is then held at its f, so that its dependence on v is
// explicit. Since S = -dR / d omega, the change of R across a panel checks its rule for S, and the
// panels adapt.

#include "theory/replica/channels/proximal_nodes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace replicurve {
namespace {

class ProximalQuadrature {
 public:
  using Visitor = std::function<void(const ProximalNode&)>;

  ProximalQuadrature(const Population& population, const Jet& v, const Visitor& visit)
      : population_(population),
        loss_(population.loss),
        density_(population.density),
        v_(v),
        visit_(visit) {}

  void Run() const {
    Solved start{-kInfinity, -kInfinity};
    for (const Loss::Knot& knot : loss_.knots()) {
      AddSmooth(start, OnKnot(knot.position, knot.before));
      if (knot.kinked()) AddKink(knot);
      start = OnKnot(knot.position, knot.after);
    }
    AddSmooth(start, {kInfinity, kInfinity});
  }

 private:
  struct Solved {
    double omega;
    double f;
    Loss::Value loss;
    double third = 0;   // An estimate of the loss's third derivative.
    double weight = 0;  // Of a node, in omega.
  };
  using Panel = std::array<Solved, 16>;

  // d omega / df
  [[nodiscard]] double Stretch(const Solved& at) const { return 1 + v_.a * at.loss.curvature; }

  [[nodiscard]] Solved OnKnot(double f, Loss::Value at) const {
    if (!std::isfinite(at.curvature)) at.curvature = 1e200;
    return {f + v_.a * at.slope, f, at};
  }

  [[nodiscard]] double Displacement(const Solved& at) const {
    return v_.a * at.loss.curvature < 0.5 ? -v_.a * at.loss.slope : at.f - at.omega;
  }

  // Halley's method within a bracket, from a solution at a smaller omega, on the piece from `begin`
  // to `end`. The loss's third derivative comes from the last two iterates.
  [[nodiscard]] Solved Solve(double omega, const Solved& before, double begin, double end) const {
    double low = before.f;
    double high = std::min(before.f + (omega - before.omega), end);
    const auto step_from = [this](const Solved& at, double miss) {
      const double newton = -miss / Stretch(at);
      const double bend = newton * v_.a * at.third / (2 * Stretch(at));
      return std::abs(bend) < 0.5 ? newton / (1 + bend) : newton;
    };
    Solved at = before;
    double f = before.f + step_from(before, before.omega - omega);
    for (int i = 0; i < 200; ++i) {
      if (!(f > low && f <= high && f < end) || (i > 6 && i % 2 == 0)) f = low + (high - low) / 2;
      const double moved = f - at.f;
      const Loss::Value loss = loss_(f);
      at = {omega, f, loss, moved != 0 ? (loss.curvature - at.loss.curvature) / moved : 0};
      const double miss = (f - omega) + v_.a * loss.slope;
      const double step = step_from(at, miss);
      // The curvature at the root is extrapolated, with an error of about step * moved.
      const double scale = std::min({1 + std::abs(f), f - before.f, f - begin, end - f});
      const double rounding = 2 * kEpsilon * (std::abs(f) + std::abs(omega));
      if (std::abs(step * moved) <= 1e-11 * scale * scale && std::abs(step) <= 1e-7 * scale) {
        at.loss = {loss.value + step * loss.slope, loss.slope + step * loss.curvature,
                   std::max(loss.curvature + step * at.third, 0.0)};
        at.f += step;
        return at;
      }
      (miss < 0 ? low : high) = f;
      if (high - low <= rounding || (std::abs(step) <= rounding && std::abs(step) <= 1e-3 * scale))
        break;
      f += step;
    }
    at.third = 0;
    return at;
  }

  // Where omega is nearly linear in f, the nodes can be placed in f, and need no solving.
  [[nodiscard]] bool PlaceInOutput(const Solved& start, const Solved& stop, Panel& nodes) const {
    const double length = stop.f - start.f;
    const double mean_stretch = (stop.omega - start.omega) / length;
    const auto is_steady = [&](const Solved& at) {
      return Stretch(at) < 1.3 * mean_stretch && Stretch(at) > mean_stretch / 1.5;
    };
    if (!(length > 1e-3 * std::abs(stop.f) && is_steady(start) && is_steady(stop))) return false;
    for (std::size_t i = 0; const auto& [position, weight] : PanelRule()) {
      const double f = start.f + position * length;
      const Loss::Value at = loss_(f);
      Solved& node = nodes[i++] = {f + v_.a * at.slope, f, at};
      node.weight = weight * length * Stretch(node);
      if (!is_steady(node)) return false;
    }
    return true;
  }

  void PlaceInField(const Solved& start, const Solved& stop, double begin, double end,
                    Panel& nodes) const {
    const double width = stop.omega - start.omega;
    const Solved* before = &start;
    for (std::size_t i = 0; const auto& [position, weight] : PanelRule()) {
      nodes[i] = Solve(start.omega + position * width, *before, begin, end);
      nodes[i].weight = weight * width;
      before = &nodes[i++];
    }
  }

  [[nodiscard]] ProximalNode NodeAt(const Solved& at) const {
    const double susceptibility = 1 / Stretch(at);
    const double rate = at.loss.curvature * susceptibility;  // S / v
    const double displacement = Displacement(at);
    return {{.omega = Lift(at.omega, -displacement / v_.a, v_),
             .weight = Lift(at.weight, at.weight * rate, v_),
             .displacement = Lift(displacement, displacement / v_.a, v_),
             .shrinkage = Lift(v_.a * rate, rate * susceptibility, v_),
             .loss = at.loss.value,
             .free_loss = at.loss.value,
             .negative = at.f < population_.zero ? 1.0 : 0.0,
             .squared_error = Square(at.f - population_.target)},
            at.f,
            susceptibility};
  }

  void AddSmooth(const Solved& from, const Solved& to) const {
    constexpr int kMostPanels = 2000;
    constexpr double kTolerance = 2e-13;
    const double last = std::min(to.omega, density_.high());
    if (!(std::max(from.omega, density_.low()) < last)) return;
    Solved start = from;
    if (from.omega < density_.low()) {
      const double f = std::clamp(loss_.Prox(density_.low(), v_.a).point, from.f, to.f);
      start = {density_.low(), f, loss_(f)};
    }
    const double zero = population_.zero;  // The training error jumps there.
    const double sign_change =
        zero > from.f && zero < to.f ? zero + v_.a * loss_(zero).slope : -kInfinity;

    Panel nodes{};
    double longest = kInfinity;
    double last_mismatch = kInfinity;
    for (int panel = 0; panel < kMostPanels && start.omega < last; ++panel) {
      const double limit =
          std::min({start.omega + longest, last, start.omega < sign_change ? sign_change : last});
      const double edge = EdgeAfter(density_.features(), start.omega, limit);
      const double width = edge - start.omega;
      const Solved stop = edge == to.omega ? to : Solve(edge, start, from.f, to.f);
      if (!PlaceInOutput(start, stop, nodes)) PlaceInField(start, stop, from.f, to.f, nodes);
      double mismatch = 0;
      double most_shrinkage = 0;
      for (const Solved& node : nodes) {
        const double shrinkage = v_.a * node.loss.curvature / Stretch(node);
        mismatch += node.weight * shrinkage;
        most_shrinkage = std::max(most_shrinkage, shrinkage);
      }
      mismatch = std::abs(mismatch + Displacement(stop) - Displacement(start));
      const double mass =
          width * std::max({density_.DensityAt(start.omega), density_.DensityAt(edge),
                            density_.DensityAt(start.omega + width / 2)});
      const double allowed = kTolerance / (population_.importance * std::min(1.0, 30 * mass)) *
                                 (std::abs(Displacement(start)) + std::abs(Displacement(stop))) +
                             100 * kEpsilon * most_shrinkage *
                                 (std::abs(stop.f) + std::abs(start.omega) + std::abs(edge));
      // A formula's own rounding does not shrink with the panel.
      const bool is_rounding = mismatch < 1e-15 * v_.a && mismatch > last_mismatch / 8;
      if (mismatch > allowed && !is_rounding && width > 1e-13 * std::abs(edge)) {
        longest = width / 2;
        last_mismatch = mismatch;
        continue;
      }
      for (const Solved& node : nodes) visit_(NodeAt(node));
      longest = std::max(longest, (mismatch < allowed / 1000 || is_rounding ? 2 : 1.2) * width);
      last_mismatch = kInfinity;
      start = stop;
    }
  }

  // f rests on the kink while the slope, (omega - f) / v, passes from one side's to the other's.
  void AddKink(const Loss::Knot& knot) const {
    const double f = knot.position;
    const double last = std::min(knot.after.slope, (density_.high() - f) / v_.a);
    for (double start = std::max(knot.before.slope, (density_.low() - f) / v_.a); start < last;) {
      const double edge = (EdgeAfter(density_.features(), f + v_.a * start, kInfinity) - f) / v_.a;
      const double stop = edge > start ? std::min(edge, last) : last;
      for (const auto& [position, weight] : PanelRule()) {
        const Jet displacement = -std::lerp(start, stop, position) * v_;
        visit_({{.omega = f - displacement,
                 .weight = weight * (stop - start) * v_,
                 .displacement = displacement,
                 .shrinkage = Jet(1),
                 .loss = knot.after.value,
                 .free_loss = knot.after.value,
                 .negative = f < population_.zero ? 1.0 : 0.0,
                 .squared_error = Square(f - population_.target)},
                f,
                0});
      }
      start = stop;
    }
  }

  const Population& population_;
  const Loss& loss_;
  const FieldDensity& density_;
  const Jet& v_;
  const Visitor& visit_;
};

}  // namespace

void ForEachProximalNode(const Population& population, const Jet& v,
                         const std::function<void(const ProximalNode&)>& visit) {
  ProximalQuadrature(population, v, visit).Run();
}

}  // namespace replicurve
