// Each lead omega_1 - omega_a runs over the same points, so that only sorted tuples of them need a
// visit. For the argmax teacher omega is drawn first, and weighted by K P(y = 1 | omega).

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/numbers.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/replica/classes/symmetric_nodes.h"

namespace replicurve {
namespace {

constexpr double kGridRadius = 6.7;          // In deviations.
constexpr double kNegligibleWeight = 1e-11;  // Of the nodes that have the same best rival.
constexpr int kTeacherNodes = 32;            // For the teacher's own field, given omega.
using OverTeacher = Eigen::Array<double, kTeacherNodes, 1>;

// A smooth map from the integers to leads. Its step is `fine` at 0, and grows towards `coarse`.
struct GradedLine {
  [[nodiscard]] double Lead(double u) const {
    return coarse / growth * std::asinh(fine / coarse * std::sinh(growth * u));
  }
  [[nodiscard]] double Position(double lead) const {
    return std::asinh(coarse / fine * std::sinh(growth * lead / coarse)) / growth;
  }
  [[nodiscard]] double Step(double u) const {
    return fine * std::cosh(growth * u) / std::hypot(1, fine / coarse * std::sinh(growth * u));
  }

  double fine;
  double coarse;
  double growth;
};

// One pass over the nodes of a rule.
class LeadWalk {
 public:
  LeadWalk(const ManyClasses& classes, SymmetricFields fields, ForceRange range, double spacing,
           const SymmetricNodes::Visitor& visit)
      : count_(classes.count),
        mixture_(classes.is_mixture()),
        fields_(fields),
        deviation_(mixture_ ? fields.scatter : std::hypot(fields.signal, fields.scatter)),
        tilt_(mixture_ ? 1.3 * TiltTowardsForce(fields, range) : 0),
        last_forced_(range.margin + (range.soft ? 25 + (mixture_ ? fields.signal : 0) : 0)),
        visit_(visit),
        node_{.omega = ClassOutputs::Zero(count_),
              .z = ClassOutputs::Zero(count_),
              .xi = ClassOutputs::Zero(count_)} {
    ListPoints(range.margin, spacing);
    if (mixture_) node_.z(0) = 1;
  }

  void Run() {
    const double normalisation = std::pow(2 * std::numbers::pi, (1 - count_) / 2.0);
    for (std::size_t top = 0; top < points_.size(); ++top) {
      if (points_[top].lead > last_forced_) break;
      least_weight_ = kNegligibleWeight * normalisation * points_[top].width;
      const double xi = points_[top].xi;
      const double tilt = std::clamp(xi / 2, 0.0, tilt_);
      chosen_[1] = top;
      Extend(2, normalisation / std::sqrt(count_) * points_[top].width, 1, xi,
             Square(tilt) + Square(xi - tilt));
    }
  }

 private:
  struct Point {
    double lead;
    double xi;     // The rival's Gaussian part less the true class's, in deviations.
    double width;  // In the same unit.
  };

  // A kink at this share of a step from the nearest node gives the trapezoid rule no error of the
  // second order: it is the root of the Bernoulli polynomial B_2.
  void ListPoints(double margin, double spacing) {
    constexpr double kLongestLine = 300;  // A longer one gets no points, and the solver gives up.
    constexpr double kBesideKink = 0.21132486540518713;
    const double sharpness = mixture_ ? 0 : fields_.signal / (fields_.scatter * deviation_);
    const double centre = mixture_ ? fields_.signal : 0;
    const double reach = std::numbers::sqrt2 * kGridRadius * deviation_;
    const double coarse = spacing * deviation_;
    const GradedLine line{coarse / std::hypot(1, sharpness * deviation_), coarse, 0.6 * spacing};
    const double low = -std::min(reach + 2 * tilt_ * deviation_, reach / (sharpness * deviation_));
    const double kink = line.Position(std::clamp(margin - centre, low, reach)) + kBesideKink;
    const double first = kink + std::floor(line.Position(low) - kink);
    const double span = line.Position(reach) - first;
    for (int i = 0; i <= span + 1 && span < kLongestLine / spacing; ++i) {
      const double offset = line.Lead(first + i);
      points_.push_back({centre + offset, -offset / deviation_, line.Step(first + i) / deviation_});
      if (mixture_) continue;
      const OverTeacher room = Teacher().positions + sharpness * offset;
      below_.emplace_back(room.unaryExpr([](double x) { return NormalCdf(x); }).max(1e-300));
      hazards_.emplace_back(room.unaryExpr([](double x) { return NormalDensity(x); }) /
                            below_.back());
    }
  }

