// The levels of features x with the covariance C = sum_k eta_k v_k v_k', and of a teacher y:
//
//   p_k = eta_k (v_k . w)^2   if y = w . x,      p_k = (v_k . E x y)^2 / eta_k   in general.
//
// What is left of the variance of y cannot be learned. This reduces the Gaussian covariate model
// of Loureiro and others to a spectrum.

#include "replicurve/covariance.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "linalg/lapack.h"
#include "model/features/spectrum_contents.h"
#include "replicurve/shift.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Relative errors up to this are rounding: matrices are often stored in single precision.
constexpr double kFileRounding = 1e-6;

// Variances further apart than this would cost the small eigenvalues their tenth digit.
constexpr double kGradedSpread = 1e5;

void CheckFinite(const Eigen::Ref<const MatrixXd>& matrix, std::string_view name) {
  Index row = 0;
  Index column = 0;
  if (!matrix.array().isFinite().cast<int>().minCoeff(&row, &column)) {
    Refuse("{} has {} in row {}, column {}", name, matrix(row, column), row + 1, column + 1);
  }
}

void CheckSymmetric(const MatrixXd& matrix, std::string_view name) {
  if (matrix.rows() != matrix.cols() || matrix.size() == 0) {
    Refuse("{} must be square, not {} x {}", name, matrix.rows(), matrix.cols());
  }
  CheckFinite(matrix, name);
  const VectorXd deviation = matrix.diagonal().cwiseAbs().cwiseSqrt();
  const double largest = Square(deviation.maxCoeff());
  for (Index j = 0; j < matrix.cols(); ++j) {
    if (matrix(j, j) < -kFileRounding * largest) {
      Refuse("{} is indefinite: the variance in row {} is {}", name, j + 1, matrix(j, j));
    }
    for (Index i = j + 1; i < matrix.rows(); ++i) {
      const double size = std::max(deviation(i) * deviation(j), std::abs(matrix(i, j)));
      if (std::abs(matrix(i, j) - matrix(j, i)) > 10 * kFileRounding * size) {
        Refuse("{0} is not symmetric: row {1}, column {2} has {3}, but row {2}, column {1} has {4}",
               name, i + 1, j + 1, matrix(i, j), matrix(j, i));
      }
    }
  }
}

void CheckWeights(const VectorXd& weights, const MatrixXd& covariance, std::string_view name) {
  if (weights.size() != covariance.rows()) {
    Refuse("there are {} teacher weights, but {} is {} x {}", weights.size(), name,
           covariance.rows(), covariance.cols());
  }
  CheckFinite(weights, "the teacher's weight vector");
}

// Subtracting the mean from a constant feature leaves a variance of about epsilon squared, and no
// correlation with features that do correlate with each other. Such a variance is zero.
Eigen::ArrayXd VariancesOf(const MatrixXd& covariance) {
  constexpr double kLeftByRounding = 1e-24;
  const Eigen::ArrayXd variances = covariance.diagonal();
  Eigen::ArrayXd cleaned = variances;
  for (Index j = 0; j < variances.size(); ++j) {
    if (variances(j) > kLeftByRounding * variances.maxCoeff()) continue;
    const auto correlated =
        covariance.col(j).array().abs() > kFileRounding * (variances * variances(j)).abs().sqrt();
    if (correlated.count() == 1 && !covariance.isDiagonal(0)) cleaned(j) = 0;
  }
  return cleaned;
}

// The covariance as S C S, where the diagonal S takes out very unequal scales. Rounding is
// relative to each entry, so it is in C that an eigenvalue can be told from zero.
struct Equilibrated {
  explicit Equilibrated(const MatrixXd& covariance) : scales(VectorXd::Ones(covariance.rows())) {
    const double largest = covariance.diagonal().maxCoeff();
    const Eigen::ArrayXd variances = VariancesOf(covariance);
    single_precision =
        (covariance.cast<float>().cast<double>().array() == covariance.array()).all();
    graded = ((variances > 0) && (kGradedSpread * variances < largest)).any();
    if (graded) scales = (variances > 0).select(variances, largest).sqrt();
    const auto inverse = scales.cwiseInverse().asDiagonal();
    matrix = inverse * (0.5 * covariance + 0.5 * covariance.transpose()) * inverse;
  }

  VectorXd scales;
  bool graded = false;
  bool single_precision = false;
  MatrixXd matrix;
};

