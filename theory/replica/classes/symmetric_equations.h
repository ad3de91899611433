#pragma once

#include <Eigen/Core>
#include <cmath>

#include "replicurve/problem.h"
#include "theory/replica/classes/symmetric_nodes.h"
#include "theory/replica/prior.h"

// The equations of theory/replica/equations.h with K outputs, where the classes can be permuted.
// On the K - 1 directions that the softmax sees, every matrix is then a number. The prior is that
// of one output, and with n' = n / (K - 1) the channel is
//
//   v^ = -n' E div g      q^ = n' E |g|^2      m^ = n' E g_1 (mixture), or n' E div_z g (argmax).
namespace replicurve {

// What changes along a path.
struct SoftmaxTask {
  double samples = 0;
  double ridge = 0;
  bool widest_margin = false;  // The loss is the constraint that the true class leads by 1.

  [[nodiscard]] ForceRange RangeAt(double v) const {
    return {widest_margin ? 1 : std::log1p(v), !widest_margin};
  }
};

// By Stein's lemma dg / d omega has the same mean as g xi / scatter. The first has jumps at a hard
// margin, and all but has them where the scatter is large; the second cancels where that is small.
// So the channel mixes them, and this is the share of the second.
[[nodiscard]] double ShareByStein(const SoftmaxTask& task, double scatter);

// ln v, the inverse hyperbolic sine of signal / scatter, and ln scatter^2.
using SymmetricUnknowns = Eigen::Vector3d;

struct SymmetricEvaluation {
  Eigen::Vector3d residuals;
  SymmetricUnknowns next;  // What plain iteration would try next.
  SymmetricFields fields;
  double v = 0;
  double t = 0;
  double train_loss = 0;
  Weights weights;
};

class SymmetricEquations {
 public:
  // A mixture's spectrum has the power S^2 K / (K - 1).
  SymmetricEquations(Spectrum spectrum, ManyClasses classes, double noise);

  [[nodiscard]] const Spectrum& spectrum() const { return spectrum_; }
  [[nodiscard]] const ManyClasses& classes() const { return classes_; }
  [[nodiscard]] double noise() const { return noise_; }
  [[nodiscard]] const SymmetricNodes& nodes() const { return *nodes_; }

  // With the nodes of this level. The residuals are NaN where the unknowns are too extreme.
  [[nodiscard]] SymmetricEvaluation Evaluate(const SoftmaxTask& task,
                                             const SymmetricUnknowns& unknowns, int level);

  [[nodiscard]] double TestLoss(SymmetricFields fields, int level);

  // The number of samples up to which the classes are separable, to about three digits.
  [[nodiscard]] double SeparableSamples();

 private:
  Spectrum spectrum_;
  ManyClasses classes_;
  double noise_;
  std::unique_ptr<SymmetricNodes> nodes_;
};

}  // namespace replicurve
