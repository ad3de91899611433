#pragma once

#include <Eigen/Core>

namespace replicurve {

struct StepRule {
  bool adam = true;  // Otherwise the gradient itself, with heavy-ball momentum.
  double learning_rate = 1e-3;
  double momentum = 0;
};

template <typename Real>
class Optimiser {
 public:
  Optimiser(const StepRule& rule, Eigen::Index size);

  void Step(const Eigen::VectorX<Real>& gradient, Eigen::VectorX<Real>& position);

 private:
  StepRule rule_;
  double steps_ = 0;
  Eigen::VectorX<Real> mean_;
  Eigen::VectorX<Real> square_;
};

}  // namespace replicurve
