#include "validation/data/sample.h"

#include <bit>
#include <cmath>

namespace replicurve {
namespace {

// What few problems need is drawn when they ask, from a stream that the points' own draws seed.
enum Purpose : std::uint64_t { kNoiseScales, kKeeping };

std::uint64_t SeedOf(const LabelDraws& draws) {
  return std::bit_cast<std::uint64_t>(draws.noise(0));
}

}  // namespace

LabelDraws::LabelDraws(Eigen::Index count, double balance, RandomStream& random)
    : noise(count), chance(count), mishap(count), classes(count) {
  for (Eigen::Index i = 0; i < count; ++i) {
    noise(i) = random.Normal();
    chance(i) = random.Uniform();
    mishap(i) = random.Uniform();
    classes(i) = chance(i) < balance ? 1 : -1;
  }
}

Eigen::VectorXd LabelDraws::WithNoise(const Problem& problem, Eigen::VectorXd outputs) const {
  const Teacher& teacher = problem.teacher;
  if (teacher.noise_law == NoiseLaw::kGaussian) {
    for (Eigen::Index i = 0; i < outputs.size(); ++i) {
      const double variance = mishap(i) < teacher.outliers ? teacher.outlier_noise : problem.noise;
      outputs(i) += std::sqrt(variance) * noise(i);
    }
    return outputs;
  }
  RandomStream random(SeedOf(*this), kNoiseScales);
  const double dof = teacher.noise_dof;
  for (Eigen::Index i = 0; i < outputs.size(); ++i) {
    const double standard =
        teacher.noise_law == NoiseLaw::kLaplace
            ? std::copysign(std::log1p(-random.Uniform()), noise(i)) / std::sqrt(2)
            : noise(i) *
                  std::sqrt((teacher.has_variance() ? dof - 2 : dof) / random.ChiSquared(dof));
    outputs(i) += std::sqrt(problem.noise) * standard;
  }
  return outputs;
}

Eigen::VectorXd LabelDraws::LabelsOf(const Teacher& teacher, const Eigen::VectorXd& z) const {
  Eigen::VectorXd labels(z.size());
  for (Eigen::Index i = 0; i < labels.size(); ++i) {
    const double label = teacher.law.is_mixture() ? classes(i) : teacher.law.Draw(z(i), chance(i));
    labels(i) = mishap(i) < teacher.flip ? -label : label;
  }
  return labels;
}

Eigen::VectorXd LabelDraws::Labels(const Problem& problem,
                                   const Eigen::Ref<const Eigen::VectorXd>& outputs) const {
  return LabelsOf(problem.teacher, WithNoise(problem, outputs));
}

Targets LabelDraws::TargetsOf(const Problem& problem,
                              const Eigen::Ref<const Eigen::VectorXd>& outputs) const {
  const Eigen::VectorXd z = WithNoise(problem, outputs);
  Targets targets{LabelsOf(problem.teacher, z)};
  const Selection& selection = problem.selection;
  if (selection.none()) return targets;
  RandomStream random(SeedOf(*this), kKeeping);
  targets.weights.resize(z.size());
  for (Eigen::Index i = 0; i < z.size(); ++i) {
    const double y = targets.labels(i);
    targets.weights(i) = random.Uniform() < selection.Keep(y, z(i)) ? selection.Weight(y, z(i)) : 0;
  }
  return targets;
}

}  // namespace replicurve
