#pragma once

#include <optional>
#include <vector>

#include "replicurve/simulation.h"
#include "validation/data/feature_maps.h"
#include "validation/data/real_inputs.h"
#include "validation/train/explicit_students.h"

namespace replicurve {

// A trial with a real kernel or with random features: it draws points, pushes them through the
// architecture, trains on some and tests on the others.
class ArchitectureTrial {
 public:
  explicit ArchitectureTrial(const Experiment& experiment);

  [[nodiscard]] double Bytes() const;
  [[nodiscard]] Students Run(RandomStream& random, const StopPoint& stop_point) const;

 private:
  [[nodiscard]] Points DrawAllPoints(RandomStream& random) const;
  [[nodiscard]] Sample SampleOf(const Eigen::MatrixXd& inputs, const Eigen::VectorXd& outputs,
                                Eigen::Index first, const LabelDraws& draws) const;
  [[nodiscard]] Eigen::MatrixXd FeaturesOf(const Features& inputs, RandomStream& random,
                                           const StopPoint& stop_point) const;
  [[nodiscard]] std::vector<Trained> Train(Sample sample, const Eigen::MatrixXd& features,
                                           std::span<const Problem> problems, RandomStream& random,
                                           const StopPoint& stop_point) const;
  [[nodiscard]] std::vector<Trained> TrainKernel(const Points& points, const LabelDraws& draws,
                                                 RandomStream& random,
                                                 const StopPoint& stop_point) const;
  [[nodiscard]] Students RunEnsemble(const Features& inputs, const Eigen::VectorXd& outputs,
                                     const LabelDraws& draws, RandomStream& random,
                                     const StopPoint& stop_point) const;

  const Experiment& experiment_;
  std::vector<Problem> problems_;  // For classes, with their losses on margins.
  Eigen::Index size_;              // Of the largest training set.
  Eigen::Index test_size_;
  Eigen::Index members_;  // Of the largest ensemble, and at least 2; or 0.
  Eigen::Index known_;    // An ensemble needs a second training set.
  std::optional<GaussianFeatures> gaussian_;
};

}  // namespace replicurve
