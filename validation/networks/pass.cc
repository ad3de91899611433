#include "validation/networks/pass.h"

#include <cmath>
#include <numbers>

#include "linalg/dense.h"
#include "model/kernels/activation.h"

namespace replicurve {

template <typename Real>
void Pass<Real>::Activate(std::size_t level, bool same_gates) {
  auto signal = signals_[level].array();
  slopes_[level].resize(signal.rows(), signal.cols());
  auto slope = slopes_[level].array();
  switch (shape_.activation) {
    case Activation::kRelu:
      if (!same_gates) {
#pragma omp simd
        for (Eigen::Index i = 0; i < signal.size(); ++i) slope(i) = signal(i) > 0 ? 1 : 0;
      }
      signal *= slope;
      break;
    case Activation::kErf:
    case Activation::kScaledErf: {
      const auto gain = static_cast<Real>(std::sqrt(0.5 / ErfVariance(shape_.activation)));
      slope = gain * Real(2 * std::numbers::inv_sqrtpi) * (-(gain * signal).square().min(50)).exp();
      signal = signal.unaryExpr([gain](Real u) { return std::erf(gain * u); });
      break;
    }
    case Activation::kTanh:
      signal = signal.tanh();
      slope = 1 - signal.square();
      break;
    default:
      slope.setOnes();
  }
  if (dropout_ == 0) return;
  for (Eigen::Index i = 0; i < signal.size(); ++i) {
    const auto factor = static_cast<Real>(random_->Uniform() < dropout_ ? 0 : 1 / (1 - dropout_));
    signal(i) *= factor;
    slope(i) *= factor;
  }
}

template <typename Real>
const Eigen::MatrixX<Real>& Pass<Real>::Forward(const Vector& parameters, bool same_gates) {
  for (std::size_t layer = 0; layer < shape_.layers(); ++layer) {
    signals_[layer + 1].noalias() = shape_.Weights(parameters, layer) * signals_[layer];
    if (shape_.biases) signals_[layer + 1].colwise() += shape_.Biases(parameters, layer);
    if (layer + 1 < shape_.layers()) Activate(layer + 1, same_gates);
  }
  return signals_.back();
}

template <typename Real>
void Pass<Real>::Backward(const Vector& parameters, const Matrix& by_outputs, Vector& gradient,
                          bool add) {
  gradient.resize(parameters.size());
  errors_.back() = by_outputs;
  for (std::size_t layer = shape_.layers(); layer-- > 0;) {
    const Matrix& error = errors_[layer + 1];
    MultiplyByTranspose(error, signals_[layer], shape_.Weights(gradient, layer).data(), add);
    if (!add) shape_.Biases(gradient, layer).setZero();
    if (shape_.biases)
      shape_.Biases(gradient, layer).noalias() += error * Vector::Ones(error.cols());
    if (layer == 0) break;
    errors_[layer].noalias() = shape_.Weights(parameters, layer).transpose() * error;
    errors_[layer].array() *= slopes_[layer].array();
  }
}

Eigen::VectorXd ParameterScales(const NetworkShape& shape) {
  Eigen::VectorXd scales = Eigen::VectorXd::Ones(shape.parameter_count());
  for (std::size_t layer = 0; layer < shape.layers(); ++layer)
    shape.Weights(scales, layer).setConstant(shape.Scale(layer));
  return scales;
}

Eigen::VectorXd DrawParameters(const NetworkShape& shape, RandomStream& random) {
  Eigen::VectorXd parameters =
      ParameterScales(shape).cwiseProduct(random.NormalMatrix(shape.parameter_count(), 1));
  for (std::size_t layer = 0; layer < shape.layers(); ++layer)
    shape.Biases(parameters, layer).setZero();
  return parameters;
}

template <typename Real>
Eigen::MatrixXd Signals(const NetworkShape& shape, const Eigen::VectorX<Real>& parameters,
                        const Examples& examples, std::size_t layer) {
  Eigen::MatrixXd signals(shape.sizes[layer], examples.size());
  Pass<Real> pass(shape);
  examples.ForEachBlock([&](const Examples& block, Eigen::Index first) {
    pass.Load(block);
    pass.Forward(parameters);
    signals.middleCols(first, block.size()) = pass.input(layer).template cast<double>();
  });
  return signals;
}

template class Pass<float>;
template class Pass<double>;
template decltype(Signals<float>) Signals<float>;
template decltype(Signals<double>) Signals<double>;

}  // namespace replicurve
