#include "replicurve/problem.h"

#include "base/numbers.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

// A Minimiser is a limit of both Gibbs and Flow.
template <typename Kind>
void SetStudent(Student& student, Kind kind, bool at_limit) {
  if (std::holds_alternative<Kind>(student) || std::holds_alternative<Minimiser>(student)) {
    student = at_limit ? Student(Minimiser{}) : Student(kind);
  } else if (!at_limit) {
    Refuse("a student has a temperature or a training time, or is Bayes-optimal; only one of them");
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
    case Hyperparameter::Kind::kNamed:
      teacher.law = teacher.law.With(parameter.name, value);
      loss = loss.With(parameter.name, value);
      penalty = penalty.With(parameter.name, value);
      selection = selection.With(parameter.name, value);
      break;
  }
}

bool Problem::IsRidgeRegression() const {
  const bool plain_teacher = teacher.law.is_linear() && teacher.flip == 0 &&
                             teacher.outliers == 0 && teacher.outlier_noise == 0 &&
                             teacher.balance == 0.5 && teacher.prior == Prior::kNone &&
                             teacher.density == 1 && teacher.noise_law == NoiseLaw::kGaussian;
  return plain_teacher && loss.is_square() && penalty.none() && temperature() == 0 && !intercept &&
         !bayes() && selection.none();
}

}  // namespace replicurve
