#pragma once

#include <Eigen/Core>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "replicurve/data_set.h"
#include "validation/data/sample.h"
#include "validation/train/trainer.h"

// Students other than ridge regression, on points of a real data set.
namespace replicurve {

using Rows = std::vector<Eigen::Index>;

// A margin of this size stands for an infinite one. A student has those if its training set lacks a
// class, or if it is separable and nothing but the loss, such as the logistic, limits the weights.
inline constexpr double kUnboundedMargin = 1e9;

class Fitter {
 public:
  virtual ~Fitter() = default;

  // The outputs on every point of the pool, a row each. Empty if training does not converge.
  [[nodiscard]] virtual std::optional<Eigen::MatrixXd> Fit(const Rows& training, double ridge,
                                                           const StopPoint& stop_point) const = 0;

  [[nodiscard]] virtual double Cost(double size) const = 0;  // In floating-point operations.
  [[nodiscard]] virtual double WorkBytes(double size) const = 0;
  [[nodiscard]] virtual double KernelScale() const = 0;  // The mean of K(x, x).
};

// Each keeps references to the data and the learner.
[[nodiscard]] std::unique_ptr<Fitter> FitterOnFeatures(const DataSet& data, const Learner& learner);
[[nodiscard]] std::unique_ptr<Fitter> FitterOnKernel(const DataSet& data, const Learner& learner,
                                                     int threads);
[[nodiscard]] std::unique_ptr<Fitter> SoftmaxFitter(const DataSet& data, const Learner& learner,
                                                    int threads);

// The task of one output. Among many classes, a loss on margins sets each against the rest.
[[nodiscard]] Problem ProblemOf(const DataSet& data, const Learner& learner);
[[nodiscard]] Targets TargetsOf(const DataSet& data, const Problem& problem,
                                std::span<const Eigen::Index> rows, Eigen::Index output);

// Trains on these columns of whitened features, whose variances before were these.
[[nodiscard]] std::optional<Eigen::MatrixXd> FitFeatures(
    const DataSet& data, const Problem& problem, const Eigen::MatrixXd& whitened,
    const Eigen::VectorXd& variances, const Rows& training, const StopPoint& stop_point);

// Both triangles.
[[nodiscard]] Eigen::MatrixXd PoolGram(const DataSet& data, const Learner& learner, int threads);

// Features of every point, in whose span a student of the training points lies.
[[nodiscard]] Eigen::MatrixXd SpanFeatures(const Eigen::MatrixXd& gram, const Rows& training);

}  // namespace replicurve
