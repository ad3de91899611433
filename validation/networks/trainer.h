#pragma once

#include <functional>
#include <span>

#include "base/threads/in_order.h"
#include "validation/networks/criterion.h"
#include "validation/networks/examples.h"
#include "validation/networks/optimiser.h"
#include "validation/networks/pass.h"
#include "validation/networks/subspace.h"

namespace replicurve {

// The objective is the mean loss plus (weight_decay / 2) |parameters|^2.
struct Training {
  Criterion criterion = Criterion::kSquare;
  StepRule rule;
  Eigen::Index batch_size = 64;  // 0 for all examples.
  double weight_decay = 0;
  double dropout = 0;

  // If positive, a tenth of the examples are set aside. Training stops once their loss has not
  // fallen for this many epochs, and returns to where it was least.
  Eigen::Index patience = 0;

  bool single_precision = true;
  Subspace directions;
};

// The examples that the network is fitted to.
[[nodiscard]] Examples FittedPart(const Training& training, const Examples& examples);

// Is told the position in `epochs`, the parameters, and the epoch that they are from.
using EpochReport = std::function<void(std::size_t, const Eigen::VectorXd&, double)>;

// Reports after each of these numbers of epochs, which increase, until training diverges.
void Train(const NetworkShape& shape, const Eigen::VectorXd& start, const Training& training,
           const Examples& examples, std::span<const double> epochs, RandomStream& random,
           const StopPoint& stop_point, const EpochReport& report);

// Sets the gradient of the mean loss, and returns that loss.
template <typename Real>
double MeanLossGradient(Pass<Real>& pass, const Eigen::VectorX<Real>& parameters,
                        Criterion criterion, const Examples& examples,
                        Eigen::VectorX<Real>& gradient);

[[nodiscard]] NetworkErrors Evaluate(const NetworkShape& shape, const Eigen::VectorXd& parameters,
                                     const Training& training, const Examples& examples);

}  // namespace replicurve
