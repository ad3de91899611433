#include "replicurve/spectrum.h"

#include <numbers>

#include "base/numbers.h"
#include "tests/random_spectra.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

// Compares every sum with a plain loop in extended precision.
void CheckSums(const Spectrum& spectrum, const std::vector<Level>& levels, double t) {
  std::array<long double, 10> sums{};
  for (const auto& [eigenvalue, power, modes] : levels) {
    const long double h = eigenvalue / (static_cast<long double>(eigenvalue) + t);
    const long double g = t / (static_cast<long double>(eigenvalue) + t);
    const std::array terms = {
        modes * h,         modes * h * h,
        modes * h * g,     modes * h * h * g,
        power * g,         power * g * g,
        power * h * g * g, power * h,
        power * h * g,     modes * std::log1p(eigenvalue / static_cast<long double>(t))};
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += terms[i];
  }
  const SpectralSums got = spectrum.Sums(t);
  const std::array values = {
      got.modes_h,  got.modes_hh,  got.modes_hg, got.modes_hhg, got.power_g,
      got.power_gg, got.power_hgg, got.power_h,  got.power_hg,  spectrum.LogDeterminant(t)};
  for (std::size_t i = 0; i < sums.size(); ++i) {
    CAPTURE(t, i);
    CHECK_THAT(values[i], WithinRel(static_cast<double>(sums[i]), 1e-12));
  }
  const SplitDimension split = spectrum.Dimension(t);
  CHECK_THAT(split.whole + split.gained - split.lost, WithinRel(got.modes_h, 1e-12));
}

TEST_CASE("Compression keeps every sum") {
  RandomSpectra random(1);
  for (const double decades : {0.01, 3.0, 40.0}) {
    for (const int count : {1, 25, 129, 5000}) {
      const std::vector<Level> levels = random.Levels(count, decades);
      const Spectrum spectrum(levels);
      for (int i = 0; i < 10; ++i) CheckSums(spectrum, levels, random.Decades(-decades - 9, 25));
    }
  }
}

TEST_CASE("Compression does not depend on the threads") {
  const std::vector<Level> levels = RandomSpectra(2).Levels(400000, 10);
  const LevelRows rows{levels.size(), [&](std::size_t first, std::span<Level> block) {
                         std::copy_n(&levels[first], block.size(), block.begin());
                       }};
  CHECK(Spectrum(rows, 1).Sums(1e-5).power_gg == Spectrum(rows, 3).Sums(1e-5).power_gg);
  CheckSums(Spectrum(rows, 3), levels, 1e-5);
}

TEST_CASE("A finite power law has the sums of its modes") {
  const auto [a, b] =
      GENERATE(table<double, double>({{0, 0}, {0.5, 3}, {1.5, 2}, {4, 0.5}, {20, 20}}));
  for (const double modes : {1.0, 799.0, 800.0, 50000.0}) {
    CAPTURE(a, b, modes);
    const Spectrum spectrum = Spectrum::PowerLaw(a, b, modes);
    const std::vector<Level> levels = spectrum.Levels(50000);
    CHECK(spectrum.rank() == modes);
    for (const double k : {0.1, 3.0, 400.0, 9000.0, 1e6})
      CheckSums(spectrum, levels, std::pow(k, -a));
  }
}

TEST_CASE("An infinite power law has its exact tail") {
  using std::numbers::pi;
  const Spectrum spectrum = Spectrum::PowerLaw(2, 4);
  CHECK_THAT(spectrum.trace(), WithinRel(pi * pi / 6, 1e-14));
  CHECK_THAT(spectrum.signal(), WithinRel(std::pow(pi, 4) / 90, 1e-14));
  for (const double t : {1.0, 1e-4, 1e-12, 1e-100, 1e-250}) {
    const double x = pi / std::sqrt(t);  // sum 1 / (1 + t k^2) = (x coth x - 1) / 2
    CHECK_THAT(spectrum.Sums(t).modes_h, WithinRel((x / std::tanh(x) - 1) / 2, 1e-13));
  }
  const double step = 0x1p-20;  // zeta(1 + s) = 1/s + Euler's constant + 0.0728 s + ...
  CHECK_THAT(Spectrum::PowerLaw(1 + step, 2).trace(),
             WithinRel(1 / step + std::numbers::egamma + 0.0728158 * step, 1e-13));
}

TEST_CASE("Rounding below zero is zero, and its power is unlearnable") {
  const Spectrum spectrum({{1, 1}, {-3e-9, 0.5}, {0, 0.25, 7}});
  CHECK(spectrum.rank() == 1);
  CHECK(spectrum.unlearnable() == 0.75);
  CHECK_THAT(spectrum.notes().at(0), Mentions("taken as zero"));
  CHECK_THAT(spectrum.WithSignal(7).unlearnable(), WithinRel(3.0));
}

TEST_CASE("A bad spectrum is refused by value and place") {
  const auto refusal = [](const std::vector<Level>& levels) {
    return Refusal([&] { static_cast<void>(Spectrum(levels)); });
  };
  CHECK_THAT(refusal({{1, 1}, {-0.01, 1}}), Mentions("level 2: the eigenvalue -0.01"));
  CHECK_THAT(refusal({{1, -0.5}}), Mentions("level 1: the power -0.5"));
  CHECK_THAT(refusal({{1, 1}, {kNan, 1}}), Mentions("level 2: the eigenvalue is nan"));
  CHECK_THAT(refusal({{1, 1, 2.5}}), Mentions("multiplicity is 2.5"));
  CHECK_THAT(refusal({{0, 1}}), Mentions("no eigenvalue is positive"));
  CHECK_THAT(refusal({}), Mentions("at least one level"));
  CHECK_THAT(Refusal([] { Spectrum::PowerLaw(1, 2); }), Mentions("the trace is infinite"));
  CHECK_THAT(Refusal([] { Spectrum::PowerLaw(2, 0.5); }), Mentions("power is infinite"));
}

}  // namespace
}  // namespace replicurve::testing
