// Any labels, loss and selection, by an outer integral over z. For one component of the noise, z
// has the variance S, and given z the student's output is
//
//   omega = b + c z + tau xi,      c = m / S,      tau^2 = q - m^2 / S,
//
// with xi standard normal. So the points with one z and one label are a Gaussian population. By
// Stein's lemma, the mean derivative of the displacement in z is E R z / S + c E S.

#include <algorithm>

#include "base/distinct.h"
#include "base/normal_slice.h"
#include "base/refuse.h"
#include "model/formulas/kinks.h"
#include "theory/numerics/adaptive.h"
#include "theory/replica/populations/populations.h"

namespace replicurve {
namespace {

// The points at one z that have one label, or labels with this Gaussian scatter about it.
struct Slice {
  double z;
  double label;
  double scatter;  // A variance.
  double share;    // Per unit of the standard normal variables, and before the selection.
};
using SliceVisitor = std::function<void(const Slice&, Response&)>;

// Less than this share of the points, times 1 + their label squared, changes no average.
constexpr double kNegligibleShare = 1e-18;

// For a standard normal variable, as far as labels of this size matter.
std::vector<double> EdgesOf(const ScalarFunction& label_size, std::span<const double> kinks,
                            double deviation, bool rough) {
  std::vector<double> edges = rough ? std::vector{0.0} : std::vector{-5.0, -2.5, 0.0, 2.5, 5.0};
  const double unit = label_size(0);
  for (const double side : {-1, 1}) {
    double reach = rough ? 6 : 8.5;
    while (NormalDensity(reach) * Square(label_size(side * reach) / unit) >
           (rough ? 1e-6 : 1e-15)) {
      reach += 1;
      if (reach > 30) Refuse("the labels grow too fast with z to have a variance");
    }
    edges.push_back(side * reach);
  }
  const auto [low, high] = std::ranges::minmax(edges);
  for (const double kink : kinks) edges.push_back(std::clamp(kink / deviation, low, high));
  SortDistinct(edges);
  return edges;
}

// Which short cuts an average over the labels may take.
struct ShortCuts {
  bool smooth = true;    // Some counts may stand for their neighbours.
  bool residual = true;  // Gaussian scatter of the labels may be put on omega instead.
  bool rough = false;
  double importance = 1;  // Below 1, the quadrature over z and e needs so much less accuracy.
  double tilt = 0;        // The integral over z goes so many deviations further.
};

template <typename Integrand>
Response Adaptively(std::span<const double> edges, const Integrand& integrand, double importance) {
  return IntegrateAdaptively<Response>(edges, integrand, importance)
      .value_or(Response{.mass = kNan});
}

class OutputPopulations final : public Populations {
 public:
  OutputPopulations(LabelParameters labels, Selection selection)
      : labels_(std::move(labels)),
        selection_(std::move(selection)),
        kinks_(KinksOf(labels_.teacher.law, selection_, 1)) {
    if (labels_.teacher.classifies())
      std::ranges::copy(KinksOf(labels_.teacher.law, selection_, -1), std::back_inserter(kinks_));
    kept_ = Mean([this](const Slice& slice) { return selection_.Keep(slice.label, slice.z); });
    for (const double label : {-1, 1}) {
      if (!labels_.teacher.classifies()) break;
      class_weights_[label > 0 ? 1 : 0] = Mean([&](const Slice& slice) {
        return slice.label == label
                   ? selection_.Keep(label, slice.z) * selection_.Weight(label, slice.z)
                   : 0;
      });
    }
    const double mean_square =
        Mean([](const Slice& slice) { return Square(slice.label) + slice.scatter; }, 1e-3);
    if (!std::isfinite(kept_ + mean_square))
      Refuse(
          "the label or its selection is not finite, or varies too fast with z to average, as at a "
          "pole");
    // The widest Gaussian of Laplace's noise stands at the end of an endless series.
    const NoiseComponent& widest = labels_.noise.front();
    if (labels_.teacher.noise_law == NoiseLaw::kLaplace &&
        widest.share * Square(LabelSize(5 * std::sqrt(labels_.signal + widest.variance))) >
            1e-6 * (1 + mean_square))
      Refuse("the labels grow too fast with z for the tails of Laplace's noise");
    if (mean_square > 0) label_size_ = std::sqrt(mean_square);
  }

