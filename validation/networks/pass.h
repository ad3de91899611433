#pragma once

#include <Eigen/Core>
#include <vector>

#include "model/network.h"
#include "validation/data/random_stream.h"
#include "validation/networks/examples.h"

namespace replicurve {

// Takes a batch through a network and back. It holds the signals, and no parameters.
template <typename Real>
class Pass {
 public:
  using Matrix = Eigen::MatrixX<Real>;
  using Vector = Eigen::VectorX<Real>;

  explicit Pass(const NetworkShape& shape)
      : shape_(shape), signals_(shape.sizes.size()), slopes_(signals_), errors_(signals_) {}

  void Load(const Examples& batch) { batch.GatherInputs(signals_.front()); }
  void Load(const Matrix& inputs) { signals_.front() = inputs; }

  // Silences each hidden unit with this chance, and scales the others up to keep the mean.
  void SetDropout(double chance, RandomStream* random) {
    std::tie(dropout_, random_) = std::pair(chance, random);
  }

  // Returns the outputs, a column an example. With `same_gates` each ReLU stays as open or shut as
  // it last was, so that a difference of gradients crosses no kink.
  const Matrix& Forward(const Vector& parameters, bool same_gates = false);

  // From the derivative of something by the outputs, sets or adds to that by the parameters.
  void Backward(const Vector& parameters, const Matrix& by_outputs, Vector& gradient,
                bool add = false);

  // What a layer takes in, and after Backward the derivative by what it gives out.
  [[nodiscard]] const Matrix& input(std::size_t layer) const { return signals_[layer]; }
  [[nodiscard]] const Matrix& error(std::size_t layer) const { return errors_[layer + 1]; }

 private:
  void Activate(std::size_t level, bool same_gates);

  const NetworkShape& shape_;
  std::vector<Matrix> signals_;  // One for each of the shape's sizes.
  std::vector<Matrix> slopes_;
  std::vector<Matrix> errors_;
  double dropout_ = 0;
  RandomStream* random_ = nullptr;
};

// Standard normal numbers times each layer's scale; biases are 0.
[[nodiscard]] Eigen::VectorXd DrawParameters(const NetworkShape& shape, RandomStream& random);

// Each parameter's NetworkShape::Scale.
[[nodiscard]] Eigen::VectorXd ParameterScales(const NetworkShape& shape);

// The input of a layer for each example; that of shape.layers() is the network's output.
template <typename Real>
[[nodiscard]] Eigen::MatrixXd Signals(const NetworkShape& shape,
                                      const Eigen::VectorX<Real>& parameters,
                                      const Examples& examples, std::size_t layer);

}  // namespace replicurve
