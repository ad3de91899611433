// Any real labels, for a Bayes-optimal student. With Z(y | omega) the likelihood of evidence.h,
//
//   fisher = E (d ln Z / d omega)^2,      entropy = -E ln Z,
//
// by an adaptive integral over the labels, of an integral over omega. Labels that are exactly
// link(z) are integrated through z.

#include <map>
#include <numeric>
#include <set>

#include "base/distinct.h"
#include "model/labels/evidence.h"
#include "theory/labels/continued.h"
#include "theory/labels/profile_density.h"
#include "theory/numerics/adaptive.h"

namespace replicurve {
namespace {

using Three = Integrals<3>;

constexpr double kOfProfiles = 0.01;  // Their ten digits do not repay a finer quadrature.

template <typename Integrand>
Eigen::Array3d Integral(std::vector<double> edges, const Integrand& integrand,
                        double importance = 1) {
  SortDistinct(edges);
  const auto sums = IntegrateAdaptively<Three>(
      edges, [&](double x) { return Three{integrand(x)}; }, importance);
  return sums ? sums->values : Eigen::Array3d::Constant(kNan);
}

class AnyLinkModel final : public LabelModel {
 public:
  explicit AnyLinkModel(LabelParameters parameters)
      : LabelModel(std::move(parameters)),
        inverse_(teacher, signal, noise),
        noise_variance_(VarianceOf(noise)),
        spread_(std::sqrt(signal + noise_variance_)) {
    if (!teacher.law.has_link()) return;
    for (const auto& [low, high, level] : inverse_.branches()) {
      if (level) {
        levels_.insert(*level);
        continue;
      }
      sloping_ += Integral(Edges(low, high, 0), [&](double z) -> Eigen::Array3d {
        const double log_slope = std::log(std::max(std::abs(teacher.law.Slope(z)), 1e-100));
        return NormalDensity(z / spread_) / spread_ * Eigen::Array3d(1, 0, log_slope);
      });
    }
  }

  [[nodiscard]] double accuracy() const override { return 1e-8; }

  [[nodiscard]] LabelInformation Information(double q, double mmse) const override {
    const double least = kLeastResolved * signal;
    const double resolved = std::max(mmse, least - noise_variance_);
    const auto fisher = [this](double at_q, double at_mmse) { return Resolved(at_q, at_mmse)(1); };
    // Exact labels have the entropy of z, which falls with the logarithm of its deviation.
    const double sharper = resolved > mmse && sloping_(0) > 0
                               ? sloping_(0) * std::log((mmse + noise_variance_) / least) / 2
                               : 0;
    return {Continued(fisher, q, mmse, noise_variance_),
            Resolved(std::max(q, least), resolved)(2) + sloping_(2) + sharper};
  }

  [[nodiscard]] double LeastSquaredError(double q, double mmse) const override {
    const LabelLaw& law = teacher.law;
    const double deviation = std::sqrt(mmse + noise_variance_);
    const auto variance_at = [&](double omega) {
      const double centre = law.Centre(omega);  // Moments about this do not cancel.
      std::vector<double> edges = {-9, -4, 0, 4, 9};
      for (const double kink : law.kinks())
        edges.push_back(deviation > 0 ? std::clamp((kink - omega) / deviation, -9.0, 9.0) : 0);
      const Eigen::Array3d moments = Integral(edges, [&](double x) -> Eigen::Array3d {
        const double z = omega + deviation * x;
        const double change = law.Centre(z) - centre;
        return NormalDensity(x) * Eigen::Array3d(1, change, Square(change) + law.Variance(z));
      });
      return moments(2) - Square(moments(1));
    };
    const double size = std::sqrt(std::max(q, 1e-30 * signal));
    std::vector<double> edges = {-9 * size, -4 * size, 0, 4 * size, 9 * size};
    for (const double kink : law.kinks()) {
      for (const double offset : {-8, 0, 8})
        edges.push_back(std::clamp(kink + offset * deviation, -9 * size, 9 * size));
    }
    return Integral(edges, [&](double omega) -> Eigen::Array3d {
      return NormalDensity(omega / size) / size * Eigen::Array3d(0, variance_at(omega), 0);
    })(1);
  }

 private:
  // Along a branch. Within a few of these deviations of its ends, the other branches matter.
  [[nodiscard]] std::vector<double> Edges(double low, double high, double deviation) const {
    std::vector<double> edges = {low, high};
    for (const double x : {-5.0, -2.5, 0.0, 2.5, 5.0})
      edges.push_back(std::clamp(x * spread_, low, high));
    if (8 * deviation < spread_ && inverse_.branches().size() > 1) {
      edges.push_back(std::min(low + 8 * deviation, high));
      edges.push_back(std::max(high - 8 * deviation, low));
    }
    return edges;
  }

  // The mass, and the integrands of the Fisher information and the entropy, at one label.
  [[nodiscard]] Eigen::Array3d AtLabel(double label, double q, double mmse) const {
    auto known = of_label_.find(label);
    if (known == of_label_.end()) known = of_label_.emplace(label, inverse_.Of(label)).first;
    const Profile& profile = *known->second.profile;
    const double size = std::sqrt(q);
    const double blur = kFieldReach * std::sqrt(mmse + noise_variance_);
    std::vector<Feature> features = {Feature::Gaussian(0, size)};
    AddFeatures(profile, mmse, noise, 0, 1, features);
    const auto [low, high] = profile.Support();
    Eigen::Array3d sums = Eigen::Array3d::Zero();
    ForEachNode(features, std::max(-kFieldReach * size, low - blur),
                std::min(kFieldReach * size, high + blur), [&](double omega, double width) {
                  const auto [likelihood, slope, curvature] =
                      known->second.Smoothed(omega, mmse, noise);
                  if (likelihood < 1e-12 * profile.largest() || likelihood <= 0) return;
                  sums += width * NormalDensity(omega / size) / size * likelihood *
                          Eigen::Array3d(1, Square(slope / likelihood), -std::log(likelihood));
                });
    return sums;
  }

