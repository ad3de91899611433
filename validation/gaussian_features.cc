#include "validation/gaussian_features.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace replicurve {
namespace {

using Eigen::Index;

double Width(const Level& level, double samples) {
  return level.eigenvalue > 0 ? std::min(level.multiplicity, samples + 1) : 0;
}

}  // namespace

double GaussianFeatures::Dimension(std::span<const Level> levels, double samples) {
  double dimension = 0;
  for (const Level& level : levels) dimension += Width(level, samples);
  return dimension;
}

GaussianFeatures::GaussianFeatures(std::vector<Level> levels, Index samples)
    : levels_(std::move(levels)),
      samples_(samples),
      eigenvalues_(static_cast<Index>(Dimension(levels_, static_cast<double>(samples)))),
      teacher_(Eigen::VectorXd::Zero(eigenvalues_.size())) {
  Index first = 0;
  for (const Level& level : levels_) {
    const double width = Width(level, static_cast<double>(samples));
    spans_.push_back({first, static_cast<Index>(width)});
    if (width == 0) {
      unlearnable_ += level.power;
      continue;
    }
    if (width < level.multiplicity) wide_levels_.push_back({first + 1, level.multiplicity - 1});
    eigenvalues_.segment(first, spans_.back().width).setConstant(level.eigenvalue);
    teacher_(first) = std::sqrt(level.power);
    first += spans_.back().width;
  }
}

Sample GaussianFeatures::Draw(RandomStream& random) const {
  Sample sample{Eigen::MatrixXd(dimension(), samples_), Eigen::VectorXd(samples_),
                Eigen::VectorXd(samples_), Eigen::VectorXd(samples_)};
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
    sample.learnable(i) = teacher_.dot(input);
    sample.unlearnable(i) = std::sqrt(unlearnable_) * random.Normal();
    sample.noise(i) = random.Normal();
  }
  return sample;
}

}  // namespace replicurve
