#pragma once

#include <Eigen/Core>
#include <array>
#include <span>

#include "theory/replica/channels/channel.h"
#include "theory/replica/prior.h"

namespace replicurve {

// ln v; the inverse hyperbolic tangent of the student's correlation with the teacher; ln q, or for
// the linear teacher ln excess; and the intercept, in
// deviations where those may vanish: for the linear teacher, or from an anchor. Each
// may take any real value.
using Unknowns = Eigen::Matrix<double, kUnknowns, 1>;
using Residuals = std::array<Jet, kUnknowns>;

// A problem as the equations take it: for classes its loss is on margins, and a limit of the ridge
// has been replaced by an equivalent.
struct Setting {
  Problem problem;
  double intercept_freedom = 0;  // From 0, which holds b at zero, to 1, which leaves it free.
};

// One pass through the channel and the prior.
struct Evaluation {
  Residuals residuals;  // In v, m, the variance apart from the teacher, and the force on b.
  Unknowns next;        // What plain iteration would try next.
  double anchor = 0;    // Of the intercept.
  double v = 0;
  double v_hat = 0;
  double t = 0;
  Response response;
  Weights weights;
};

// `levels` are needed only for an L1 penalty. The residuals are NaN where the unknowns are too
// extreme to evaluate.
[[nodiscard]] Evaluation Evaluate(const Spectrum& spectrum, std::span<const Level> levels,
                                  const Setting& setting, const Unknowns& unknowns);

// Whether the best intercept can differ from zero. Elsewhere a symmetry holds it there.
[[nodiscard]] bool HasFreeIntercept(const Problem& problem);

}  // namespace replicurve
