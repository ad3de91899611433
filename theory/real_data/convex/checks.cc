#include "theory/real_data/convex/checks.h"

#include "base/numbers.h"

namespace replicurve {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;

// A change of site j's curvature d moves v_i by (k_i S_ij k_j)^2 times as much, and its noise adds
// S_ij^2 c_j to the variance. With several outputs these are traces.
Departures DeparturesAt(const CavityProblem& problem, const FixedPoint& state,
                        const ArrayXd& counts) {
  constexpr Index kProbes = 128;
  const Index outputs = problem.design.outputs;
  const Index sites = state.terms.force.rows();
  const auto traces = [&](const MatrixXd& blocks) -> ArrayXd {
    ArrayXd sums = ArrayXd::Zero(sites);
    for (Index k = 0; k < outputs; ++k) sums += blocks.col(k * (outputs + 1)).array();
    return sums;
  };
  const ArrayXd own = traces(state.posterior->Diagonal()).max(1e-300);
  const ArrayXd k = traces(state.fields.response) / own;
  const ArrayXd scatters = state.terms.scatter.max(0) * k.square().square() /
                           state.terms.curvature.rowwise().squaredNorm().array();

  const ArrayXd errors = counts * problem.losses.Errors(state.fields);
  CavityFields wider = state.fields;
  wider.root *= std::sqrt(1 + Departures::kWidening);
  Departures departures((counts * problem.losses.Errors(wider)).sum() / counts.sum(),
                        errors.sum() / counts.sum());
  for (const Probe& probe : ProbesOf(errors, kProbes)) {
    const Index i = probe.point;
    const MatrixXd columns = state.posterior->Columns(i);
    const auto terms_of = [&](const MatrixXd& blocks) {
      const Eigen::VectorXd by_field =
          columns.cwiseProduct(TimesBlocks(blocks, columns)).rowwise().sum();
      ArrayXd terms = by_field.reshaped(sites, outputs).rowwise().sum();
      terms(i) = 0;
      return terms;
    };
    const ArrayXd shares = terms_of(state.terms.curvature) * (k(i) / own(i));
    departures.Add(probe, (scatters * shares.square()).sum(),
                   terms_of(state.terms.noise).head(problem.points), 1 / problem.chance - 1);
  }
  return departures;
}

}  // namespace replicurve
