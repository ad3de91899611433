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
  switch (parameter) {
    case Hyperparameter::kRidge:
      ridge = value;
      break;
    case Hyperparameter::kL1:
      penalty.l1 = value;
      break;
    case Hyperparameter::kLossParameter:
      loss = loss.WithParameter(value);
      break;
    case Hyperparameter::kTemperature:
      SetStudent(student, Gibbs{value}, value == 0);
      break;
    case Hyperparameter::kTime:
      SetStudent(student, Flow{value}, value == kInfinity);
      break;
  }
}

bool Problem::IsRidgeRegression() const {
  const bool plain_teacher = teacher.law.is_linear() && teacher.flip == 0 &&
                             teacher.outliers == 0 && teacher.outlier_noise == 0 &&
                             teacher.balance == 0.5 && teacher.prior == Prior::kNone &&
                             teacher.density == 1;
  return plain_teacher && loss.is_square() && penalty.none() && temperature() == 0 && !intercept &&
         !bayes();
}

}  // namespace replicurve
