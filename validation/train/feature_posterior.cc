#include "validation/train/feature_posterior.h"

#include <algorithm>
#include <cmath>

#include "linalg/lapack.h"
#include "model/kernels/activation.h"
#include "validation/data/feature_maps.h"
#include "validation/train/message_passing.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// White coordinates of the points, on which the teacher's weights are independent.
struct WhitePoints {
  MatrixXd coordinates;
  VectorXd deviations;  // Of those weights.
};

// With x the whitened inputs, the features are A x and noise of variance nu. Let A = U S V'. Then
//
//   a = (S^2 + nu)^(-1/2) U' features
//
// is white, and the mean of x given a is V S (S^2 + nu)^(-1/2) a. That gives the teacher's weights
// on a, and a last rotation makes their covariance diagonal.
WhitePoints DrawAndWhiten(const Experiment& experiment, const GaussianFeatures& inputs,
                          const MatrixXd& points, RandomStream& random) {
  const RandomFeatures& architecture = *experiment.features;
  const VectorXd scales = inputs.eigenvalues().cwiseSqrt();
  // Infinitely many features have no noise left along A, and so give x itself.
  if (std::isinf(architecture.width))
    return {scales.cwiseInverse().asDiagonal() * points, inputs.teacher()};

  const ActivationMoments moments = MomentsOf(architecture.activation, experiment.spectrum.trace());
  const MatrixXd weights =
      random.NormalMatrix(static_cast<Index>(architecture.width), inputs.dimension());
  MatrixXd features = weights * points;
  Activate(architecture, moments, experiment.twin, features, random);

  const Svd map =
      ThinSvd(moments.slope / std::sqrt(architecture.width) * weights * scales.asDiagonal());
  const VectorXd whitening =
      (map.values.array().square() + moments.rest / architecture.width).rsqrt();
  const Svd prior = ThinSvd(map.values.cwiseProduct(whitening).asDiagonal() * map.right_transposed *
                            inputs.teacher().asDiagonal());
  const MatrixXd basis = map.left * whitening.asDiagonal() * prior.left;
  return {basis.transpose() * features, prior.values};
}

}  // namespace

Students TrainBayesOnFeatures(const Experiment& experiment, const GaussianFeatures& inputs,
                              const Points& points, const LabelDraws& draws,
                              const LabelDraws& test_draws, RandomStream& random,
                              const StopPoint& stop_point) {
  const WhitePoints white = DrawAndWhiten(experiment, inputs, points.inputs, random);
  const double unlearnable =
      inputs.unlearnable() +
      std::max(inputs.teacher().squaredNorm() - white.deviations.squaredNorm(), 0.0);
  const Index test_size = test_draws.noise.size();
  const VectorXd truth = points.outputs.tail(test_size);
  Students students;
  for (const Problem& problem : experiment.problems) {
    const auto size = static_cast<Index>(problem.samples);
    const std::optional<VectorXd> mean = PosteriorMean(
        problem,
        {white.coordinates.leftCols(size), draws.Labels(problem, points.outputs.head(size)),
         white.deviations, unlearnable},
        random, stop_point);
    Outcome& outcome = students.outcomes.emplace_back();
    if (!mean) continue;
    VectorXd outputs = white.coordinates.rightCols(test_size).transpose() * *mean;
    if (HidesSign(problem.teacher) && outputs.dot(truth) < 0) outputs = -outputs;
    Quantities<double> measured;
    MeasureOnTestSet(problem, outputs, truth, test_draws, measured);
    measured.mmse = (outputs - truth).squaredNorm() / static_cast<double>(test_size);
    outcome = OfBayesStudent(problem.teacher, measured);
  }
  return students;
}

}  // namespace replicurve
