#include "model/labels/noise.h"

namespace replicurve {

std::vector<NoiseComponent> LabelNoise(const Teacher& teacher, double noise) {
  if (const auto own = teacher.law.noise(); !own.empty()) {
    std::vector<NoiseComponent> components(own.begin(), own.end());
    for (NoiseComponent& component : components) component.variance += noise;
    return components;
  }
  std::vector<NoiseComponent> components = {{1 - teacher.outliers, noise},
                                            {teacher.outliers, teacher.outlier_noise}};
  std::erase_if(components, [](const NoiseComponent& component) { return component.share == 0; });
  return components;
}

double VarianceOf(const std::vector<NoiseComponent>& noise) {
  double total = 0;
  for (const auto& [share, variance] : noise) total += share * variance;
  return total;
}

}  // namespace replicurve
