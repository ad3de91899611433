// For a pair B of points, with H the inverse of G's 2 x 2 block there, the residuals of students
// that have seen neither are Gaussian, with
//
//   mean = H (G y)_B,   covariance = H (G diag(D) G)_BB H - diag(D_B).

#include "theory/real_data/auc.h"

#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "base/normal.h"
#include "base/threads/parallel.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::Matrix2d;
using Eigen::Vector2d;
using Points = PoolResponse::Points;

// A random choice of this many pairs gives the mean over all of them to about 0.001.
constexpr Index kEnoughPairs = 100'000;

// Scores that differ by rounding alone are tied.
constexpr double kTieVariance = 1e-20;

// A point is held out alone, and its copies may be in the training set.
struct CopiesSeen {
  double chance;
  double weight;  // Their number over the ridge.
};

std::array<CopiesSeen, 2> CasesOf(const Exposure& exposure, double cavity_variance) {
  const double weight = (1 / exposure.kept_in_leak - 1) / std::max(cavity_variance, 1e-300);
  return {{{1 - exposure.leak, 0}, {exposure.leak, std::clamp(weight, 0.0, 1e100)}}};
}

// `pair` is a positive and a negative; `inverse` and `covariance` are their blocks.
double ChanceOfRightOrder(const HeldOut& held_out, const PoolResponse& response,
                          const std::array<Index, 2>& pair, const Matrix2d& inverse,
                          const Matrix2d& covariance) {
  const Matrix2d h = inverse.inverse();
  const Vector2d residuals =
      h * (response.diagonal(pair) * held_out.residuals(pair, 0).array()).matrix();
  Matrix2d spread = h * covariance * h;
  spread.diagonal().array() -= response.noises(pair);
  Matrix2d field = h;  // How far the pair's own labels could move its predictions.
  field.diagonal().array() -= response.ridges(pair);

  double chance = 0;
  for (const CopiesSeen& first : CasesOf(held_out.exposures[pair[0]], field(0, 0))) {
    for (const CopiesSeen& second : CasesOf(held_out.exposures[pair[1]], field(1, 1))) {
      if (first.chance * second.chance == 0) continue;
      // Copies shrink the residuals to (1 + field diag(weights))^-1 times what they were.
      const Matrix2d shrinking =
          Matrix2d::Identity() + Vector2d(first.weight, second.weight).asDiagonal() * field;
      const Vector2d contrast = shrinking.inverse() * Vector2d(1, -1);
      const double lead = 2 - contrast.dot(residuals);
      const double score =
          lead / std::sqrt(std::max(contrast.dot(spread * contrast), kTieVariance));
      chance += first.chance * second.chance * (std::isnan(score) ? 0.5 : NormalCdf(score));
    }
  }
  return chance;
}

}  // namespace

// Each block of the larger class meets one group of the smaller. All groups have as many turns, so
// that no point counts more than another.
double AreaOverPairs(const Eigen::ArrayXd& labels, const Eigen::ArrayXd& counts,
                     const std::function<PairChance(const Points&)>& among) {
  std::array<Points, 2> classes;  // The positives and the negatives.
  for (Index i = 0; i < labels.size(); ++i) classes.at(labels(i) > 0 ? 0 : 1).push_back(i);
  std::mt19937_64 random(classes[0].size());
  for (Points& points : classes) std::ranges::shuffle(points, random);
  const bool more_positives = classes[0].size() > classes[1].size();
  const Points& many = classes.at(more_positives ? 0 : 1);
  const Points& few = classes.at(more_positives ? 1 : 0);
  const Index most_rivals = std::min(std::ssize(few), kEnoughPairs / std::ssize(many) + 1);
  const auto groups = static_cast<Index>(BlockCount(few.size(), most_rivals));
  auto blocks = static_cast<Index>(BlockCount(many.size(), std::max<Index>(most_rivals, 16)));
  if (blocks > groups) blocks -= blocks % groups;
  const auto part = [](const Points& all, Index k, Index parts) {
    return Points(all.begin() + k * std::ssize(all) / parts,
                  all.begin() + (k + 1) * std::ssize(all) / parts);
  };

  double area = 0;
  double total = 0;
  for (Index block = 0; block < blocks; ++block) {
    Points points = part(many, block, blocks);
    const Index count = std::ssize(points);
    for (const Index rival : part(few, block % groups, groups)) points.push_back(rival);
    const PairChance chance = among(points);
    for (Index b = count; b < std::ssize(points); ++b) {
      for (Index a = 0; a < count; ++a) {
        const std::array at = more_positives ? std::array{a, b} : std::array{b, a};
        const double weight = counts(points[a]) * counts(points[b]);
        area += weight * chance(at);
        total += weight;
      }
    }
  }
  return area / total;
}

double LeavePairOutAuc(const DataSet& data, const HeldOut& held_out, const PoolResponse& response) {
  return AreaOverPairs(data.labels(held_out.rows, 0), held_out.counts, [&](const Points& points) {
    return [&, block = response.Among(points)](const PointPair& at) {
      return ChanceOfRightOrder(held_out, response, {points[at[0]], points[at[1]]},
                                block.inverse(at, at), block.covariance(at, at));
    };
  });
}

}  // namespace replicurve