  [[nodiscard]] Response Average(const Problem& problem, const Overlaps& overlaps, Averaging how,
                                 const Visitor& visit) const override {
    const Loss& loss = problem.loss;
    Response sums;
    for (const NoiseComponent& noise : labels_.noise) {
      const double variance = std::max(labels_.signal + noise.variance, 1e-300);
      const Jet c = overlaps.m / variance;
      const Jet unexplained =
          overlaps.orthogonal + (overlaps.q - overlaps.orthogonal) * (noise.variance / variance);
      const auto add = [&](const Slice& slice, Response& response) {
        const double share = slice.share * selection_.Keep(slice.label, slice.z);
        const double importance =
            noise.share * share / kept_ * (1 + Square(slice.label / label_size_));
        if (share == 0 || (!how.steep && importance < (how.rough ? 1e-9 : kNegligibleShare)))
          return;
        Population population = PopulationOf(loss, slice, share, overlaps.intercept + c * slice.z,
                                             unexplained, variance, how.anchor);
        if (!how.steep) population.density.Coarsen(importance * (how.rough ? 1e-10 : 1));
        population.importance = noise.share * (how.rough ? 1e-7 : 1);
        visit(population, response);
      };
      // A small residual is a difference of large numbers, and has few digits to converge to.
      const bool classes = labels_.teacher.classifies();
      const double digits_left = classes ? 1 : 1e5 * std::sqrt(unexplained.a / overlaps.q.a);
      const double importance = std::min(
          {how.rough ? 1e-6 : 1, 1e3 * noise.share * (1 + noise.variance / Square(label_size_)),
           std::max(digits_left, 1e-6)});
      Response part =
          OverOutput(variance,
                     {.smooth = loss.AtLabel(1).knots().empty(),
                      .residual = loss.argument() == Loss::Argument::kResidual,
                      .rough = how.rough,
                      .importance = importance,
                      .tilt = how.steep ? std::min(std::abs(c.a) * std::sqrt(variance), 12.0) : 0},
                     add);
      part.signal += c * part.shrinkage;
      sums.Add(noise.share, part);
    }
    return sums;
  }

  [[nodiscard]] double kept() const override { return kept_; }
  [[nodiscard]] double label_size() const override { return label_size_; }
  [[nodiscard]] bool has_rough_averages() const override { return true; }
  [[nodiscard]] double WeightOfClass(double label) const override {
    return class_weights_[label > 0 ? 1 : 0];
  }

 private:
  // Over all points, but for the components of the noise with less than this share.
  [[nodiscard]] double Mean(const std::function<double(const Slice&)>& value,
                            double least_share = 0) const {
    const auto add = [&](const Slice& slice, Response& sums) {
      sums.mass += slice.share * value(slice);
    };
    double mean = 0;
    for (const auto& [share, variance] : labels_.noise) {
      if (share >= least_share) mean += share * OverOutput(labels_.signal + variance, {}, add).mass;
    }
    return mean;
  }

  [[nodiscard]] double LabelSize(double z) const {
    const LabelLaw& law = labels_.teacher.law;
    if (const Expression* label = law.scatter())
      return 1 + std::abs((*label)(z, -1)) + std::abs((*label)(z, 1));
    return 1 + std::abs(law.Outcomes(z, true).back().label);
  }

