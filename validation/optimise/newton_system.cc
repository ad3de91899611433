#include "validation/optimise/newton_system.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/lanes.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Points flatter than this share of the mean curvature only slow the solve. Newton's method needs
// an exact gradient, but not an exact matrix.
constexpr double kNegligibleCurvature = 1e-2;

// Of each diagonal entry: makes a singular matrix definite, and hardly changes another.
constexpr double kDamping = 1e-12;

// Flops cost this many times more in a product with a vector than in a factorisation.
constexpr double kVectorPenalty = 3;

constexpr std::size_t kPointsPerPass = 4;

// Adds x c (x . v) for each of a few points, while they are in the cache. Four independent sums
// keep the multipliers busy.
REPLICURVE_VECTORISED void AddProjections(const std::array<const double*, kPointsPerPass>& points,
                                          const std::array<double, kPointsPerPass>& curvatures,
                                          Index size, const double* v, double* sum) {
  const Index whole = size - size % Index{kLanes};
  struct Sum {
    Lanes lanes;
  };
  std::array<Sum, kPointsPerPass> partial{};
  for (Index k = 0; k < whole; k += kLanes) {
    for (std::size_t j = 0; j < kPointsPerPass; ++j)
      partial[j].lanes += LanesAt(points[j] + k).lanes * LanesAt(v + k).lanes;
  }
  std::array<double, kPointsPerPass> weights{};
  for (std::size_t j = 0; j < kPointsPerPass; ++j) {
    weights[j] = curvatures[j] * std::inner_product(v + whole, v + size, points[j] + whole,
                                                    Total(partial[j].lanes));
  }
#pragma omp simd
  for (Index k = 0; k < size; ++k) {
    sum[k] += weights[0] * points[0][k] + weights[1] * points[1][k] + weights[2] * points[2][k] +
              weights[3] * points[3][k];
  }
}

VectorXd SolveDefinite(MatrixXd matrix, VectorXd right_side) {
  if (!FactorCholesky(matrix)) return VectorXd::Constant(right_side.size(), std::nan(""));
  SolveCholesky(matrix, right_side);
  return right_side;
}

}  // namespace

VectorXd NewtonSystem::Solve(const VectorXd& curvatures, const VectorXd& diagonal,
                             const VectorXd& right_side, double tolerance) {
  curved_.clear();
  curvatures_ = curvatures;
  full_diagonal_ = diagonal;
  const double least = kNegligibleCurvature * curvatures.mean();
  for (Index i = 0; i < curvatures.size(); ++i) {
    if (!(curvatures(i) > least)) continue;
    curved_.push_back(i);
    full_diagonal_ += curvatures(i) * inputs_.col(i).cwiseAbs2();
  }
  // A flat direction borrows a curvature, but not that of a huge ridge, which would freeze it.
  const double largest = full_diagonal_.maxCoeff();
  const double flat = largest > 0 ? std::min(largest, static_cast<double>(inputs_.cols())) : 1;
  full_diagonal_ = (full_diagonal_.array() > 0).select(full_diagonal_, flat);
  diagonal_ = diagonal + kDamping * full_diagonal_;

  const auto d = static_cast<double>(inputs_.rows());
  const auto a = static_cast<double>(curved_.size());
  const double side = std::min(a, d);
  const double direct_flops = side * side * (std::max(a, d) + side / 3);
  const auto budget = static_cast<int>(direct_flops / (kVectorPenalty * 4 * a * d + 1));
  if (!iteration_failed_ && budget >= 10) {
    if (std::optional<VectorXd> step = Iterate(right_side, tolerance, 2 * budget)) return *step;
    iteration_failed_ = true;
  }
  return Factorise(right_side, a < d);
}

std::optional<VectorXd> NewtonSystem::Iterate(const VectorXd& right_side, double tolerance,
                                              int most_steps) const {
  VectorXd step = VectorXd::Zero(right_side.size());
  VectorXd residual = right_side;
  VectorXd direction = residual.cwiseQuotient(full_diagonal_);
  double size = residual.dot(direction);
  const double goal = tolerance * tolerance * size;
  for (int i = 0; i < most_steps && size > goal; ++i) {
    VectorXd image = diagonal_.cwiseProduct(direction);
    for (std::size_t first = 0; first < curved_.size(); first += kPointsPerPass) {
      std::array<const double*, kPointsPerPass> points{};
      std::array<double, kPointsPerPass> curvatures{};
      points.fill(inputs_.data());  // Spare places have no curvature.
      for (std::size_t j = 0; j < kPointsPerPass && first + j < curved_.size(); ++j) {
        points[j] = inputs_.col(curved_[first + j]).data();
        curvatures[j] = curvatures_(curved_[first + j]);
      }
      AddProjections(points, curvatures, inputs_.rows(), direction.data(), image.data());
    }
    const double length = size / direction.dot(image);
    step += length * direction;
    residual -= length * image;
    const VectorXd preconditioned = residual.cwiseQuotient(full_diagonal_);
    const double next_size = residual.dot(preconditioned);
    direction = preconditioned + next_size / size * direction;
    size = next_size;
  }
  return size <= goal ? std::optional(step) : std::nullopt;
}

// With B = diagonal^(-1/2) X curvatures^(1/2) the matrix is I + B B', whose inverse is also
// I - B (I + B'B)^-1 B'.
VectorXd NewtonSystem::Factorise(const VectorXd& right_side, bool by_points) const {
  const VectorXd scales = diagonal_.cwiseSqrt().cwiseInverse();
  const VectorXd scaled_side = scales.cwiseProduct(right_side);
  if (curved_.empty()) return scales.cwiseProduct(scaled_side);
  const auto gather = [&](std::size_t first, std::size_t count) {
    MatrixXd columns(inputs_.rows(), count);
    for (Index j = 0; j < columns.cols(); ++j) {
      const Index point = curved_[first + j];
      columns.col(j) = std::sqrt(curvatures_(point)) * scales.cwiseProduct(inputs_.col(point));
    }
    return columns;
  };
  const Index size = by_points ? std::ssize(curved_) : inputs_.rows();
  MatrixXd matrix = MatrixXd::Identity(size, size);
  if (by_points) {
    const MatrixXd b = gather(0, curved_.size());
    AddInnerProducts(matrix, b);
    return scales.cwiseProduct(scaled_side -
                               b * SolveDefinite(std::move(matrix), b.transpose() * scaled_side));
  }
  constexpr std::size_t kBlock = 512;
  for (std::size_t first = 0; first < curved_.size(); first += kBlock) {
    AddOuterProducts(matrix, gather(first, std::min(kBlock, curved_.size() - first)));
  }
  return scales.cwiseProduct(SolveDefinite(std::move(matrix), scaled_side));
}

}  // namespace replicurve