  // The same for the label link(z), per unit of z and without the entropy of the slope there.
  [[nodiscard]] Eigen::Array3d AtRoot(double z, double q, double mmse) const {
    auto known = of_root_.find(z);
    if (known == of_root_.end())
      known = of_root_.emplace(z, inverse_.Of(teacher.law.Link(z), z)).first;
    const LabelEvidence& evidence = known->second;
    const double variance = mmse + noise_variance_;
    const double mean = q / (q + variance) * z;  // Of omega, given z.
    const double deviation = std::sqrt(q * variance / (q + variance));
    const bool alone = std::ranges::none_of(
        evidence.roots.begin() + 1, evidence.roots.end(),
        [&](const auto& root) { return std::abs(root.z - mean) < 40 * std::sqrt(variance); });
    const std::array features = {
        Feature::Uniform(0, alone || q < variance / 100 ? 4.5 : 1.5, kFieldReach)};
    Eigen::Array3d sums = Eigen::Array3d::Zero();
    ForEachNode(features, -kFieldReach, kFieldReach, [&](double x, double width) {
      const auto [likelihood, slope, curvature] =
          evidence.Smoothed(mean + deviation * x, mmse, noise);
      if (likelihood == 0) return;
      sums += width * NormalDensity(x) *
              Eigen::Array3d(1, Square(slope / likelihood),
                             -std::log(likelihood / evidence.roots.front().weight));
    });
    return NormalDensity(z / spread_) / spread_ * sums;
  }

  [[nodiscard]] Eigen::Array3d OverLink(double q, double mmse) const {
    Eigen::Array3d sums = Eigen::Array3d::Zero();
    for (const double level : levels_) sums += AtLabel(level, q, mmse);
    // Edges at powers of 2 let nearby variances share their nodes.
    const double deviation = std::exp2(std::ceil(std::log2(mmse + noise_variance_) / 2));
    for (const auto& [low, high, level] : inverse_.branches()) {
      if (!level)
        sums += Integral(Edges(low, high, deviation), [&](double z) { return AtRoot(z, q, mmse); });
    }
    return sums;
  }

  // Small counts are summed. Beyond, the sum equals an integral, and one fades into the other.
  [[nodiscard]] Eigen::Array3d OverLabels(double q, double mmse) const {
    const LabelLaw& law = teacher.law;
    std::vector<double> edges;
    for (const double x : {-5.0, -2.5, 0.0, 2.5, 5.0}) edges.push_back(law.Centre(x * spread_));
    std::vector<double> ends;
    for (int i = -85; i <= 85; ++i) {
      const double z = 0.1 * i * spread_;
      const double margin =
          std::sqrt((8.5 * 8.5 - Square(0.1 * i)) * law.Variance(z)) + (law.counts() ? 12 : 0);
      ends.insert(ends.end(), {law.Centre(z) - margin, law.Centre(z) + margin});
    }
    for (const auto& branch : inverse_.branches()) edges.push_back(law.Centre(branch.low));
    edges.insert(edges.end(), {std::ranges::min(ends), std::ranges::max(ends)});
    if (!law.counts())
      return Integral(
          edges, [&](double y) { return AtLabel(y, q, mmse); }, kOfProfiles);

    const auto continuous = [](double count) { return NormalCdf((count - 12) / 1.3); };
    Eigen::Array3d sums = Eigen::Array3d::Zero();
    for (int count = 0; count < 23; ++count)
      sums += (1 - continuous(count)) * AtLabel(count, q, mmse);
    std::erase_if(edges, [](double y) { return y < 40; });
    edges.insert(edges.end(), {2, 12, 22, 40});
    return sums +
           Integral(
               edges,
               [&](double y) -> Eigen::Array3d { return continuous(y) * AtLabel(y, q, mmse); },
               kOfProfiles);
  }

  [[nodiscard]] Eigen::Array3d Resolved(double q, double mmse) const {
    // Far along the curve, the same few points are asked for again and again.
    const auto key = std::pair(static_cast<float>(q / signal),
                               static_cast<float>((mmse + noise_variance_) / signal));
    const auto known = resolved_.find(key);
    if (known != resolved_.end() && std::abs(known->second.q - q) <= 1e-14 * q &&
        std::abs(known->second.mmse - mmse) <= 1e-14 * (mmse + noise_variance_))
      return known->second.sums;
    Eigen::Array3d sums = teacher.law.has_link() ? OverLink(q, mmse) : OverLabels(q, mmse);
    if (!(std::abs(sums(0) - 1) < 1e-8)) sums.setConstant(kNan);
    resolved_[key] = {q, mmse, sums};
    return sums;
  }

  struct Known {
    double q;
    double mmse;
    Eigen::Array3d sums;
  };

  LabelInverse inverse_;
  double noise_variance_;
  double spread_;                                    // Of z.
  std::set<double> levels_;                          // The labels of a link's flat branches.
  Eigen::Array3d sloping_ = Eigen::Array3d::Zero();  // Over the others: E 1, 0 and E ln |link'|.
  mutable std::map<double, LabelEvidence> of_label_;
  mutable std::map<double, LabelEvidence> of_root_;
  mutable std::map<std::pair<float, float>, Known> resolved_;
};

}  // namespace

LabelModelPointer ModelOfAnyLink(LabelParameters parameters) {
  return std::make_unique<AnyLinkModel>(std::move(parameters));
}

}  // namespace replicurve
