#pragma once

#include <Eigen/Core>

#include "replicurve/problem.h"
#include "validation/data/random_stream.h"
#include "validation/data/sample_weights.h"

namespace replicurve {

// What a student is to fit.
struct Targets {
  Eigen::VectorXd labels;
  Eigen::VectorXd weights;  // 0 for a sample that is not kept. Empty if all are 1.

  [[nodiscard]] Eigen::Index size() const { return labels.size(); }
  [[nodiscard]] double weight(Eigen::Index i) const { return WeightAt(weights, i); }
  [[nodiscard]] bool keeps(Eigen::Index i) const { return weight(i) > 0; }
  [[nodiscard]] Eigen::Index kept() const { return size() - (weights.array() == 0).count(); }
};

// All the chance in some points' labels, so that any teacher can label the same points.
struct LabelDraws {
  LabelDraws() = default;
  LabelDraws(Eigen::Index count, double balance, RandomStream& random);

  // The labels of the first points, whose teacher outputs these are.
  [[nodiscard]] Eigen::VectorXd Labels(const Problem& problem,
                                       const Eigen::Ref<const Eigen::VectorXd>& outputs) const;

  // The same, with the weights that the problem's selection gives them.
  [[nodiscard]] Targets TargetsOf(const Problem& problem,
                                  const Eigen::Ref<const Eigen::VectorXd>& outputs) const;

  Eigen::VectorXd noise;    // Standard normal.
  Eigen::VectorXd chance;   // Uniform, for a law that draws its label.
  Eigen::VectorXd mishap;   // Uniform, for a flip or an outlier.
  Eigen::VectorXd classes;  // Of a mixture.

 private:
  [[nodiscard]] Eigen::VectorXd WithNoise(const Problem& problem, Eigen::VectorXd outputs) const;
  [[nodiscard]] Eigen::VectorXd LabelsOf(const Teacher& teacher, const Eigen::VectorXd& z) const;
};

// Inputs in whitened coordinates z = x / sqrt(eigenvalue), a column a point.
struct Sample {
  Eigen::VectorXd teacher;  // Whitened; for a mixture, the class mean.
  Eigen::MatrixXd inputs;
  Eigen::VectorXd learnable;  // The teacher's output is the sum of these two.
  Eigen::VectorXd unlearnable;
  LabelDraws draws;

  [[nodiscard]] Eigen::VectorXd Labels(const Problem& problem) const {
    const auto size = static_cast<Eigen::Index>(problem.samples);
    return draws.Labels(problem, learnable.head(size) + unlearnable.head(size));
  }
  [[nodiscard]] Targets TargetsOf(const Problem& problem) const {
    const auto size = static_cast<Eigen::Index>(problem.samples);
    return draws.TargetsOf(problem, learnable.head(size) + unlearnable.head(size));
  }
};

}  // namespace replicurve
