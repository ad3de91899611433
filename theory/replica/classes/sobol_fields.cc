// The points are made once for each level. Where few of them would feel a force, they are moved
// towards the margin, and weighted to make up for it.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/replica/classes/symmetric_nodes.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

constexpr std::array<Index, 4> kSobolPairs = {1 << 9, 1 << 12, 1 << 16, 1 << 18};

class SobolRules : public SymmetricNodes {
 public:
  explicit SobolRules(Index classes) : classes_(classes) {}

  [[nodiscard]] int fine_level() const final { return 2; }
  [[nodiscard]] int rough_level() const final { return 1; }
  [[nodiscard]] double precision() const final { return 5e-6; }

 protected:
  [[nodiscard]] Index classes() const { return classes_; }
  const MatrixXd& Points(int level) {
    if (points_[level].size() == 0) points_[level] = MakePoints(kSobolPairs[level]);
    return points_[level];
  }

 private:
  [[nodiscard]] virtual MatrixXd MakePoints(Index pairs) const = 0;

  Index classes_;
  std::array<MatrixXd, kSobolPairs.size()> points_;
};

class SobolMixture final : public SobolRules {
 public:
  using SobolRules::SobolRules;

  // Only the first rival is tilted. By symmetry it stands for an even mixture of all such tilts.
  void ForEach(SymmetricFields fields, ForceRange range, int level, const Visitor& visit) override {
    const MatrixXd& points = Points(level);
    const double tilt = TiltTowardsForce(fields, range);
    ClassNode node{.z = ClassOutputs::Zero(classes())};
    node.z(0) = 1;
    for (const auto& point : points.colwise()) {
      node.xi = point;
      node.xi(0) -= tilt;
      node.xi(1) += tilt;
      node.weight = 1 / static_cast<double>(points.cols());
      if (tilt > 0)
        node.weight /= (tilt * (node.xi.tail(classes() - 1) - node.xi(0) - tilt)).exp().mean();
      node.omega = fields.signal * node.z + fields.scatter * node.xi;
      visit(node);
    }
  }

 private:
  // The first coordinate, which Sobol's points cover best, is the true class against the rest.
  [[nodiscard]] MatrixXd MakePoints(Index pairs) const override {
    return HelmertBasis(classes()).reverse() * SobolNormals(classes() - 1, pairs, 0);
  }
};

class SobolArgmax final : public SobolRules {
 public:
  using SobolRules::SobolRules;

  // A good student feels a force only where the gap z_1 - z_2 is small, so the gaps are squeezed.
  void ForEach(SymmetricFields fields, ForceRange range, int level, const Visitor& visit) override {
    const MatrixXd& points = Points(level);
    const double layer = range.margin + 2 * fields.scatter + (range.soft ? 2 : 0);
    const double squeeze = layer / std::hypot(layer, fields.signal);
    ClassNode node;
    for (const auto& point : points.colwise()) {
      node.z = point.head(classes());
      node.xi = point.tail(classes());
      const double gap = point(0) - point(1);
      const double stretch = (1 - squeeze) * Square(gap) / 2;
      node.z(0) = point(1) + squeeze * gap * (1 + stretch);
      node.weight = squeeze * (1 + 3 * stretch) / static_cast<double>(points.cols()) *
                    std::exp((Square(point(0)) - Square(node.z(0))) / 2);
      node.omega = fields.signal * node.z + fields.scatter * node.xi;
      visit(node);
    }
  }

 private:
  // A column has z, sorted from the largest down, and then xi. The classes with the largest z
  // matter most, so they take the first coordinates.
  [[nodiscard]] MatrixXd MakePoints(Index pairs) const override {
    const Index count = classes();
    MatrixXd points(2 * count, 2 * pairs);
    const MatrixXd normals = SobolNormals(2 * count - 1, pairs, 0);
    points.bottomRows(count) =
        HelmertBasis(count) * MatrixXd(normals(Eigen::seqN(1, count - 1, 2), Eigen::indexing::all));
    for (Index j = 0; j < points.cols(); ++j) {
      double log_below = 0;
      for (Index a = 0; a < count; ++a) {
        const double normal = normals(a < 2 ? 2 - 2 * a : 2 * a, j);
        log_below += std::log(NormalCdf(normal)) / static_cast<double>(count - a);
        points(a, j) = NormalQuantile(std::min(std::exp(log_below), 1 - kEpsilon));
      }
    }
    return points;
  }
};

}  // namespace

std::unique_ptr<SymmetricNodes> SobolFields(const ManyClasses& classes) {
  if (classes.is_mixture()) return std::make_unique<SobolMixture>(classes.count);
  return std::make_unique<SobolArgmax>(classes.count);
}

}  // namespace replicurve
