#include <cmath>
#include <numbers>
#include <tuple>

#include "model/data/gram.h"
#include "model/kernels/function.h"
#include "replicurve/formula.h"
#include "tests/testing.h"
#include "validation/data/random_stream.h"

namespace replicurve::testing {
namespace {

ActivationFunction TypedUnit(const std::string& text) { return ActivationFunction(Formula(text)); }

Kernel TypedKernelOf(const std::string& text) { return Kernel::FromFormula(Formula(text)); }

void CheckSameSpectrum(Domain domain, int dimension, const Kernel& typed, const Kernel& built_in) {
  const Spectrum found = KernelSpectrum({domain, dimension, typed});
  const Spectrum expected = KernelSpectrum({domain, dimension, built_in});
  CHECK(found.rank() == expected.rank());
  CHECK_THAT(found.trace(), WithinRel(expected.trace(), 1e-12));
  for (const double t : {1e-2, 1e-5, 1e-9})
    CHECK_THAT(found.Sums(t).modes_hh, WithinRel(expected.Sums(t).modes_hh, 1e-10));
}

TEST_CASE("A typed activation has the moments of the built-in one") {
  const auto [text, built_in] =
      GENERATE(table<std::string, Activation>({{"u", Activation::kLinear},
                                               {"max(u,0)", Activation::kRelu},
                                               {"erf(u)", Activation::kErf},
                                               {"erf(u/sqrt(2))", Activation::kScaledErf},
                                               {"tanh(u)", Activation::kTanh},
                                               {"sign(u)", Activation::kSign},
                                               {"cos(u)+sin(u)", Activation::kFourier}}));
  for (const double variance : {0.01, 1.0, 400.0}) {
    CAPTURE(text, variance);
    const ActivationMoments found = MomentsOf(TypedUnit(text), variance);
    const ActivationMoments expected = MomentsOf(built_in, variance);
    CHECK_THAT(found.mean, WithinAbs(expected.mean, 1e-13));
    CHECK_THAT(found.slope, WithinAbs(expected.slope, 1e-13));
    CHECK_THAT(found.rest, WithinRel(expected.rest, 1e-9));
  }
}

TEST_CASE("The dual of an activation with a kink away from 0 has its closed form") {
  // For max(u - 1, 0), the slope at c = 0 is P(u > 1)^2, and at c = 1 it is P(u > 1).
  const double above = std::erfc(1 / std::numbers::sqrt2) / 2;
  const double density = std::exp(-0.5) / std::sqrt(2 * std::numbers::pi);
  const double mean_square = 2 * above - density;
  const ActivationFunction unit = TypedUnit("max(u-1,0)");
  const Dual<double> apart = unit.typed()->DualAt(0.0);
  CHECK_THAT(apart.value, WithinRel(Square(density - above) / mean_square, 1e-11));
  CHECK_THAT(apart.slope, WithinRel(Square(above) / mean_square, 1e-11));
  CHECK_THAT(unit.typed()->DualAt(1.0).slope, WithinRel(above / mean_square, 1e-11));
  CHECK_THAT(unit.typed()->DualAt(-1.0).value, WithinAbs(0, 1e-12));
}

TEST_CASE("Typed kernels and networks have the spectra of the built-in ones") {
  using enum Kernel::Kind;
  const ActivationFunction relu = TypedUnit("max(u,0)");
  for (const auto& [domain, dimension] :
       {std::pair(Domain::kSphere, 3), {Domain::kSphere, 200}, {Domain::kHypercube, 12}}) {
    CAPTURE(dimension);
    CheckSameSpectrum(domain, dimension, TypedKernelOf("exp(-r/3)"),
                      {.kind = kMatern, .length_scale = 3});
    CheckSameSpectrum(domain, dimension, TypedKernelOf("exp(c-1)"),
                      {.length_scale = std::sqrt(dimension)});
    CheckSameSpectrum(domain, dimension, TypedKernelOf("(1+c)^3"),
                      {.kind = kSeries, .coefficients = {1, 3, 3, 1}});
    CheckSameSpectrum(domain, dimension, {.kind = kNtk, .activation = relu, .depth = 2},
                      {.kind = kNtk, .depth = 2});
    CheckSameSpectrum(domain, dimension, {.kind = kNtk, .activation = TypedUnit("erf(u)")},
                      {.kind = kNtk, .activation = Activation::kErf});
  }
  CheckSameSpectrum(Domain::kSphere, 5, {.kind = kNngp, .activation = TypedUnit("sign(u)")},
                    {.kind = kNngp, .activation = Activation::kSign});
  CheckSameSpectrum(Domain::kGaussian, 5, TypedKernelOf("exp(-r^2/18)"), {.length_scale = 3});
}

TEST_CASE("A kernel's quadrature is split at its kink") {
  // In three dimensions r has the density r / 6, so E (1 - r / 2)^3 over r < 2 is 1 / 30.
  const Spectrum spectrum = KernelSpectrum({Domain::kSphere, 3, TypedKernelOf("max(1-r/2,0)^3")});
  CHECK_THAT(spectrum.Levels(1).front().eigenvalue, WithinRel(1.0 / 30, 1e-14));
  CHECK(spectrum.finest_resolution() < 1e-4);
}

TEST_CASE("What a kernel adds at the distance 0 stays in its trace") {
  CHECK_THAT(KernelSpectrum({Domain::kSphere, 3, TypedKernelOf("exp(-r)+(r==0)/4")}).trace(),
             WithinRel(1.25, 1e-12));
}

TEST_CASE("On real points a formula takes their cosine and their distance") {
  const Eigen::MatrixXd points = RandomStream(3, 0).NormalMatrix(4, 30).array() + 1;
  const Eigen::MatrixXd gram = GramMatrix(TypedKernelOf("(1+c)^2*exp(-r)"), points);
  for (const int j : {0, 7, 29}) {
    const double cosine = points.col(0).normalized().dot(points.col(j).normalized());
    CHECK_THAT(
        gram(j, 0),
        WithinRel(Square(1 + cosine) * std::exp(-(points.col(0) - points.col(j)).norm()), 1e-13));
  }
  Eigen::MatrixXd filled(30, 30);
  CHECK_THAT(Refusal([&] { FillGram({points}, {TypedKernelOf("tanh(3*c)")}, filled, 1); }),
             Mentions("not positive semi-definite"));
}

TEST_CASE("Bad kernels and activations are refused by name") {
  const auto of_kernel = [](const std::string& text) {
    return Refusal([&] {
      std::ignore = KernelSpectrum({Domain::kSphere, 9, TypedKernelOf(text)});
    });
  };
  CHECK_THAT(of_kernel("tanh(c)"), Mentions("not positive semi-definite") && Mentions("degree 3"));
  CHECK_THAT(of_kernel("1/r"), Mentions("not finite at r = 0"));
  CHECK_THAT(of_kernel("0*c"), Mentions("is zero"));
  const auto of_unit = [](const std::string& text) {
    return Refusal([&] { std::ignore = MomentsOf(TypedUnit(text), 1); });
  };
  CHECK_THAT(of_unit("log(u)"), Mentions("not finite"));
  CHECK_THAT(of_unit("exp(u^2)"), Mentions("no finite variance"));
  CHECK_THAT(of_unit("2"), Mentions("constant"));
  CHECK_THAT(Refusal([] { Check({.kind = Kernel::Kind::kNtk, .activation = TypedUnit("u>1")}); }),
             Mentions("units that jump"));
}

}  // namespace
}  // namespace replicurve::testing
