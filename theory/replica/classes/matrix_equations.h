#pragma once

#include <Eigen/Core>

#include "replicurve/solution.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/replica/channels/softmax_channel.h"
#include "theory/replica/classes/symmetric_equations.h"

// The saddle point of a mixture with any shares (Loureiro et al. 2021), on the K - 1 directions
// that the softmax sees. With c_y the corner of the simplex for the class y, a new point has the
// outputs omega = M c_y + b + Q^(1/2) xi, and
//
//   channel:  V^ = -n E dg/d omega    Q^ = n E g g'      M^ = n E g c_y'      E g = 0 if b is free
//   prior:    R = (ridge + eta V^)^-1      V = sum c eta R      M = sum p eta R M^
//             Q = sum eta^2 R (c Q^ + p M^ M^') R.
namespace replicurve {

// The unknowns are one vector: the matrix logarithms of V and Q, then M in units of the outputs'
// deviation, and b in units of that or 1, whichever is larger.
class MatrixEquations {
 public:
  MatrixEquations(const Spectrum& spectrum, Eigen::VectorXd shares, bool intercept,
                  const SoftmaxTask& task);

  [[nodiscard]] Eigen::VectorXd UnknownsOf(const Solution& balanced) const;

  // One pass through the channel and the prior. NaN where the unknowns are too extreme.
  [[nodiscard]] Eigen::VectorXd Next(const Eigen::VectorXd& unknowns, const NormalRule& rule) const;

  [[nodiscard]] Solution Observe(const Eigen::VectorXd& unknowns, const NormalRule& rule,
                                 Effort effort) const;

 private:
  struct State;
  struct Conjugates;

  [[nodiscard]] State Unpack(const Eigen::VectorXd& unknowns) const;
  [[nodiscard]] NormalRule TowardsForce(const State& state, Eigen::Index label,
                                        NormalRule rule) const;
  [[nodiscard]] Eigen::MatrixXd Omegas(const State& state, Eigen::Index label,
                                       const NormalRule& rule) const;
  [[nodiscard]] Conjugates Respond(const State& state, const NormalRule& nodes) const;
  [[nodiscard]] Eigen::MatrixXd StepOfMeans(const State& state, const Conjugates& hats,
                                            const Eigen::MatrixXd& gain) const;

  const Spectrum& spectrum_;
  Eigen::VectorXd shares_;
  SoftmaxTask task_;
  SoftmaxChannel channel_;
  Eigen::Index size_;       // K - 1
  Eigen::MatrixXd design_;  // A column for each class: c_y, and below it 1 if b is free.
};

}  // namespace replicurve
