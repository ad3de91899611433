// Any labels, loss and selection, by an outer integral over z. For one component of the noise, z
// has the variance S, and given z the student's output is
//
//   omega = b + c z + tau xi,      c = m / S,      tau^2 = q - m^2 / S,
//
// with xi standard normal. So the points with one z and one label are a Gaussian population. By
// Stein's lemma, the mean derivative of the displacement in z is E R z / S + c E S.

#include <algorithm>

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
                            double deviation) {
  std::vector<double> edges = {-5, -2.5, 0, 2.5, 5};
  for (const double side : {-1, 1}) {
    double reach = 8.5;
    while (NormalDensity(reach) * Square(label_size(side * reach) / label_size(0)) >
           1e3 * kNegligibleShare) {
      edges.push_back(side * reach);
      reach += 2;
      if (reach > 30) Refuse("the labels grow too fast with z to have a variance");
    }
    edges.push_back(side * reach);
  }
  const auto [low, high] = std::ranges::minmax(edges);
  for (const double kink : kinks) edges.push_back(std::clamp(kink / deviation, low, high));
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

Response OrFailure(const std::optional<Response>& sums) {
  return sums.value_or(Response{.mass = kNan});
}

class OutputPopulations final : public Populations {
 public:
  OutputPopulations(LabelParameters labels, Selection selection)
      : labels_(std::move(labels)), selection_(std::move(selection)) {
    const LabelLaw& law = labels_.teacher.law;
    std::vector<double> kinks = KinksOf(law, selection_, 1);
    if (law.classifies())
      std::ranges::copy(KinksOf(law, selection_, -1), std::back_inserter(kinks));
    Response sums;
    for (const auto& [share, variance] : labels_.noise) {
      const double deviation = std::sqrt(labels_.signal + variance);
      edges_.push_back(
          EdgesOf([&](double x) { return LabelSize(deviation * x); }, kinks, deviation));
      sums.Add(share, Integrate(edges_.size() - 1, {}, [&](const Slice& slice, Response& part) {
                 part.mass += slice.share * selection_.Keep(slice.label, slice.z);
                 if (share > 0.01)
                   part.squared_error += slice.share * (Square(slice.label) + slice.scatter);
               }));
    }
    if (std::isnan(sums.mass)) Refuse("the labels' formulas vary too fast with z, or have a pole");
    kept_ = sums.mass;
    label_size_ = std::sqrt(sums.squared_error);
  }

  [[nodiscard]] Response Average(const Problem& problem, const Overlaps& overlaps,
                                 double /*anchor*/, const Visitor& visit) const override {
    const Loss& loss = problem.loss;
    const Simplifications allowed{.smooth = loss.AtLabel(1).knots().empty(),
                                  .residual = loss.argument() == Loss::Argument::kResidual};
    Response sums;
    for (std::size_t k = 0; k < edges_.size(); ++k) {
      const auto [share, noise] = labels_.noise[k];
      const double variance = std::max(labels_.signal + noise, 1e-300);
      const Jet c = overlaps.m / variance;
      const Jet unexplained =
          overlaps.orthogonal + (overlaps.q - overlaps.orthogonal) * (noise / variance);
      Response part = Integrate(k, allowed, [&](const Slice& slice, Response& response) {
        const double keep = selection_.Keep(slice.label, slice.z);
        if (keep * slice.share * (1 + Square(slice.label / label_size_)) < kNegligibleShare * kept_)
          return;
        visit(PopulationOf(loss, slice, keep, overlaps.intercept + c * slice.z, unexplained,
                           slice.z / variance),
              response);
      });
      part.signal += c * part.shrinkage;
      sums.Add(share, part);
    }
    return sums;
  }

  [[nodiscard]] double kept() const override { return kept_; }
  [[nodiscard]] double label_size() const override { return label_size_ > 0 ? label_size_ : 1; }

 private:
  // What the loss allows.
  struct Simplifications {
    bool smooth = true;    // Some counts may stand for their neighbours.
    bool residual = true;  // Gaussian scatter of the labels may be put on omega instead.
  };

  [[nodiscard]] double LabelSize(double z) const {
    const LabelLaw& law = labels_.teacher.law;
    if (const Expression* label = law.scatter())
      return 1 + std::abs((*label)(z, -1)) + std::abs((*label)(z, 1));
    return 1 + std::abs(law.Outcomes(z, true).back().label);
  }

  [[nodiscard]] Population PopulationOf(const Loss& loss, const Slice& slice, double keep,
                                        const Jet& mean, const Jet& variance, double signal) const {
    const double y = slice.label;
    Population population{.loss = loss.AtLabel(y), .weight = selection_.Weight(y, slice.z)};
    const bool on_margins = loss.argument() == Loss::Argument::kMargin;
    const bool on_residuals = loss.argument() == Loss::Argument::kResidual;
    const double sign = on_margins ? y : 1;
    const Jet centre = on_residuals ? mean - y : sign * mean;
    population.target = on_margins ? 1 : on_residuals ? 0 : y;
    population.zero = on_margins ? 0 : -kInfinity;
    // Rounding must resolve the Gaussian. This blur changes an average by at most 1e-10 of itself.
    const double least = 1e-10 * Square(centre.a) + 1e-24 * Square(label_size());
    const Jet total = variance + slice.scatter;
    population.density.AddGaussian(keep * slice.share, centre, total.a > least ? total : Jet(least),
                                   sign * signal, sign);
    population.density.Coarsen(keep * slice.share / kept_ * (1 + Square(y / label_size())));
    return population;
  }

  // Over z, for one component of the noise.
  [[nodiscard]] Response Integrate(std::size_t component, Simplifications allowed,
                                   const SliceVisitor& visit) const {
    const Teacher& teacher = labels_.teacher;
    const double deviation = std::sqrt(labels_.signal + labels_.noise[component].variance);
    return OrFailure(IntegrateAdaptively<Response>(edges_[component], [&](double x) {
      const double z = deviation * x;
      if (teacher.law.scatter() != nullptr) return OverScatter(z, NormalDensity(x), allowed, visit);
      Response sums;
      for (auto [label, probability] :
           teacher.law.Outcomes(z, allowed.smooth && !selection_.uses_label())) {
        probability = teacher.flip + (1 - 2 * teacher.flip) * probability;
        if (probability > 0) visit({z, label, 0, probability * NormalDensity(x)}, sums);
      }
      return sums;
    }));
  }

  // Over e, at one z.
  [[nodiscard]] Response OverScatter(double z, double share, Simplifications allowed,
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
    return OrFailure(IntegrateAdaptively<Response>(
        EdgesOf(size, path.kinks, 1),
        [&](double x) {
          Response part;
          visit({z, label(z, x), 0, share * NormalDensity(x)}, part);
          return part;
        },
        share));
  }

  LabelParameters labels_;
  Selection selection_;
  std::vector<std::vector<double>> edges_;  // For each component of the noise, in its deviations.
  double kept_ = 1;
  double label_size_ = 1;
};

}  // namespace

SharedPopulations PopulationsByOutput(const LabelParameters& labels, const Selection& selection) {
  return std::make_shared<OutputPopulations>(labels, selection);
}

}  // namespace replicurve