// How many of these increasing eigenvalues are above the rounding error. A negative one shows the
// size of that error, which scatters the other zeros about as far to both sides.
Index NumericalRank(const VectorXd& eigenvalues, const Equilibrated& scaled,
                    std::string_view name) {
  const double lowest = eigenvalues(0);
  const double largest = eigenvalues(eigenvalues.size() - 1);
  if (lowest < -kFileRounding * std::abs(largest)) {
    Refuse("{} is indefinite: {} eigenvalues run from {:.6g} to {:.6g}", name,
           scaled.graded ? "scaled to unit variances, its" : "its", lowest, largest);
  }
  const double solver_error = 4 * std::sqrt(eigenvalues.size()) * kEpsilon * largest;
  const double storage_error = scaled.single_precision
                                   ? 4 * std::numeric_limits<float>::epsilon() *
                                         eigenvalues.norm() / std::sqrt(eigenvalues.size())
                                   : 0;
  return (eigenvalues.array() > std::max({solver_error, storage_error, -2 * lowest})).count();
}

// The features as x = S V diag(sqrt(values)) z, where z has the covariance I and the length of the
// rank.
class Whitening {
 public:
  explicit Whitening(const MatrixXd& covariance) {
    RequireMemory(6.0 * sizeof(double) * static_cast<double>(covariance.size()),
                  "diagonalising the covariance");
    Equilibrated scaled(covariance);
    const Decomposition eigen = SymmetricEigen(std::move(scaled.matrix));
    const Index rank = NumericalRank(eigen.values, scaled, "the covariance");
    if (rank == 0) Refuse("the covariance is zero");

    scales_ = std::move(scaled.scales);
    values_ = eigen.values.tail(rank);
    vectors_ = eigen.vectors.rightCols(rank);
    null_vectors_ = eigen.vectors.leftCols(eigen.vectors.cols() - rank);
    eigenvalues_ = values_;
    if (scaled.graded) {
      Decomposition svd =
          GradedSvd(scales_.asDiagonal() * vectors_ * values_.cwiseSqrt().asDiagonal());
      eigenvalues_ = svd.values.cwiseAbs2();
      rotation_ = std::move(svd.vectors);
    }
  }

  // E z y, for y = weights . x.
  [[nodiscard]] VectorXd FromWeights(const VectorXd& weights) const {
    return values_.cwiseSqrt().cwiseProduct(vectors_.transpose() * scales_.cwiseProduct(weights));
  }

  // E z y, given E x y and the variance of y.
  [[nodiscard]] VectorXd FromCorrelation(const VectorXd& correlation, double variance) const {
    const VectorXd scaled = correlation.cwiseQuotient(scales_);
    const VectorXd along = vectors_.transpose() * scaled;
    if ((scaled - vectors_ * along).squaredNorm() > kFileRounding * values_.maxCoeff() * variance) {
      Refuse("the cross-covariance correlates the teacher with a direction of zero variance");
    }
    return along.cwiseQuotient(values_.cwiseSqrt());
  }

  // Rotates each row from the coordinates z to the covariance's eigenvectors.
  [[nodiscard]] MatrixXd AlongModes(const MatrixXd& rows) const {
    return rotation_.size() > 0 ? rows * rotation_ : rows;
  }

  // Column k is the weight vector whose output is mode k, with variance 1, and which has no part
  // where the features do not vary. Dividing the modes by their eigenvalues would cancel.
  [[nodiscard]] MatrixXd UnitWeights() const {
    const auto inverse_scales = scales_.cwiseInverse().eval();
    MatrixXd weights = AlongModes(inverse_scales.asDiagonal() * vectors_ *
                                  values_.cwiseSqrt().cwiseInverse().asDiagonal());
    const Index nullity = null_vectors_.cols();
    if (nullity == 0) return weights;
    const MatrixXd null_basis = QrFactorisation(inverse_scales.asDiagonal() * null_vectors_)
                                    .TimesQ(MatrixXd::Identity(nullity, nullity));
    return weights - null_basis * (null_basis.transpose() * weights);
  }

  [[nodiscard]] std::vector<Level> Levels(const VectorXd& teacher) const {
    const VectorXd along = AlongModes(teacher.transpose()).transpose();
    std::vector<Level> levels(along.size());
    for (Index k = 0; k < along.size(); ++k) levels[k] = {eigenvalues_(k), Square(along(k))};
    return levels;
  }

  [[nodiscard]] Spectrum ToSpectrum(const VectorXd& teacher, double unlearnable) const {
    std::vector<Level> levels = Levels(teacher);
    const auto zeros = static_cast<double>(scales_.size() - values_.size());
    if (zeros > 0 || unlearnable > 0) levels.push_back({0, unlearnable, std::max(zeros, 1.0)});
    std::vector<std::string> notes;
    if (zeros > 0)
      notes.push_back(fmt::format(
          "{} eigenvalue(s) of the covariance are within its rounding, and taken as zero", zeros));
    return Spectrum(std::move(levels), std::move(notes));
  }

