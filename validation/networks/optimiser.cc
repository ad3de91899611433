#include "validation/networks/optimiser.h"

#include <cmath>

#include "base/lanes.h"

namespace replicurve {
namespace {

// Kingma and Ba's defaults.
constexpr double kMeanMemory = 0.9;
constexpr double kSquareMemory = 0.999;
constexpr double kAdamEpsilon = 1e-8;

// The averages of a dead unit decay to subnormal numbers, which are a hundred times slower.
template <typename Real>
Real Flushed(Real x) {
  return std::abs(x) < Real(1e-30) ? 0 : x;
}

template <typename Real>
REPLICURVE_VECTORISED void AdamStep(Eigen::Index size, Real rate, Real epsilon,
                                    const Real* __restrict gradient, Real* __restrict mean,
                                    Real* __restrict square, Real* __restrict position) {
#pragma omp simd
  for (Eigen::Index i = 0; i < size; ++i) {
    mean[i] = Flushed(Real(kMeanMemory) * mean[i] + Real(1 - kMeanMemory) * gradient[i]);
    square[i] = Flushed(Real(kSquareMemory) * square[i] +
                        Real(1 - kSquareMemory) * gradient[i] * gradient[i]);
    position[i] -= rate * mean[i] / (std::sqrt(square[i]) + epsilon);
  }
}

}  // namespace

template <typename Real>
Optimiser<Real>::Optimiser(const StepRule& rule, Eigen::Index size) : rule_(rule) {
  if (rule.adam || rule.momentum > 0) mean_.setZero(size);
  if (rule.adam) square_.setZero(size);
}

template <typename Real>
void Optimiser<Real>::Step(const Eigen::VectorX<Real>& gradient, Eigen::VectorX<Real>& position) {
  if (rule_.adam) {  // Both averages start at zero, and are corrected for that.
    const double root = std::sqrt(1 - std::pow(kSquareMemory, ++steps_));
    AdamStep<Real>(
        position.size(), rule_.learning_rate * root / (1 - std::pow(kMeanMemory, steps_)),
        kAdamEpsilon * root, gradient.data(), mean_.data(), square_.data(), position.data());
    return;
  }
  if (rule_.momentum > 0)
    mean_ = (Real(rule_.momentum) * mean_ + gradient).unaryExpr([](Real x) { return Flushed(x); });
  position -= Real(rule_.learning_rate) * (rule_.momentum > 0 ? mean_ : gradient);
}

template class Optimiser<float>;
template class Optimiser<double>;

}  // namespace replicurve
