#pragma once

#include <functional>
#include <memory>

#include "theory/replica/channels/symmetric_softmax.h"
#include "theory/replica/classes/fields.h"

// Quadrature over the SymmetricFields of a training point.
namespace replicurve {

struct ClassNode {
  double weight = 0;
  ClassOutputs omega;
  ClassOutputs z;  // This and the next may be means, given omega.
  ClassOutputs xi;
};

// Which points feel a force, so that the nodes can gather there.
struct ForceRange {
  double margin = 0;  // Those whose lead over the best rival is below this.
  bool soft = false;  // Beyond it the force falls exponentially. Otherwise it ends there.
};

// A family of rules, each level finer than the one before. They are for functions that do not
// change when the rivals are permuted or all outputs shifted, and that vanish far beyond the
// margin.
class SymmetricNodes {
 public:
  using Visitor = std::function<void(const ClassNode&)>;

  virtual ~SymmetricNodes() = default;

  [[nodiscard]] virtual int rough_level() const = 0;   // It gives two or three digits.
  [[nodiscard]] virtual int fine_level() const = 0;    // Of some 1e5 nodes. One more is in reserve.
  [[nodiscard]] virtual double precision() const = 0;  // Beyond it, a root is not worth refining.

  virtual void ForEach(SymmetricFields fields, ForceRange range, int level,
                       const Visitor& visit) = 0;
};

// The trapezoid rule in the K - 1 leads of the true class. It suits a few classes.
[[nodiscard]] std::unique_ptr<SymmetricNodes> GridOfLeads(const ManyClasses& classes);

// Sobol points, for any number.
[[nodiscard]] std::unique_ptr<SymmetricNodes> SobolFields(const ManyClasses& classes);

// Where a mixture's errors are rare, the force comes from points whose own xi is lower by about
// this, and that of one rival higher.
[[nodiscard]] inline double TiltTowardsForce(SymmetricFields fields, ForceRange range) {
  const double to_margin = (fields.signal - range.margin) / (2 * fields.scatter) - 0.75;
  return std::max(range.soft ? std::min(to_margin, 1.5 * fields.scatter) : to_margin, 0.0);
}

}  // namespace replicurve
