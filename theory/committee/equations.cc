#include "theory/committee/equations.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "model/committee.h"
#include "model/kernels/activation.h"
#include "theory/committee/arcsine.h"

namespace replicurve {

CommitteeEquations::CommitteeEquations(const CommitteeMachine& machine, int threads)
    : machine_(machine),
      threads_(threads),
      students_(machine.student_units),
      units_(students_ + machine.teacher_units),
      columns_(machine.overlap > 0 ? machine.teacher_units : 1),
      s_(ErfVariance(machine.activation)),
      c_(Eigen::MatrixXd::Identity(units_, units_)),
      p_(students_, students_),
      u_(Eigen::VectorXd::Constant(units_, -1)),
      g_(units_, students_) {
  u_.head(students_).setOnes();
  for (int i = 0; i < students_; ++i) {
    for (int k = 0; k <= i; ++k) pairs_.push_back({i, k});
  }
}

std::vector<double> CommitteeEquations::Start() const {
  const CommitteeStart start(machine_);
  std::vector<double> state;
  for (int i = 0; i < students_; ++i) {
    for (int n = 0; n < columns_; ++n) state.push_back(start.r(i, n));
  }
  for (const auto& [i, k] : pairs_) state.push_back(i == k ? start.rest(i) : 0);
  if (machine_.train_readout) state.insert(state.end(), students_, 1);
  return state;
}

std::vector<double> CommitteeEquations::Tolerances(std::span<const double> state,
                                                   double accuracy) const {
  const int first_of_p = students_ * columns_;
  const double size_of_p = std::ranges::max(state.subspan(first_of_p, pairs_.size()));
  std::vector<double> tolerances(state.size(), accuracy / 10);
  std::fill_n(tolerances.begin() + first_of_p, pairs_.size(),
              std::max(accuracy * std::min(size_of_p, 0.1), CommitteeSolution::kResolution / 10));
  return tolerances;
}

void CommitteeEquations::Load(std::span<const double> state) {
  const double* next = state.data();
  for (int i = 0; i < students_; ++i, next += columns_) {
    for (int l = students_; l < units_; ++l)
      c_(l, i) = c_(i, l) = next[std::min(l - students_, columns_ - 1)];
  }
  for (const auto& [i, k] : pairs_) {
    double q = p_(i, k) = p_(k, i) = *next++;
    for (int l = students_; l < units_; ++l) q += c_(l, i) * c_(l, k);
    c_(i, k) = c_(k, i) = q;
  }
  if (machine_.train_readout) std::copy_n(next, students_, u_.data());
}

// I2 = E g_j g_l
double CommitteeEquations::MeanProduct(int j, int l) const {
  return kTwoOverPi * Arcsine(c_(l, j) / std::sqrt((s_ + c_(j, j)) * (s_ + c_(l, l))));
}

// I3 = E g'_i field_j g_l is linear in C_jl and C_ij, so it pulls w_i along w_l and along itself:
//
//   I3 = (2 / pi) (C_jl - C_ij C_il / (s + C_ii)) / sqrt((s + C_ii)(s + C_ll) - C_il^2).
void CommitteeEquations::FindMeanGradient() {
  for (int i = 0; i < students_; ++i) {
    const double spread = s_ + c_(i, i);
    double along_itself = 0;
    for (int l = 0; l < units_; ++l) {
      g_(l, i) =
          kTwoOverPi * u_(i) * u_(l) / std::sqrt(spread * (s_ + c_(l, l)) - Square(c_(l, i)));
      along_itself += g_(l, i) * c_(l, i);
    }
    g_(i, i) -= along_itself / spread;
  }
}

void CommitteeEquations::Rates(std::span<const double> state, std::span<double> rates) {
  Load(state);
  FindMeanGradient();
  const auto pull = [this](int i, const double* on) {  // Row i of A, times a column.
    const double* row = &g_(0, i);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < students_; ++k) sum += row[k] * on[k];
    return sum;
  };

  double* next = rates.data();
  for (int i = 0; i < students_; ++i) {
    for (int l = students_; l < students_ + columns_; ++l) *next++ = -pull(i, &c_(0, l)) - g_(l, i);
  }
  const double step = machine_.step / machine_.batch;
  FindStepNoise({c_, u_, s_, machine_.noise}, pairs_, threads_, next);
  for (const auto& [i, k] : pairs_) {
    *next = step * *next - pull(i, &p_(0, k)) - pull(k, &p_(0, i));
    ++next;
  }
  if (!machine_.train_readout) return;
  for (int i = 0; i < students_; ++i) {
    double gradient = 0;
    for (int l = 0; l < units_; ++l) gradient += u_(l) * MeanProduct(i, l);
    *next++ = -gradient;
  }
}

double CommitteeEquations::ExcessError(std::span<const double> state) {
  Load(state);
  long double sum = 0;  // The terms cancel.
  for (int j = 0; j < units_; ++j) {
    for (int l = 0; l <= j; ++l) sum += (l == j ? 1 : 2) * u_(j) * u_(l) * MeanProduct(j, l);
  }
  return static_cast<double>(sum);
}

Eigen::VectorXd CommitteeEquations::Norms(std::span<const double> state) {
  Load(state);
  return c_.diagonal().head(students_);
}

OrderParameters CommitteeEquations::OrderOf(std::span<const double> state) {
  Load(state);
  return {.r = c_.topRightCorner(students_, units_ - students_),
          .q = c_.topLeftCorner(students_, students_),
          .v = u_.head(students_)};
}

}  // namespace replicurve
