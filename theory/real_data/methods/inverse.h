#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "theory/real_data/basis.h"
#include "theory/real_data/response.h"

namespace replicurve {

// K among some of a pool's points, in its basis's unit: whole, or if its rank is lower as
// features diag(1 / precisions) features'.
struct CavityKernel {
  CavityKernel(const PoolBasis& basis, const DataSet& data, const Learner& learner,
               const std::vector<Eigen::Index>& points, int threads);

  // About how many floating-point operations PoolInverse takes to factor, and to couple a column.
  struct Cost {
    double factor;
    double couple;
  };
  [[nodiscard]] static Cost CostFor(const PoolBasis& basis, double points);

  [[nodiscard]] bool is_whole() const { return gram.size() > 0; }

  bool intercept;
  bool holds_squares;  // Whether the matrix of G_ij^2 is stored, or applied through Z.
  Eigen::MatrixXd labels;
  Eigen::MatrixXd gram;  // Its lower triangle.
  Eigen::MatrixXd features;
  Eigen::VectorXd precisions;  // That of the intercept is 0.
};

// G = (K + diag(ridges))^-1, on the vectors that an intercept leaves. Where K has a low rank it is
// diag(1 / ridges) - Z Z'.
class PoolInverse {
 public:
  explicit PoolInverse(const CavityKernel& kernel) : kernel_(kernel) {}

  // False if rounding leaves the matrix indefinite.
  [[nodiscard]] bool Factor(const Eigen::ArrayXd& ridges);

  [[nodiscard]] const Eigen::ArrayXd& diagonal() const { return diagonal_; }
  [[nodiscard]] const Eigen::MatrixXd& times_labels() const { return times_labels_; }

  // 1 / G_ii - ridge_i
  [[nodiscard]] const Eigen::ArrayXd& cavity_variances() const { return variances_; }

  // sum_(j != i) G_ij^2 x_j, for each column x.
  [[nodiscard]] Eigen::MatrixXd Couple(const Eigen::MatrixXd& columns) const;

  // Takes over the factors, and so ends their use here.
  [[nodiscard]] std::unique_ptr<PoolResponse> AsResponse(const Eigen::ArrayXd& ridges,
                                                         const Eigen::ArrayXd& scatters,
                                                         const Eigen::ArrayXd& noises) &&;

 private:
  [[nodiscard]] bool FactorWhole(const Eigen::ArrayXd& ridges);
  [[nodiscard]] bool FactorLowRank(const Eigen::ArrayXd& ridges);
  void SquareOffDiagonal();

  const CavityKernel& kernel_;
  Eigen::MatrixXd z_;
  Eigen::MatrixXd squares_;  // Below the diagonal. If K is whole, G stays above it.
  Eigen::ArrayXd diagonal_;
  Eigen::ArrayXd variances_;
  Eigen::MatrixXd times_labels_;
};

}  // namespace replicurve
