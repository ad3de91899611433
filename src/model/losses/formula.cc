// Losses and penalties from formulas. Each takes the simplest form that it has, so that it is
// solved as the named ones are: a function of the residual or of the margin, and of quadratic
// pieces.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "base/refuse.h"
#include "model/formulas/kinks.h"
#include "model/losses/definition.h"
#include "replicurve/penalty.h"

namespace replicurve {
namespace {

constexpr std::array kInspected = {-23.0, -5.1, -1.9, -0.6, -0.07, 0.013, 0.4, 1.3, 3.7, 11.0};

bool Agree(double a, double b) { return std::abs(a - b) <= 1e-12 * (std::abs(a) + std::abs(b)); }

// An expression in (y, f) at one label, as a function of u = sign f. A penalty's is in w alone.
struct Section {
  SharedExpression expression;
  int variable = 1;
  double label = 0;
  double sign = 1;

  [[nodiscard]] Expression::Inputs InputsAt(double u) const {
    return variable == 0 ? Expression::Inputs{u, 0} : Expression::Inputs{label, sign * u};
  }
  [[nodiscard]] Path path() const {
    return {[this](double u) { return InputsAt(u); }, Path::Along(variable).degrees};
  }

  [[nodiscard]] Loss::Value Unchecked(double u) const {
    const SecondJet at = expression->Derivatives(variable, InputsAt(u));
    return {at.value, sign * at.slope, at.curvature};
  }

  // On the smooth piece that has the point `inside`.
  [[nodiscard]] Loss::Value OnPiece(double u, double inside) const {
    const SecondJet at =
        expression->Derivatives(variable, InputsAt(u), expression->BranchAt(InputsAt(inside)));
    return {at.value, sign * at.slope, at.curvature};
  }

  [[noreturn]] void RefuseConcave(double u) const {
    expression->RefuseAt(InputsAt(u), "is not convex");
  }

  // Every use checks it, so that no point at which it is not convex can enter a result.
  Loss::Value operator()(double u) const {
    constexpr double kSharpest = 1e200;  // Stands for the curvature of |u|^1.5 at 0.
    Loss::Value at = Unchecked(u);
    if (!std::isfinite(at.value + at.slope)) return Overflow(u);
    if (at.curvature < -1e-13 * (1 + std::abs(at.slope))) RefuseConcave(u);
    at.curvature = std::isfinite(at.curvature) ? std::max(at.curvature, 0.0) : kSharpest;
    return at;
  }

  // A loss such as exp(f) may outgrow double precision. Anything else that is not finite is a
  // fault.
  [[nodiscard]] Loss::Value Overflow(double u) const {
    if (!(std::abs(u) < 1e100)) return {kNan, kNan, kNan};  // The caller has strayed.
    double nearer = u;
    while (std::abs(nearer) > 1e-3 && !std::isfinite(Unchecked(nearer).value))
      nearer /= std::abs(nearer) > 1e4 ? 4 : 1.2;
    if (!(Unchecked(nearer).value > 1e60)) expression->RefuseNotFinite(InputsAt(u));
    return {kInfinity, std::copysign(kInfinity, u), kInfinity};
  }