 private:
  VectorXd eigenvalues_;  // Of the covariance itself, where values_ are those of the scaled matrix.
  MatrixXd rotation_;     // Empty if z is along the eigenvectors already.

  VectorXd scales_;
  VectorXd values_;
  MatrixXd vectors_;
  MatrixXd null_vectors_;
};

void CheckDefinite(const MatrixXd& matrix, std::string_view name) {
  Equilibrated scaled(matrix);
  NumericalRank(SymmetricEigenvalues(std::move(scaled.matrix)), scaled, name);
}

}  // namespace

CovariateShift::CovariateShift(const MatrixXd& covariance, const VectorXd& teacher_weights,
                               const MatrixXd& test_covariance) {
  CheckSymmetric(covariance, "the covariance");
  CheckSymmetric(test_covariance, "the test covariance");
  CheckWeights(teacher_weights, covariance, "the covariance");
  CheckWeights(teacher_weights, test_covariance, "the test covariance");
  CheckDefinite(test_covariance, "the test covariance");
  const Whitening whitening(covariance);
  const VectorXd teacher = whitening.FromWeights(teacher_weights);
  const VectorXd along = whitening.AlongModes(teacher.transpose()).transpose();
  const std::vector<Level> levels = whitening.Levels(teacher);
  training_ = whitening.ToSpectrum(teacher, 0);

  const MatrixXd unit_weights = whitening.UnitWeights();
  // This part of the teacher lies where the training inputs do not vary.
  const VectorXd unseen = teacher_weights - unit_weights * along;
  MatrixXd basis(unit_weights.rows(), unit_weights.cols());
  for (const std::size_t k : OrderOf(levels)) {
    basis.col(std::ssize(levels_)) = std::copysign(1.0, along(k)) * unit_weights.col(k);
    levels_.push_back(levels[k]);
  }
  form_ = basis.transpose() * test_covariance * basis;
  ratios_ = form_.diagonal().cwiseMax(0);
  const VectorXd unseen_output = basis.rows() > basis.cols() ? VectorXd(test_covariance * unseen)
                                                             : VectorXd::Zero(unseen.size());
  linear_ = basis.transpose() * unseen_output;
  constant_ = unseen.dot(unseen_output);
  Compress();
}

Spectrum SpectrumOfCovariance(const MatrixXd& covariance, const VectorXd& teacher_weights) {
  CheckSymmetric(covariance, "the covariance");
  CheckWeights(teacher_weights, covariance, "the covariance");
  const Whitening whitening(covariance);
  return whitening.ToSpectrum(whitening.FromWeights(teacher_weights), 0);
}

Spectrum SpectrumOfCovariance(const MatrixXd& covariance, const VectorXd& teacher_weights,
                              const MatrixXd& teacher_covariance,
                              const MatrixXd& cross_covariance) {
  constexpr std::string_view kTeacher = "the teacher's covariance";
  CheckSymmetric(covariance, "the covariance");
  CheckSymmetric(teacher_covariance, kTeacher);
  CheckWeights(teacher_weights, teacher_covariance, kTeacher);
  if (cross_covariance.rows() != covariance.rows() ||
      cross_covariance.cols() != teacher_covariance.rows()) {
    Refuse("the cross-covariance must be {} x {} (student by teacher features), not {} x {}",
           covariance.rows(), teacher_covariance.rows(), cross_covariance.rows(),
           cross_covariance.cols());
  }
  CheckFinite(cross_covariance, "the cross-covariance");
  CheckDefinite(teacher_covariance, kTeacher);

  const Whitening whitening(covariance);
  const double variance = std::max(teacher_weights.dot(teacher_covariance * teacher_weights), 0.0);
  const VectorXd teacher = whitening.FromCorrelation(cross_covariance * teacher_weights, variance);
  const double unexplained = variance - teacher.squaredNorm();
  if (unexplained < -10 * kFileRounding * variance) {
    Refuse(
        "the three matrices are not blocks of one covariance: the student's features would "
        "explain {:.6g} of a teacher whose variance is {:.6g}",
        teacher.squaredNorm(), variance);
  }
  const bool exact = unexplained < 1e3 * kEpsilon * variance;
  return whitening.ToSpectrum(teacher, exact ? 0 : unexplained);
}

}  // namespace replicurve
