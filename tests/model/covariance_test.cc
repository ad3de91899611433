#include "replicurve/covariance.h"

#include <Eigen/Cholesky>

#include "base/numbers.h"
#include "replicurve/estimate.h"
#include "tests/testing.h"
#include "theory/ridge/square_loss.h"
#include "validation/data/random_stream.h"

namespace replicurve::testing {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd Normal(RandomStream& random, Eigen::Index rows, Eigen::Index columns) {
  MatrixXd matrix(rows, columns);
  random.FillNormal({matrix.data(), static_cast<std::size_t>(matrix.size())});
  return matrix;
}

TEST_CASE("Each eigenvalue is paired with its own power") {
  // Eigenvectors (1, 1) and (1, -1), with eigenvalues 3 and 1.
  const auto levels = SpectrumOfCovariance(MatrixXd{{2, 1}, {1, 2}}, VectorXd{{3, 1}}).Levels(2);
  CHECK_THAT(levels[0].eigenvalue, WithinRel(3, 1e-14));
  CHECK_THAT(levels[0].power, WithinRel(24, 1e-14));
  CHECK_THAT(levels[1].power, WithinRel(2, 1e-14));
}

TEST_CASE("A teacher on other features matches students trained in the original coordinates") {
  RandomStream random(1, 0);
  const MatrixXd student = Normal(random, 60, 90) / 70;  // x = student z and u = teacher z.
  const MatrixXd teacher = Normal(random, 20, 90) / 40;
  const VectorXd weights = Normal(random, 20, 1);
  const VectorXd target = teacher.transpose() * weights;
  const Problem problem{100, 0.2, 0};
  Estimate measured;
  for (int trial = 0; trial < 200; ++trial) {
    const MatrixXd z = Normal(random, 90, 100);
    const MatrixXd x = student * z;
    const MatrixXd normal = x * x.transpose() + problem.ridge * MatrixXd::Identity(60, 60);
    const VectorXd w = normal.llt().solve(x * (z.transpose() * target));
    measured.Add((student.transpose() * w - target).squaredNorm());
  }
  const Spectrum spectrum =
      SpectrumOfCovariance(student * student.transpose(), weights, teacher * teacher.transpose(),
                           student * teacher.transpose());
  CHECK_THAT(spectrum.signal(), WithinRel(target.squaredNorm(), 1e-12));
  CHECK_THAT(SolveSquareLoss(spectrum, problem).test_mse,
             WithinAbs(measured.mean(), 4 * measured.standard_error()));
}

TEST_CASE("A singular covariance has its true rank, in single precision too") {
  RandomStream random(2, 0);
  const MatrixXd factor = Normal(random, 40, 12);
  const MatrixXd covariance = factor * factor.transpose();
  const VectorXd weights = Normal(random, 40, 1);
  CHECK(SpectrumOfCovariance(covariance, weights).rank() == 12);
  CHECK(SpectrumOfCovariance(covariance.cast<float>().cast<double>(), weights).rank() == 12);
  CHECK(SpectrumOfCovariance(covariance, weights, covariance, covariance).unlearnable() == 0);
}

TEST_CASE("Rounding adds no mode, even if it happens to be positive") {
  RandomStream random(3, 0);
  for (int trial = 0; trial < 20; ++trial) {
    const MatrixXd factor = Normal(random, 4, 3);
    const MatrixXd stored = (factor * factor.transpose()).cast<float>().cast<double>();
    CHECK(SpectrumOfCovariance(stored, VectorXd::Ones(4)).rank() == 3);
  }
  const Spectrum constant = SpectrumOfCovariance(
      MatrixXd{{2.1, 1, 0}, {1, 2, 1e-32}, {0, 1e-32, 7e-29}}, VectorXd::Ones(3));
  CHECK(constant.rank() == 2);
  CHECK_THAT(constant.notes().at(0), Mentions("taken as zero"));
}

TEST_CASE("Features in very different units keep their small eigenvalues") {
  const MatrixXd correlation{{1, 0.5, 0}, {0.5, 1, 0.5}, {0, 0.5, 1}};
  const VectorXd units{{1e-10, 1, 1e-20}};
  const Spectrum spectrum = SpectrumOfCovariance(
      units.asDiagonal() * correlation * units.asDiagonal(), units.cwiseInverse());
  // In this limit the eigenvalues are the successive conditional variances.
  const std::vector<Level> levels = spectrum.Levels(3);
  CHECK_THAT(levels[1].eigenvalue, WithinRel(0.75e-20, 1e-12));
  CHECK_THAT(levels[2].eigenvalue, WithinRel(2e-40 / 3, 1e-12));
  CHECK_THAT(levels[2].power, WithinRel(2.0 / 3, 1e-9));
  CHECK_THAT(spectrum.signal(), WithinRel(correlation.sum(), 1e-12));
}

TEST_CASE("A bad covariance is refused by value and place") {
  const VectorXd weights{{1, 1}};
  const MatrixXd identity = MatrixXd::Identity(2, 2);
  const auto refusal = [&](const MatrixXd& covariance) {
    return Refusal([&] { static_cast<void>(SpectrumOfCovariance(covariance, weights)); });
  };
  CHECK_THAT(refusal(MatrixXd{{1, 0.5}, {0.2, 1}}), Mentions("row 2, column 1 has 0.2"));
  CHECK_THAT(refusal(MatrixXd{{1, 2}, {2, 1}}),
             Mentions("indefinite: its eigenvalues run from -1"));
  CHECK_THAT(refusal(MatrixXd{{1, 0}, {0, kNan}}), Mentions("nan in row 2, column 2"));
  CHECK_THAT(refusal(MatrixXd::Ones(2, 3)), Mentions("not 2 x 3"));
  CHECK_THAT(refusal(MatrixXd::Identity(3, 3)), Mentions("2 teacher weights"));
  CHECK_THAT(Refusal([&] {
               static_cast<void>(SpectrumOfCovariance(identity, weights, identity, 2 * identity));
             }),
             Mentions("not blocks of one covariance"));
}

}  // namespace
}  // namespace replicurve::testing