  // It falls without bound if its slope fades no faster than 1 / u.
  void RefuseUnbounded() const {
    for (const double side : {-1, 1}) {
      const double far = side * 1e9 * (1 + std::abs(label));
      const double fall = -side * Unchecked(far).slope;
      if (fall > 1e-12 && -side * Unchecked(2 * far).slope > 0.499 * fall)
        expression->RefuseAt(InputsAt(far), "has no minimum: it is still falling");
    }
  }
};

void AddPieces(const Section& section, std::span<const double> kinks, Loss::Definition& loss) {
  ForEachInterval(kinks, [&](double low, double high) {
    // The piece is expanded about 0 or about an end, wherever it is least, so that nothing cancels.
    const double inside = Inside(low, high);
    double centre = std::clamp(0.0, low, high);
    for (const double end : {low, high}) {
      if (std::isfinite(end) &&
          section.OnPiece(end, inside).value < section.OnPiece(centre, inside).value)
        centre = end;
    }
    const Loss::Value at = section.OnPiece(centre, inside);
    if (!std::isfinite(at.value + at.slope + at.curvature))
      section.expression->RefuseNotFinite(section.InputsAt(inside));
    if (at.curvature < 0) section.RefuseConcave(inside);
    if (!loss.pieces.empty()) {  // A comparison need not change anything.
      const Loss::Value before = loss.pieces.back().AtOffset(centre - loss.pieces.back().centre);
      if (Agree(before.value, at.value) && Agree(before.slope, at.slope) &&
          Agree(before.curvature, at.curvature))
        return;
    }
    loss.pieces.push_back({low, centre, at});
  });
}

void AddKnots(const Section& section, std::span<const double> kinks, Loss::Definition& loss) {
  for (std::size_t i = 0; i < kinks.size(); ++i) {
    const double u = kinks[i];
    const double low = i == 0 ? -kInfinity : kinks[i - 1];
    const double high = i + 1 == kinks.size() ? kInfinity : kinks[i + 1];
    const Loss::Knot knot{u, section.OnPiece(u, Inside(low, u)),
                          section.OnPiece(u, Inside(u, high))};
    for (const auto& [side, near] :
         {std::pair(knot.before, Inside(low, u)), {knot.after, Inside(u, high)}}) {
      static_cast<void>(section(near));
      if (!std::isfinite(side.value + side.slope)) section.RefuseConcave(u);
    }
    loss.knots.push_back(knot);
  }
  loss.smooth = section;
}

// Not yet inspected for its shape. Only a step, as in the zero-one loss, may fail to be convex.
Loss::Definition DefinitionOf(const Section& section, Loss::Argument argument) {
  Loss::Definition loss{.argument = argument, .bends_anywhere = true};
  const Path path = section.path();
  const double degree = section.expression->Degree(path.degrees);
  const std::vector<double> kinks = FindKinks(*section.expression, path);
  (degree <= 2 ? AddPieces : AddKnots)(section, kinks, loss);
  for (const double u : kinks) {  // A comparison such as w != 0 changes it at one point alone.
    const double gap = 1e-9 * (1 + std::abs(u));
    const auto [low, high] =
        std::minmax({section.Unchecked(u - gap).value, section.Unchecked(u + gap).value});
    const double slack =
        1e3 * gap * (1 + std::abs(section.Unchecked(u - gap).slope) + std::abs(low));
    if (section.Unchecked(u).value < low - slack || section.Unchecked(u).value > high + slack)
      section.RefuseConcave(u);
  }
  loss.InspectKnots();
  for (const Loss::Knot& knot : loss.knots) {
    if (!knot.convex() && (degree > 0 || argument == Loss::Argument::kOutput))
      section.RefuseConcave(knot.position);
  }
  section.RefuseUnbounded();
  return loss;
}

// A margin loss estimates the odds of y = +1 as slope(-u) / slope(u).
double LogitScale(const Section& loss) {
  const auto scale = [&](double u) { return std::log(loss(-u).slope / loss(u).slope) / u; };
  const bool steady = scale(0.4) > 0 && std::abs(scale(1.3) / scale(0.4) - 1) < 1e-10 &&
                      std::abs(scale(3.7) / scale(0.4) - 1) < 1e-10;
  return steady ? scale(1.3) : 0;
}

Loss::Definition FullyInspected(const Section& section, Loss::Argument argument) {
  Loss::Definition loss = DefinitionOf(section, argument);
  for (const double u : loss.smooth ? ScanPoints() : std::span<const double>()) {
    if (std::abs(u) < 8 || std::isfinite(section.Unchecked(u).value)) static_cast<void>(section(u));
  }
  loss.formula = section.expression->formula();
  loss.name = "formula";
  loss.for_classes = argument == Loss::Argument::kMargin;
  loss.predicts_label = argument == Loss::Argument::kResidual;
  loss.InspectShape();
  return loss;
}

bool DependsOnProduct(const Expression& loss) {
  return std::ranges::all_of(kInspected, [&](double f) {
    return Agree(loss.Evaluate<double>({-0.5, f}), loss.Evaluate<double>({1, -f / 2}));
  });
}

bool IsLeastAtLabel(const Expression& loss) {
  return std::ranges::all_of(std::array{0.7, 2.3}, [&](double y) {
    return loss.Derivatives(1, {y, y - 1e-6}).slope <= 0 &&
           loss.Derivatives(1, {y, y + 1e-6}).slope >= 0;
  });
}

bool IsSameFunction(const Loss::Definition& a, const Loss::Definition& b) {
  const auto agree_at = [&](double u) { return Agree(a.At(u).value, b.At(u).value); };
  const auto same_knot = [&](const Loss::Knot& one, const Loss::Knot& other) {
    return Agree(one.position, other.position) && Agree(one.before.slope, other.before.slope) &&
           Agree(one.after.slope, other.after.slope);
  };
  return std::ranges::all_of(kInspected, agree_at) &&
         std::ranges::equal(a.knots, b.knots, same_knot);
}

Loss OnMarginsOf(const SharedExpression& expression) {
  const Section of_positive{expression, 1, 1, 1};
  Loss::Definition positive = FullyInspected(of_positive, Loss::Argument::kMargin);
  Loss::Definition negative = FullyInspected({expression, 1, -1, -1}, Loss::Argument::kMargin);
  if (IsSameFunction(positive, negative)) {
    if (positive.smooth && positive.knots.empty()) positive.logit_scale = LogitScale(of_positive);
    return Loss(std::move(positive));
  }
  if (!positive.convex || !negative.convex) of_positive.RefuseConcave(0);
  const std::array both = {Loss(std::move(negative)), Loss(std::move(positive))};
  return Loss({.name = "formula",
               .argument = Loss::Argument::kMargin,
               .at_label = [both](double y) { return both[y > 0 ? 1 : 0]; },
               .formula = expression->formula(),
               .for_classes = true});
}

}  // namespace

Loss Loss::FromFormula(const Formula& formula) {
  const SharedExpression expression =
      std::make_shared<const Expression>(Expression(formula, {"y", "f"}, "loss"));
  if (!expression->Uses(1)) Refuse("the loss formula does not depend on the student's output f");
  // Only classes ask for it, and it may be invalid for the label -1.
  const std::shared_future on_margins =
      std::async(std::launch::deferred, OnMarginsOf, expression).share();
  if (expression->DependsOnDifference()) {
    Definition residual = FullyInspected({expression}, Argument::kResidual);
    if (!residual.even) residual.on_margins = on_margins;
    return Loss(std::move(residual));
  }
  const auto at_label = [expression](double y) {
    return Loss(DefinitionOf({expression, 1, y}, Argument::kOutput));
  };
  return Loss({.name = "formula",
               .argument = Argument::kOutput,
               .at_label = at_label,
               .value_at =
                   [expression](double y, double f) {
                     return expression->Evaluate<double>({y, f});
                   },
               .formula = formula,
               .on_margins = on_margins,
               .for_classes = DependsOnProduct(*expression),
               .predicts_label = IsLeastAtLabel(*expression)});
}

Loss Loss::With(std::string_view parameter, double value) const {
  const std::optional<Formula>& formula = definition_->formula;
  return formula && formula->IsChangedBy(parameter, value)
             ? FromFormula(formula->With(parameter, value))
             : *this;
}

Penalty Penalty::FromFormula(const Formula& formula) {
  const Section section{std::make_shared<const Expression>(Expression(formula, {"w"}, "penalty")),
                        0};
  const Loss shape(FullyInspected(section, Loss::Argument::kOutput));
  return {shape.piecewise_constant() ? 0.0 : 1.0, std::make_shared<const Loss>(shape)};
}

Penalty Penalty::With(std::string_view name, double value) const {
  const Formula* formula = shape ? shape->formula() : nullptr;
  if (formula == nullptr || !formula->IsChangedBy(name, value)) return *this;
  return FromFormula(formula->With(name, value));
}

}  // namespace replicurve
