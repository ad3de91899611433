// Labels from a formula in z and e, and classes from their probability.

#include <algorithm>
#include <cmath>

#include "base/gsl.h"
#include "base/normal_slice.h"
#include "model/formulas/kinks.h"
#include "model/labels/definition.h"

namespace replicurve {
namespace {

// No standard normal number is drawn beyond this.
constexpr double kLargestDeviate = 40;

// Calls visit(y, probability) for a label that is a step function of e.
template <typename Visitor>
void ForEachStep(const Expression& label, double z, const Visitor& visit) {
  ForEachInterval(FindKinks(label, Path::Along(1, z)), [&](double low, double high) {
    if (low < kLargestDeviate && high > -kLargestDeviate)
      visit(label(z, Inside(std::max(low, -kLargestDeviate), std::min(high, kLargestDeviate))),
            NormalSlice(low, high).share);
  });
}

bool TakesOnlySigns(const Expression& label, std::span<const double> kinks) {
  bool only_signs = label.Degree({1, 1}) == 0;
  ForEachInterval(kinks, [&](double low, double high) {
    for (const double t : {0.01, 0.3, 1.0, 3.0, 10.0}) {
      if (!only_signs) return;
      ForEachStep(label, Inside(low, high, t) + (std::isinf(high - low) ? 1e-3 * t : 0),
                  [&](double y, double /*probability*/) { only_signs &= std::abs(y) == 1; });
    }
  });
  return only_signs;
}

std::vector<LabelLaw::Piece> PiecesOf(const Expression& link, std::span<const double> kinks) {
  std::vector<LabelLaw::Piece> pieces;
  ForEachInterval(kinks, [&](double low, double high) {
    static_cast<void>(link(Inside(low, high)));
    const SecondJet line = link.Derivatives(0, {}, link.BranchAt({Inside(low, high)}));
    if (!pieces.empty() && pieces.back().offset == line.value &&
        pieces.back().slope == line.slope) {
      pieces.back().high = high;
    } else {
      pieces.push_back({low, high, line.value, line.slope});
    }
  });
  return pieces;
}

bool IsGaussianGivenOutput(const Expression& label) {
  const std::vector<double> degrees = label.Degrees({0, 1});
  return degrees.back() == 1 &&
         std::ranges::none_of(label.steps(),
                              [&](const Step& step) {
                                return step.operation == Operation::kIsPositive &&
                                       degrees[step.a] > 0;
                              }) &&
         std::ranges::none_of(ScanPoints(), [&](double z) {
           return std::abs(z) < 3 && label.Derivatives(1, {z, 0}).slope == 0;
         });
}

bool IsEven(const std::function<double(double)>& function) {
  return std::ranges::all_of(ScanPoints(), [&](double z) {
    return z < 0 || z > 3 || std::abs(function(z) - function(-z)) <= 1e-12 * std::abs(function(z));
  });
}

}  // namespace

LabelLaw LabelLaw::FromFormula(const Formula& formula) {
  const auto label = std::make_shared<const Expression>(Expression(formula, {"z", "e"}, "teacher"));
  const bool random = label->Uses(1);
  Definition law{.draw =
                     [label, random](double z, double chance) {
                       return (*label)(z, random ? NormalQuantile(std::max(chance, 1e-17)) : 0);
                     },
                 .kinks = FindKinks(*label, Path::Along(0)),
                 .formula = formula,
                 .from_formula = FromFormula};
  if (TakesOnlySigns(*label, law.kinks)) {
    law.draw = [draw = law.draw](double z, double chance) { return draw(z, chance) > 0 ? 1 : -1; };
    law.probability = [label](double z) {
      double positive = 0;
      ForEachStep(*label, z, [&](double y, double share) { positive += y > 0 ? share : 0; });
      return std::min(positive, 1.0);
    };
    law.thresholds = !random && law.kinks == std::vector{0.0} && (*label)(-1) < (*label)(1);
  } else if (random) {
    law.scatter = law.expression = label;
    if (IsGaussianGivenOutput(*label)) {
      law.likelihood = [label](double y, double z) {
        const SecondJet line = label->Derivatives(1, {z, 0});
        return line.slope == 0
                   ? 0
                   : NormalDensity((y - line.value) / line.slope) / std::abs(line.slope);
      };
    }
  } else {
    law.link = [label](double z) { return (*label)(z); };
    law.expression = label;
    if (label->Degree({1, 0}) <= 1) law.pieces = PiecesOf(*label, law.kinks);
  }
  law.even = IsEven([&](double z) {
    return law.probability ? law.probability(z) : label->Evaluate<double>({z, 0.7});
  });
  return LabelLaw(std::move(law));
}

LabelLaw LabelLaw::FromProbability(const Formula& formula) {
  const Expression expression(formula, {"z"}, "probability");
  const auto probability = [expression](double z) { return expression.Probability(z); };
  return LabelLaw(
      {.draw = [probability](double z, double chance) { return chance < probability(z) ? 1 : -1; },
       .probability = probability,
       .kinks = FindKinks(expression, Path::Along(0)),
       .formula = formula,
       .from_formula = FromProbability,
       .even = IsEven([&](double z) { return expression.Evaluate<double>({z}); })});
}

}  // namespace replicurve
