#include "validation/committee/student.h"

#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "model/committee.h"
#include "model/kernels/activation.h"

namespace replicurve {

CommitteeStudent::CommitteeStudent(const CommitteeMachine& machine, double dimension,
                                   RandomStream& random)
    : machine_(machine),
      dimension_(dimension),
      random_(random),
      units_(machine.student_units),
      gain_(std::sqrt(0.5 / ErfVariance(machine.activation))),
      axes_(machine.teacher_units + units_),
      fields_(units_),
      outputs_(units_) {
  constexpr int kSpareAxes = 4;  // More would cost normal numbers, and fewer would cost rotations.
  const int copies = machine.batch > 1 ? 2 : 1;
  const int rows = copies * units_;
  weights_.setZero(rows, machine.teacher_units + rows + rows / 2 + kSpareAxes);
  const CommitteeStart start(machine);
  weights_.leftCols(machine.teacher_units) = start.r.replicate(copies, 1);
  for (int row = 0; row < rows; ++row)
    weights_(row, machine.teacher_units + row % units_) = std::sqrt(start.rest(row % units_));
  readout_.setOnes(rows);
  input_.resize(weights_.cols());
}

double CommitteeStudent::ResidualOfNewInput() {
  random_.FillNormal({input_.data(), input_.data() + axes_});
  double residual = 0;
  for (int i = 0; i < units_; ++i) {
    fields_(i) = weights_.row(i).head(axes_).dot(input_.head(axes_));
    outputs_(i) = std::erf(gain_ * fields_(i));
    residual += readout_(i) * outputs_(i);
  }
  for (int n = 0; n < machine_.teacher_units; ++n) residual -= std::erf(gain_ * input_(n));
  return residual;
}

void CommitteeStudent::Learn() {
  if (axes_ == weights_.cols()) DropUnusedAxes();
  double residual = ResidualOfNewInput();
  if (machine_.noise > 0) residual -= std::sqrt(machine_.noise) * random_.Normal();
  if (axes_ < dimension_) {
    input_(axes_) = std::sqrt(random_.ChiSquared(dimension_ - axes_));
    ++axes_;
  }

  const double push = machine_.step / (machine_.batch * dimension_) * residual;
  const Eigen::Index moving = weights_.rows() - units_;
  for (int i = 0; i < units_; ++i) {
    const double slope =
        2 * std::numbers::inv_sqrtpi * gain_ * std::exp(-Square(gain_ * fields_(i)));
    weights_.row(moving + i).head(axes_) -= push * readout_(i) * slope * input_.head(axes_);
    if (machine_.train_readout) readout_(moving + i) -= push * outputs_(i);
  }
  if (moving > 0 && ++in_batch_ == machine_.batch) {
    weights_.topRows(units_) = weights_.bottomRows(units_);
    readout_.head(units_) = readout_.tail(units_);
    in_batch_ = 0;
  }
}

// Outside the teacher's span, each row needs one axis. Gram and Schmidt's process finds them.
void CommitteeStudent::DropUnusedAxes() {
  auto outside = weights_.rightCols(weights_.cols() - machine_.teacher_units);
  rotated_ = outside;
  outside.setZero();
  for (Eigen::Index i = 0; i < rotated_.rows(); ++i) {
    outside(i, i) = rotated_.row(i).norm();
    if (outside(i, i) == 0) continue;
    rotated_.row(i) /= outside(i, i);
    for (Eigen::Index k = i + 1; k < rotated_.rows(); ++k) {
      outside(k, i) = rotated_.row(k).dot(rotated_.row(i));
      rotated_.row(k) -= outside(k, i) * rotated_.row(i);
    }
  }
  axes_ = machine_.teacher_units + static_cast<int>(rotated_.rows());
}

double CommitteeStudent::ExcessError(int points) {
  double sum = 0;
  for (int point = 0; point < points; ++point) sum += Square(ResidualOfNewInput());
  return sum / points;
}

OrderParameters CommitteeStudent::order() const {
  const auto weights = weights_.topRows(units_);
  return {.r = weights.leftCols(machine_.teacher_units),
          .q = weights.lazyProduct(weights.transpose()),
          .v = readout_.head(units_)};
}

}  // namespace replicurve
