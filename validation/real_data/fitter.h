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

// The task of one output. Among many classes, a loss on margins sets each against the rest.
[[nodiscard]] Problem ProblemOf(const DataSet& data, const Learner& learner);
[[nodiscard]] Targets TargetsOf(const DataSet& data, const Problem& problem,
                                std::span<const Eigen::Index> rows, Eigen::Index output);

// A student's outputs on a pool, as centre + scale (direction - centre) for each output.
//
// The scale is 1 unless a classifier is at one of its limits. It falls to 0 as the ridge grows. It
// is infinite if the training set lacks a class, or is separable with nothing but the loss, such as
// the logistic, to limit the weights. The direction is finite, and decides and ranks the points as
// the student does.
struct FittedOutputs {
  explicit FittedOutputs(Eigen::MatrixXd outputs);  // At the scale 1.

  [[nodiscard]] Eigen::MatrixXd At(std::span<const Eigen::Index> points) const;

  Eigen::MatrixXd direction;  // A row a point.
  Eigen::ArrayXd centres;
  Eigen::ArrayXd scales;
  Rows ruled_out;  // The classes that it holds impossible, since its training set had none of them.
};

class Fitter {
 public:
  Fitter(const DataSet& data, const Learner& learner)
      : data_(data), problem_(ProblemOf(data, learner)) {}
  virtual ~Fitter() = default;

  // Empty if training does not converge.
  [[nodiscard]] std::optional<FittedOutputs> Fit(const Rows& training, double ridge,
                                                 const StopPoint& stop_point) const;

  [[nodiscard]] virtual double Cost(double size) const = 0;  // In floating-point operations.
  [[nodiscard]] virtual double WorkBytes(double size) const = 0;
  [[nodiscard]] virtual double KernelScale() const = 0;  // The mean of K(x, x).

 protected:
  [[nodiscard]] const DataSet& data() const { return data_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Problem ProblemAt(double ridge) const {
    Problem problem = problem_;
    problem.ridge = ridge;
    return problem;
  }

 private:
  // Gives the direction, and an infinite scale to each output that grows without bound.
  [[nodiscard]] virtual std::optional<FittedOutputs> Minimise(
      const Rows& training, double ridge, const StopPoint& stop_point) const = 0;

  const DataSet& data_;
  Problem problem_;
};

// Each keeps references to the data and the learner.
[[nodiscard]] std::unique_ptr<Fitter> FitterOnFeatures(const DataSet& data, const Learner& learner);
[[nodiscard]] std::unique_ptr<Fitter> FitterOnKernel(const DataSet& data, const Learner& learner,
                                                     int threads);
[[nodiscard]] std::unique_ptr<Fitter> SoftmaxFitter(const DataSet& data, const Learner& learner,
                                                    int threads);

// Trains on these columns of whitened features, whose variances before were these.
[[nodiscard]] std::optional<FittedOutputs> FitFeatures(const DataSet& data, const Problem& problem,
                                                       const Eigen::MatrixXd& whitened,
                                                       const Eigen::VectorXd& variances,
                                                       const Rows& training,
                                                       const StopPoint& stop_point);

// Both triangles.
[[nodiscard]] Eigen::MatrixXd PoolGram(const DataSet& data, const Learner& learner, int threads);

// Features of every point, in whose span a student of the training points lies.
[[nodiscard]] Eigen::MatrixXd SpanFeatures(const Eigen::MatrixXd& gram, const Rows& training,
                                           const StopPoint& stop_point);

}  // namespace replicurve
