// With any convex penalty p, a weight w of the eigenvalue eta is the proximal point of l1 p, with
// the step 1 / (v^ (eta + t)), at
//
//   omega = sqrt(eta) (gain theta + sqrt(noise) Z) / (eta + t).
//
// So the averages over Z are those of the channel, with the penalty in the place of the loss.

#include <cmath>

#include "theory/replica/channels/proximal_nodes.h"
#include "theory/replica/prior.h"

namespace replicurve {
namespace {

// Modes that share an eigenvalue and a law of theta: Gaussian with this mean and variance.
struct Group {
  double count;
  double eigenvalue;
  double mean;
  double variance;
};

// Here `excess` sums (weight - multiple theta)^2.
void AddGroup(const Group& group, const Loss& penalty, const WeightEvidence& evidence,
              Weights& sums) {
  const double root = std::sqrt(group.eigenvalue);
  const Jet inverse = 1.0 / (group.eigenvalue + evidence.t);
  const Jet h = group.eigenvalue * inverse;
  const Jet centre = root * inverse * evidence.gain * group.mean;
  const Jet shown = evidence.noise + Square(evidence.gain) * group.variance;
  // Given omega, theta is Gaussian with a mean that is linear in it, and with the variance `rest`.
  const Jet loading = evidence.gain * group.variance / (shown * root * inverse);
  const Jet rest = group.variance * evidence.noise / shown;

  Population population{.loss = penalty, .zero = -kInfinity};
  population.density.AddGaussian(1, centre, h * inverse * shown, 0, 0);
  population.density.Coarsen(1);
  const Jet step = evidence.threshold * inverse;
  ForEachProximalNode(population, step, [&](const ProximalNode& node) {
    const Jet mass =
        group.count * population.density.At(node.field.omega).density * node.field.weight;
    const double weight = root * node.f;
    const Jet theta = group.mean + loading * (node.field.omega - centre);
    const Jet miss = weight - evidence.multiple * theta;
    const Jet learned = h * Jet(node.susceptibility, -node.field.shrinkage.v);
    sums.overlaps.m += mass * theta * weight;
    sums.overlaps.q += mass * Square(weight);
    sums.overlaps.excess += mass * Square(miss);
    sums.drift += mass * theta * miss;
    sums.df1 += mass * learned;
    sums.df2 += mass.a * Square(learned.a);
    sums.nonzero += node.f != 0 ? mass.a : 0;
    sums.penalty +=
        mass.a * (evidence.t.a * Square(node.f) / 2 + evidence.threshold.a * node.field.loss);
  });
  sums.overlaps.excess += group.count * Square(evidence.multiple) * rest;
  sums.drift -= group.count * evidence.multiple * rest;
}

}  // namespace

Weights PenalisedWeights(const Spectrum& spectrum, std::span<const Level> levels,
                         const Problem& problem, const WeightEvidence& evidence) {
  const Teacher& teacher = problem.teacher;
  Weights weights{.overlaps = {.excess = Square(evidence.multiple) * spectrum.unlearnable()},
                  .drift = -evidence.multiple * spectrum.unlearnable(),
                  .nonzero = 0};
  for (const auto& [eigenvalue, power, multiplicity] : levels) {
    if (eigenvalue == 0) continue;
    const double nonzero = teacher.density * multiplicity;
    const double size = std::sqrt(power / nonzero);
    const double negative = teacher.prior == Prior::kBinary ? nonzero / 2 : 0;
    const bool gaussian = teacher.prior == Prior::kGaussian;
    for (const Group& group :
         {Group{nonzero - negative, eigenvalue, gaussian ? 0 : size, gaussian ? size * size : 0},
          Group{negative, eigenvalue, -size, 0}, Group{multiplicity - nonzero, eigenvalue, 0, 0}}) {
      if (group.count > 0) AddGroup(group, *problem.penalty.shape, evidence, weights);
    }
  }
  weights.nonzero /= spectrum.rank();
  const double rho = spectrum.signal();
  const Jet about_multiple = weights.overlaps.excess;
  const auto misfit = [&](const Jet& scale) {
    const Jet gap = evidence.multiple - scale;
    return about_multiple + gap * (2.0 * weights.drift + gap * rho);
  };
  const Jet along = rho > 0 ? weights.overlaps.m / rho : Jet(0);
  weights.overlaps.orthogonal = weights.overlaps.q.a < about_multiple.a
                                    ? weights.overlaps.q - along * weights.overlaps.m
                                    : misfit(along);
  weights.overlaps.excess = misfit(Jet(1));
  return weights;
}

}  // namespace replicurve
