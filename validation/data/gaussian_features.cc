#include "validation/data/gaussian_features.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace replicurve {

using Eigen::Index;

double GaussianFeatures::Dimension(std::span<const Level> levels, double samples, Basis basis) {
  double dimension = 0;
  for (const Level& level : levels) {
    if (level.eigenvalue == 0) continue;
    dimension +=
        basis == Basis::kTurned ? std::min(level.multiplicity, samples + 1) : level.multiplicity;
  }
  return dimension;
}

GaussianFeatures::GaussianFeatures(std::vector<Level> levels, Index samples, Teacher teacher,
                                   Basis basis)
    : levels_(std::move(levels)),
      samples_(samples),
      law_(std::move(teacher)),
      eigenvalues_(static_cast<Index>(Dimension(levels_, static_cast<double>(samples), basis))),
      teacher_(Eigen::VectorXd::Zero(eigenvalues_.size())) {
  Index first = 0;
  for (const Level& level : levels_) {
    const double width = Dimension({&level, 1}, static_cast<double>(samples), basis);
    const Span span = spans_.emplace_back(Span{first, static_cast<Index>(width)});
    if (width == 0) {
      unlearnable_ += level.power;
      continue;
    }
    if (width < level.multiplicity) {
      wide_levels_.push_back({first + 1, level.multiplicity - 1});

      untouched_trace_ += (level.multiplicity - width) * level.eigenvalue;
    }
    eigenvalues_.segment(first, span.width).setConstant(level.eigenvalue);
    const Index carriers = basis == Basis::kTurned ? 1 : span.width;
    teacher_.segment(first, carriers)
        .setConstant(std::sqrt(level.power / static_cast<double>(carriers)));
    first += span.width;
  }
}

std::vector<Index> GaussianFeatures::widths() const {
  std::vector<Index> widths(spans_.size());
  std::ranges::transform(spans_, widths.begin(), &Span::width);
  return widths;
}

Eigen::VectorXd GaussianFeatures::DrawTeacher(RandomStream& random) const {
  if (law_.prior == Prior::kNone) return teacher_;
  Eigen::VectorXd weights = teacher_ / std::sqrt(law_.density);
  for (double& weight : weights) {
    const double normal = random.Normal();
    weight *= law_.prior == Prior::kGaussian ? normal : std::copysign(1.0, normal);
    if (random.Uniform() >= law_.density) weight = 0;
  }
  return weights;
}

Sample GaussianFeatures::Draw(RandomStream& random) const {
  Sample sample{DrawTeacher(random), Eigen::MatrixXd(dimension(), samples_),
                Eigen::VectorXd(samples_), Eigen::VectorXd(samples_),
                LabelDraws(samples_, law_.balance, random)};
  for (Index i = 0; i < samples_; ++i) {
    auto input = sample.inputs.col(i);
    const auto fill_normal = [&](Index from, Index to) {
      random.FillNormal({input.data() + from, input.data() + to});
    };
    Index filled = 0;
    for (const auto& [first, directions] : wide_levels_) {
      fill_normal(filled, first + i);
      input(first + i) = std::sqrt(random.ChiSquared(directions - static_cast<double>(i)));
      input.segment(first + i + 1, samples_ - i - 1).setZero();
      filled = first + samples_;
    }
    fill_normal(filled, dimension());
    if (law_.law.is_mixture()) input += sample.draws.classes(i) * sample.teacher;
    sample.learnable(i) = sample.teacher.dot(input);
    sample.unlearnable(i) = std::sqrt(unlearnable_) * random.Normal();
  }
  return sample;
}

}  // namespace replicurve
