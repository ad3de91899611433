#include "validation/data/sample.h"

#include <cmath>

namespace replicurve {

LabelDraws::LabelDraws(Eigen::Index count, double balance, RandomStream& random)
    : noise(count), chance(count), mishap(count), classes(count) {
  for (Eigen::Index i = 0; i < count; ++i) {
    noise(i) = random.Normal();
    chance(i) = random.Uniform();
    mishap(i) = random.Uniform();
    classes(i) = chance(i) < balance ? 1 : -1;
  }
}

Eigen::VectorXd LabelDraws::Labels(const Problem& problem,
                                   const Eigen::Ref<const Eigen::VectorXd>& outputs) const {
  const Teacher& teacher = problem.teacher;
  const auto label = [&](Eigen::Index i) -> double {
    const double variance = mishap(i) < teacher.outliers ? teacher.outlier_noise : problem.noise;
    const double z = outputs(i) + std::sqrt(variance) * noise(i);
    return teacher.law.is_mixture() ? classes(i) : teacher.law.Draw(z, chance(i));
  };
  Eigen::VectorXd labels(outputs.size());
  for (Eigen::Index i = 0; i < labels.size(); ++i)
    labels(i) = mishap(i) < teacher.flip ? -label(i) : label(i);
  return labels;
}

}  // namespace replicurve
