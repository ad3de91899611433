// The factor g'_i g'_k is a Gaussian function, whose mean is J2. It acts like an observation of
// those two fields with noise of variance s, which turns their covariance C_jl into
// C_jl - a_j a_l - b_j b_l. So I4 = E g'_i g'_k g_j g_l is J2 times the I2 of that covariance.

#include "theory/committee/step_noise.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/lanes.h"
#include "base/numbers.h"
#include "base/threads/parallel.h"
#include "replicurve/committee.h"
#include "theory/committee/arcsine.h"

namespace replicurve {
namespace {

constexpr int kPairsAtOnce = 8;
constexpr int kMostUnits =
    CommitteeMachine::kMostStudentUnits + CommitteeMachine::kMostTeacherUnits;

using ByPair = std::array<double, kPairsAtOnce>;

// One unit after the observation. The scale is 1 / sqrt(s + its new variance); a and b include it.
struct alignas(64) ObservedUnit {
  ByPair scale;
  ByPair a;
  ByPair b;
};

// Fills in the units, and returns u_i u_k J2. The last pair stands in for any that are missing.
ByPair ObservePairs(const CommitteeError& error, std::span<const UnitPair> pairs,
                    std::span<ObservedUnit> units) {
  // The Cholesky factor of s I + the pair's covariance is [[1 / first, 0], [mixed, 1 / second]].
  const Eigen::MatrixXd& c = error.covariance;
  std::array<const double*, kPairsAtOnce> of_i;
  std::array<const double*, kPairsAtOnce> of_k;
  ByPair first;
  ByPair mixed;
  ByPair second;
  ByPair mean;
  for (std::size_t p = 0; p < kPairsAtOnce; ++p) {
    const auto [i, k] = pairs[std::min(p, pairs.size() - 1)];
    of_i[p] = &c(0, i);
    of_k[p] = &c(0, k);
    first[p] = 1 / std::sqrt(error.s + c(i, i));
    mixed[p] = c(i, k) * first[p];
    second[p] = 1 / std::sqrt(error.s + c(k, k) - Square(mixed[p]));
    mean[p] = error.u(i) * error.u(k) * kTwoOverPi * first[p] * second[p];
  }
  for (int j = 0; j < std::ssize(units); ++j) {
    const double spread = error.s + c(j, j);
#pragma omp simd
    for (int p = 0; p < kPairsAtOnce; ++p) {
      const double a = of_i[p][j] * first[p];
      const double b = (of_k[p][j] - mixed[p] * a) * second[p];
      const double scale = 1 / std::sqrt(spread - a * a - b * b);
      units[j].scale[p] = scale;
      units[j].a[p] = a * scale;
      units[j].b[p] = b * scale;
    }
  }
  return mean;
}

// sum_jl u_j u_l I2(j, l), after the observation.
ByPair ObservedExcess(const CommitteeError& error, std::span<const ObservedUnit> units) {
  alignas(64) std::array<double, kMostUnits * kPairsAtOnce> terms;  // Of one j, by l and pair.
  ByPair sum{};
  for (int j = 0; j < std::ssize(units); ++j) {
    const ObservedUnit one = units[j];
    for (int l = 0; l <= j; ++l) {
      const double covariance = error.covariance(l, j);
#pragma omp simd
      for (int p = 0; p < kPairsAtOnce; ++p) {
        terms[l * kPairsAtOnce + p] = covariance * one.scale[p] * units[l].scale[p] -
                                      one.a[p] * units[l].a[p] - one.b[p] * units[l].b[p];
      }
    }

#pragma omp simd
    for (int n = 0; n < (j + 1) * kPairsAtOnce; ++n) terms[n] = Arcsine(terms[n]);
    for (int l = 0; l <= j; ++l) {
      const double weight = (l == j ? 1 : 2) * kTwoOverPi * error.u(j) * error.u(l);
#pragma omp simd
      for (int p = 0; p < kPairsAtOnce; ++p) sum[p] += weight * terms[l * kPairsAtOnce + p];
    }
  }
  return sum;
}

REPLICURVE_WIDELY_VECTORISED void FindForFew(const CommitteeError& error,
                                             std::span<const UnitPair> pairs, double* found) {
  std::array<ObservedUnit, kMostUnits> room;
  const std::span units(room.data(), error.u.size());
  const ByPair mean = ObservePairs(error, pairs, units);
  const ByPair mean_square = ObservedExcess(error, units);
  for (std::size_t p = 0; p < pairs.size(); ++p)
    found[p] = mean[p] * (error.noise + mean_square[p]);
}

}  // namespace

void FindStepNoise(const CommitteeError& error, std::span<const UnitPair> pairs, int threads,
                   double* found) {
  constexpr std::size_t kArcsinesForAThread = 80000;  // Fewer take less time than to start one.
  const auto find_block = [&](std::size_t block) {
    const std::size_t first = block * kPairsAtOnce;
    const std::size_t count = std::min<std::size_t>(kPairsAtOnce, pairs.size() - first);
    FindForFew(error, pairs.subspan(first, count), found + first);
  };
  const std::size_t arcsines = pairs.size() * error.covariance.size() / 2;
  const int useful = std::min(threads, static_cast<int>(arcsines / kArcsinesForAThread));
  const std::size_t blocks = BlockCount(pairs.size(), kPairsAtOnce);
  if (useful > 1) return ParallelFor(blocks, useful, find_block);
  for (std::size_t block = 0; block < blocks; ++block) find_block(block);
}

}  // namespace replicurve
