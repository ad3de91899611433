#include "validation/train/ridge_trainer.h"

#include <Eigen/Cholesky>

#include "base/numbers.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

using WideMatrix = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;
using WideVector = Eigen::Matrix<long double, Eigen::Dynamic, 1>;

// Against a separate solve of each problem's normal equations, in extended precision.
void CheckStudents(const Spectrum& spectrum, const std::vector<Problem>& problems,
                   double tolerance) {
  const auto largest = std::ranges::max(problems, {}, &Problem::samples).samples;
  const GaussianFeatures features(spectrum.Levels(1000), static_cast<Eigen::Index>(largest));
  RandomStream random(1, 0);
  RandomStream same(1, 0);
  const Sample sample = features.Draw(same);
  const Students students =
      RidgeTrainer(problems, features.dimension()).Train(features, random, [] {});

  const WideVector scales = features.eigenvalues().cast<long double>().cwiseSqrt();
  for (Eigen::Index j = 0; j < std::ssize(problems); ++j) {
    const auto [samples, ridge, noise] =
        std::tuple(problems[j].samples, problems[j].ridge, problems[j].noise);
    const auto n = static_cast<Eigen::Index>(samples);
    const WideMatrix x = scales.asDiagonal() * sample.inputs.leftCols(n).cast<long double>();
    const WideVector y = sample.Labels(problems[j]).cast<long double>();
    const bool dual = n < x.rows();
    const WideMatrix side = dual ? WideMatrix(x.transpose()) : x;
    WideMatrix gram = side.lazyProduct(side.transpose());
    gram.diagonal().array() += ridge;
    const WideVector solved = gram.ldlt().solve(dual ? y : WideVector(x * y));
    const WideVector w = dual ? WideVector(x * solved) : solved;
    const Eigen::VectorXd deviation = scales.cwiseProduct(w).cast<double>() - features.teacher();
    const auto squares = static_cast<double>((y - x.transpose() * w).squaredNorm());
    const double objective = (squares + ridge * static_cast<double>(w.squaredNorm())) / 2;

    CAPTURE(samples, ridge, noise);
    CHECK((students.deviations.col(j) - deviation).norm() <= tolerance * deviation.norm());
    CHECK_THAT(students.outcomes[j]->train_mse, WithinAbs(squares / samples, tolerance));
    CHECK_THAT(students.outcomes[j]->free_energy, WithinAbs(objective / samples, tolerance));
  }
}

TEST_CASE("Nested factorisations give each size its own exact solution") {
  std::vector<Problem> problems;
  for (const double ridge : {0.1, 0.0, 1e-7}) {
    for (const double n : {130, 1, 30, 30, 59, 60, 61, 62, 65, 70, 75, 80, 400}) {
      problems.push_back({n, ridge, n == 30 ? 0 : 0.3});
    }
  }
  std::vector<Level> levels = Spectrum::PowerLaw(1, 1.5, 60).Levels(60);
  levels.push_back({0, 0.05});
  CheckStudents(Spectrum(levels), problems, 1e-8);
}

TEST_CASE("An ill-conditioned sample takes the stable route, with no jitter") {
  // The Gram matrix's condition number is about 1e13, which would leave Cholesky three digits.
  CheckStudents(Spectrum::PowerLaw(8, 2, 60), {{10, 0, 0.1}, {40, 0, 0.1}, {40, 1e-13, 0.1}}, 1e-5);
}

TEST_CASE("The minimum-norm student interpolates over 40 decades") {
  std::vector<Level> levels(80);
  for (int k = 0; k < 80; ++k) levels[k] = {std::pow(10, -k / 2.0), 1 / Square(k + 1)};
  const GaussianFeatures features(levels, 70);
  RandomStream random(2, 0);
  RandomStream same(2, 0);
  const Sample sample = features.Draw(same);
  const std::vector<Problem> problems = {{70}, {70, kInfinity}};
  const Students students = RidgeTrainer(problems, 80).Train(features, random, [] {});
  CHECK((sample.inputs.transpose() * students.deviations.col(0)).norm() < 1e-10);
  CHECK(students.deviations.col(1) == -features.teacher());
}

}  // namespace
}  // namespace replicurve::testing