  // Chooses the lead over the rival `next`. The sums are of xi and its square, apart from the tilt.
  void Extend(int next, double weight, int ties, double sum, double squares) {
    if (squares - Square(sum) / next > Square(kGridRadius) || weight < least_weight_) return;
    if (next == count_) return Visit(weight);
    for (std::size_t i = chosen_[next - 1]; i < points_.size(); ++i) {
      const Point& point = points_[i];
      const int tied = i == chosen_[next - 1] ? ties + 1 : 1;
      chosen_[next] = i;
      Extend(next + 1, weight * point.width * next / tied, tied, sum + point.xi,
             squares + Square(point.xi));
    }
  }

  void Visit(double weight) {
    node_.xi(0) = 0;
    for (int a = 1; a < count_; ++a) {
      node_.omega(a) = -points_[chosen_[a]].lead;
      node_.xi(a) = points_[chosen_[a]].xi;
    }
    node_.weight =
        weight * std::exp((Square(node_.xi.sum()) / count_ - node_.xi.square().sum()) / 2);
    if (!mixture_) AddTeacher();
    if (node_.weight > 0) visit_(node_);
  }

  // Given omega, z = r omega / deviation + s eta for a standard normal eta, with r^2 + s^2 = 1.
  void AddTeacher() {
    OverTeacher first_wins = Teacher().weights;
    for (int a = 1; a < count_; ++a) first_wins *= below_[chosen_[a]];
    const double chance = first_wins.sum();
    node_.weight *= count_ * chance;
    ClassOutputs eta(count_);
    for (int a = 1; a < count_; ++a) eta(a) = -(first_wins * hazards_[chosen_[a]]).sum() / chance;
    eta(0) = -eta.tail(count_ - 1).sum();
    const double r = fields_.signal / deviation_;
    const double s = fields_.scatter / deviation_;
    node_.z = r * node_.xi + s * eta;
    node_.xi = s * node_.xi - r * eta;
  }

  struct TeacherRule {
    OverTeacher positions;
    OverTeacher weights;
  };
  static const TeacherRule& Teacher() {
    static const TeacherRule rule = [] {
      const std::array nodes = NormalTrapezoid<kTeacherNodes>(0.44);
      return TeacherRule{
          OverTeacher::NullaryExpr([&](Eigen::Index i) { return nodes[i].position; }),
          OverTeacher::NullaryExpr([&](Eigen::Index i) { return nodes[i].weight; })};
    }();
    return rule;
  }

  int count_;
  bool mixture_;
  SymmetricFields fields_;
  double deviation_;  // Of an output's Gaussian part.
  double tilt_;
  double last_forced_;  // Beyond this lead over the best rival, no point feels a force that counts.
  double least_weight_ = 0;
  const SymmetricNodes::Visitor& visit_;
  ClassNode node_;
  std::vector<Point> points_;         // By increasing lead.
  std::vector<OverTeacher> below_;    // At each, the chance that the rival's z is the lower,
  std::vector<OverTeacher> hazards_;  // and the derivative of its logarithm.
  std::array<std::size_t, kMostClasses> chosen_{};
};

class LeadGrids final : public SymmetricNodes {
 public:
  explicit LeadGrids(ManyClasses classes) : classes_(std::move(classes)) {}

  [[nodiscard]] int fine_level() const override {
    return std::array{15, 8, 5, 3}[classes_.count - 2];
  }
  [[nodiscard]] int rough_level() const override {
    return std::array{6, 3, 2, 1}[classes_.count - 2];
  }
  [[nodiscard]] double precision() const override { return 3e-7; }

  void ForEach(SymmetricFields fields, ForceRange range, int level, const Visitor& visit) override {
    LeadWalk(classes_, fields, range, std::pow(1.5, -level), visit).Run();
  }

 private:
  ManyClasses classes_;
};

}  // namespace

std::unique_ptr<SymmetricNodes> GridOfLeads(const ManyClasses& classes) {
  return std::make_unique<LeadGrids>(classes);
}

}  // namespace replicurve