  // omega has this mean and variance, and z the variance `of_z`.
  [[nodiscard]] Population PopulationOf(const Loss& loss, const Slice& slice, double share,
                                        const Jet& mean, const Jet& variance, double of_z,
                                        double anchor) const {
    const double y = slice.label;
    const double weight = selection_.Weight(y, slice.z);
    const bool classes = labels_.teacher.classifies();
    const double sign = classes ? y : 1;
    const Jet centre = loss.argument() == Loss::Argument::kResidual ? mean - y : sign * mean;
    // Rounding must resolve the Gaussian. This blur changes an average by at most 1e-10 of itself.
    const double least = 1e-10 * Square(centre.a) + (classes ? 0 : 1e-28 * Square(label_size_));
    const Jet total = variance + slice.scatter;
    FieldDensity density;
    density.AddGaussian(share, centre, total.a > least ? total : Jet(least), sign * slice.z / of_z,
                        sign);
    if (classes) return OfClass(loss, y, std::move(density), weight, anchor);
    return {loss.AtLabel(y), std::move(density), -kInfinity, loss.by_label() ? y : 0, weight};
  }

  // Over a centred Gaussian z.
  [[nodiscard]] Response OverOutput(double variance, const ShortCuts& allowed,
                                    const SliceVisitor& visit) const {
    const Teacher& teacher = labels_.teacher;
    const double deviation = std::sqrt(variance);
    const auto at = [&](double x) {
      const double z = deviation * x;
      if (teacher.law.scatter() != nullptr) return OverScatter(z, NormalDensity(x), allowed, visit);
      Response sums;
      for (const auto [label, unflipped] :
           teacher.law.Outcomes(z, allowed.smooth && !selection_.uses_label())) {
        const double probability = teacher.flip + (1 - 2 * teacher.flip) * unflipped;
        if (probability > 0) visit({z, label, 0, probability * NormalDensity(x)}, sums);
      }
      return sums;
    };
    const auto size = [&](double x) { return LabelSize(deviation * x); };
    std::vector<double> edges = EdgesOf(size, kinks_, deviation, allowed.rough);
    edges.front() -= allowed.tilt;
    edges.back() += allowed.tilt;
    return Adaptively(edges, at, allowed.importance);
  }

  // Over e, at one z.
  [[nodiscard]] Response OverScatter(double z, double share, const ShortCuts& allowed,
                                     const SliceVisitor& visit) const {
    const Expression& label = *labels_.teacher.law.scatter();
    const double degree = label.Degree({0, 1});
    Path path{[&](double x) {
                return Expression::Inputs{label.Evaluate<double>({z, x}), z};
              },
              {degree, 0},
              FindKinks(label, Path::Along(1, z))};
    Response sums;
    if (degree == 0) {
      ForEachInterval(path.kinks, [&](double low, double high) {
        const double probability = NormalSlice(low, high).share;
        if (probability > 0) visit({z, label(z, Inside(low, high)), 0, share * probability}, sums);
      });
      return sums;
    }
    if (degree == 1 && path.kinks.empty() && allowed.residual && !selection_.uses_label()) {
      visit({z, label(z, 0), Square(label(z, 1) - label(z, 0)), share}, sums);
      return sums;
    }
    for (const Expression* formula : {selection_.weight(), selection_.keep()}) {
      if (formula != nullptr) path.kinks = FindKinks(*formula, path);
    }
    const auto size = [&](double x) { return 1 + std::abs(label(z, x)); };
    const auto at = [&](double x) {
      Response part;
      visit({z, label(z, x), 0, share * NormalDensity(x)}, part);
      return part;
    };
    // Far out in z, the rough panels are accurate enough.
    return Adaptively(EdgesOf(size, path.kinks, 1, allowed.rough || share < 1e-7), at,
                      share * allowed.importance);
  }

  LabelParameters labels_;
  Selection selection_;
  std::vector<double> kinks_;
  double kept_ = 1;
  double label_size_ = 1;
  std::array<double, 2> class_weights_{};  // Of -1 and +1.
};

}  // namespace

SharedPopulations PopulationsByOutput(const LabelParameters& labels, const Selection& selection) {
  return std::make_shared<OutputPopulations>(labels, selection);
}

}  // namespace replicurve
