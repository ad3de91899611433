#include "replicurve/problem.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/formulas/kinks.h"

namespace replicurve {
namespace {

// A Minimiser is a limit of both Gibbs and Flow, and the start of any other student.
template <typename Kind>
void SetStudent(Student& student, Kind kind, bool at_limit) {
  if (std::holds_alternative<Kind>(student) || std::holds_alternative<Minimiser>(student)) {
    student = at_limit ? Student(Minimiser{}) : Student(kind);
  } else if (!at_limit) {
    Refuse(
        "a student has a temperature, a training time or a step size, or is Bayes-optimal; only "
        "one of them");
  }
}

}  // namespace

void Problem::Set(Hyperparameter parameter, double value) {
  switch (parameter.kind) {
    case Hyperparameter::Kind::kRidge:
      ridge = value;
      break;
    case Hyperparameter::Kind::kL1:
      penalty.l1 = value;
      break;
    case Hyperparameter::Kind::kLossParameter:
      loss = loss.WithParameter(value);
      break;
    case Hyperparameter::Kind::kTemperature:
      SetStudent(student, Gibbs{value}, value == 0);
      break;
    case Hyperparameter::Kind::kTime:
      SetStudent(student, Flow{value}, value == kInfinity);
      break;
    case Hyperparameter::Kind::kStepSize: {
      Sgd changed = sgd() != nullptr ? *sgd() : Sgd{};
      changed.step_size = value;
      SetStudent(student, changed, /*at_limit=*/false);
      break;
    }
    case Hyperparameter::Kind::kNamed:
      teacher.law = teacher.law.With(parameter.name, value);
      loss = loss.With(parameter.name, value);
      penalty = penalty.With(parameter.name, value);
      selection = selection.With(parameter.name, value);
      break;
  }
}

double Problem::SamplesUsed() const {
  return sgd() != nullptr && std::isinf(samples) ? sgd()->steps * sgd()->batch : samples;
}

bool Problem::IsOdd() const {
  const LabelLaw& law = teacher.law;
  if (law.is_mixture() || law.counts()) return false;
  if (law.classifies() ? loss.OnMargins().by_label() : loss.by_label() || !loss.even())
    return false;
  if (selection.none() && (law.thresholds() || law.odd())) return true;
  const auto agree = [](double a, double b) {
    return !(std::abs(a - b) > 1e-10 * (std::abs(a) + std::abs(b)) + 1e-14);
  };
  const auto positive = [&](double z) {
    try {
      return law.Probability(z);
    } catch (const InputError&) {
      return kNan;  // A formula need not be valid where z never is.
    }
  };
  return std::ranges::all_of(ScanPoints(), [&](double z) {
    if (z < 1e-3) return true;
    const double y = law.classifies() ? 1 : law.Centre(z);
    bool odd = law.thresholds() || (law.classifies() ? agree(positive(z), 1 - positive(-z))
                                                     : agree(y, -law.Centre(-z)));
    if (const Expression* label = law.scatter()) {
      const auto at = [label](double output, double deviate) {
        return label->Evaluate<double>({output, deviate});
      };
      odd = odd && (agree(at(z, 0.8), -at(-z, -0.8)) || agree(at(z, 0.8), -at(-z, 0.8)));
    }
    for (const Expression* formula : {selection.weight(), selection.keep()}) {
      for (const double label : {y, -y})
        odd = odd && (formula == nullptr || agree(formula->Evaluate<double>({label, z}),
                                                  formula->Evaluate<double>({-label, -z})));
    }
    return odd;
  });
}

bool Problem::IsRidgeRegression() const {
  const bool plain_teacher = teacher.law.is_linear() && teacher.flip == 0 &&
                             teacher.outliers == 0 && teacher.outlier_noise == 0 &&
                             teacher.balance == 0.5 && teacher.prior == Prior::kNone &&
                             teacher.density == 1 && teacher.noise_law == NoiseLaw::kGaussian;
  return plain_teacher && loss.is_square() && penalty.none() && temperature() == 0 && !intercept &&
         !bayes() && sgd() == nullptr && selection.none();
}

}  // namespace replicurve
