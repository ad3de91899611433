#include <cmath>
#include <numbers>

#include "tests/testing.h"

namespace replicurve::testing {
namespace {

double Limit(const std::string& column, const std::string& options) {
  return First(column, "predict --samples inf " + options);
}

auto ToNineDigits(double value) { return WithinRel(value, 1e-9); }

TEST_CASE("With infinitely many samples the student is the population minimiser") {
  using std::numbers::pi;
  const std::string source = GENERATE("--isotropic 50 --ridge 0 ", "--isotropic 50 --l1 2 ",
                                      "--power-law 1.1,1.1 --signal 1 --ridge 30 ");
  CAPTURE(source);
  // Least squares takes the part of the label that is linear in z.
  CHECK_THAT(Limit("m", source + "--teacher sign"), ToNineDigits(std::sqrt(2 / pi)));
  CHECK_THAT(Limit("test_mse", source + "--teacher relu --intercept"),
             ToNineDigits(0.25 - 0.5 / pi));
  // The likelihood's own loss finds the teacher.
  CHECK_THAT(Limit("q", source + "--teacher logit --loss logistic"), ToNineDigits(1));
  CHECK(Limit("calibration", source + "--teacher logit --loss logistic") == 0);
  // The hinge loss of a z is least where exp(-1 / (2 a^2)) = (1 - 2 flip) / (1 - flip).
  CHECK_THAT(Limit("q", source + "--loss hinge --flip 0.1"),
             ToNineDigits(0.5 / std::log(0.9 / 0.8)));
  CHECK_THAT(Limit("test_error_rate", source + "--loss hinge --flip 0.1"), ToNineDigits(0.1));
  CHECK_THAT(Limit("test_error_rate", source + "--loss logistic --noise 1e-6"),
             ToNineDigits(std::atan(1e-3) / pi));
  CHECK_THAT(Limit("test_loss", source + "--loss absolute --noise 4"),
             ToNineDigits(2 * std::sqrt(2 / pi)));
}

TEST_CASE("Every kind of student has its limit of infinitely many samples") {
  CHECK_THAT(Limit("excess_mse", "--isotropic 100 --time 100"), ToNineDigits(std::exp(-2)));
  CHECK_THAT(Limit("excess_mse", "--isotropic 100 --input-noise 0.01"), ToNineDigits(0.25));
  CHECK_THAT(Limit("excess_mse", "--isotropic 100 --width 30"), ToNineDigits(0.7));
  CHECK_THAT(Limit("test_mse", "--isotropic 100 --width 30 --loss huber"), ToNineDigits(0.7));
  CHECK_THAT(Limit("test_mse", "--isotropic 100 --noise 0.5 --temperature 3"), ToNineDigits(0.5));
  CHECK_THAT(Limit("test_error_rate", "--isotropic 9 --bayes --teacher sign --noise 1"),
             ToNineDigits(0.25));
  CHECK(Limit("mmse", "--isotropic 9 --bayes --teacher abs --noise 1e4") == 0);
  // For two Gaussian classes, the logistic intercept is the log odds of their shares.
  CHECK_THAT(
      Limit("intercept", "--isotropic 9 --mixture 1 --balance 0.2 --intercept --loss logistic"),
      ToNineDigits(std::log(0.25)));
  CHECK(std::isinf(First("samples", "predict --isotropic 9 --sample-ratio inf")));
}

TEST_CASE("A limit of infinitely many samples may be infinite, or depend on the spectrum") {
  CHECK(Limit("test_error_rate", "--isotropic 50 --loss logistic --ridge 1") == 0);
  CHECK(std::isinf(Limit("q", "--isotropic 50 --loss logistic --ridge 1")));
  CHECK(std::isinf(Limit("effective_dimension", "--power-law 1.5,2 --ridge 1")));
  CHECK(std::isinf(Limit("test_mse", "--power-law 1.5,2 --negative-ridge --ridge -1e-30")));
  // Interpolation on eigenvalues k^-A multiplies the noise by A: tempered overfitting.
  CHECK_THAT(Limit("test_mse", "--power-law 1.5,2 --noise 0.1"), ToNineDigits(0.15));
  CHECK_THAT(Limit("test_mse", "--power-law 1.5,2 --noise 0.1 --ridge best"), ToNineDigits(0.1));
  CHECK_FALSE(Run("predict --sphere 10 --kernel rbf --noise 0.1 --samples inf").failures.empty());

  // Every slope from 0 to 1 has the same absolute loss on a ReLU, so the ridge keeps its say.
  const std::string flat = "--isotropic 100 --teacher relu --loss absolute --ridge 3";
  CHECK_THAT(Limit("m", flat), WithinRel(First("m", "predict --samples 1e8 " + flat), 1e-5));
}

TEST_CASE("An infinite size is refused where it has no answer") {
  CHECK_THAT(Refusal([] { Run("validate --isotropic 9 --samples 5,inf"); }),
             Mentions("finite size"));
  CHECK_THAT(Refusal([] { Run("predict --power-law 1.5,2 --noise 1 --time best --samples inf"); }),
             Mentions("needs a finite one"));
}

}  // namespace
}  // namespace replicurve::testing
