#include "model/committee.h"

#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/kernels/activation.h"

namespace replicurve {

void Check(const CommitteeMachine& machine) {
  using Limits = CommitteeMachine;
  if (machine.student_units < 1 || machine.student_units > Limits::kMostStudentUnits ||
      machine.teacher_units < 1 || machine.teacher_units > Limits::kMostTeacherUnits)
    Refuse("a committee has 1 to {} units, and its teacher 1 to {}", Limits::kMostStudentUnits,
           Limits::kMostTeacherUnits);
  if (machine.activation == Activation::kRelu)
    Refuse(
        "a committee's units are scaled-erf or erf. For relu, the noise of SGD's steps is a "
        "four-dimensional Gaussian integral without a closed form, and leaving it out makes the "
        "error up to ten times too low; 'network' trains such students");
  if (!IsErf(machine.activation))
    Refuse(
        "a committee's units are scaled-erf or erf, whose Gaussian averages have closed forms; "
        "'network' trains other students");
  if (!(machine.step > 0 && machine.step <= Limits::kLargestStep))
    Refuse("a committee's step must be positive and at most {:g}, not {:g}", Limits::kLargestStep,
           machine.step);
  if (!(machine.batch >= 1 && IsWhole(machine.batch)))
    Refuse("a batch has a whole, positive number of samples, not {:g}", machine.batch);
  if (!(machine.noise >= 0 && std::isfinite(machine.noise)))
    Refuse("the noise's variance must be finite and not negative, not {:g}", machine.noise);
  if (machine.overlap != 0 && !(machine.overlap >= Limits::kLeastOverlap && machine.overlap <= 1))
    Refuse(
        "the overlap is 0, or from {:g} to 1, not {:g}: with a smaller one, rounding would decide "
        "when the plateau ends",
        Limits::kLeastOverlap, machine.overlap);
}

CommitteeStart::CommitteeStart(const CommitteeMachine& machine)
    : r(machine.student_units, machine.teacher_units), rest(machine.student_units) {
  for (int i = 0; i < machine.student_units; ++i) {
    for (int n = 0; n < machine.teacher_units; ++n)
      r(i, n) = machine.overlap / (1 + std::abs(i - n));
    rest(i) = (i + 1.0) / (2 * machine.student_units);
  }
}

double OrderParameters::Specialisation() const {
  const auto teacher_units = static_cast<double>(r.cols());
  if (teacher_units < 2) return 0;
  const Eigen::MatrixXd from_first = r.colwise() - r.col(0);  // Exactly 0 for equal overlaps.
  const double scatter = (from_first.colwise() - from_first.rowwise().mean()).squaredNorm();
  return scatter == 0 ? 0 : teacher_units / (teacher_units - 1) * scatter / q.trace();
}

}  // namespace replicurve
