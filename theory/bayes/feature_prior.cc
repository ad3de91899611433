// The teacher's weights, as a student sees them through one layer of random features (Clarte et al.
// 2023). The features are Gaussian by equivalence, and the student knows their weights W.
//
// A mode of the inputs has the eigenvalue eta, and a weight of prior variance p. Evidence of
// precision q^ on the part of the teacher that the features can express gives the information
//
//   I = ln det(ridge + W diag(eta (1 + q^ p)) W') / 2,
//
// less its value at q^ = 0. So it is that of a Gaussian projection of the tilted eigenvalues
// eta~ = eta (1 + q^ p), whose resolution u solves F = df1~(u) + ridge / u. Then
//
//   mmse = unlearnable + 2 dI / dq^ = unlearnable + sum p eta / (eta~ + u).

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/features/spectrum_contents.h"
#include "theory/bayes/prior.h"
#include "theory/ridge/resolution.h"

namespace replicurve {
namespace {

// Each point of the curve sums over every level.
constexpr std::size_t kMostTiltedLevels = 100000;

class FeaturePrior final : public BayesPrior {
 public:
  FeaturePrior(const FeatureLayer& layer, double resolution, double unlearnable)
      : levels_(layer.inputs.Levels(kMostTiltedLevels)),
        width_(layer.width),
        ridge_(layer.ridge),
        resolution_(resolution),
        unlearnable_(unlearnable) {
    std::erase_if(levels_, [](const Level& level) { return level.eigenvalue == 0; });
    for (const auto& [eigenvalue, power, modes] : levels_) {
      if (power == 0) continue;
      strongest_ = std::max(strongest_, power / modes);
      weakest_ = std::min(weakest_, power / modes);
    }
  }

  [[nodiscard]] WeightPosterior At(double q_hat) const override {
    std::vector<Level> tilted = levels_;
    for (Level& level : tilted) level.eigenvalue *= 1 + q_hat * level.power / level.multiplicity;
    const double u0 = resolution_;
    const auto [status, u] = SolveResolution(Spectrum(tilted), width_, ridge_, u0);
    if (status != Status::kOk) return {kNan, kNan, kNan};

    // The difference of the equations for u and u0 gives u - u0 with no cancellation, and q too.
    double overlap = 0;
    double squares = 0;
    double stiffness = ridge_ / u / u0;
    WeightPosterior posterior{.mmse = unlearnable_, .unlearnable = unlearnable_};
    for (std::size_t k = 0; k < levels_.size(); ++k) {
      const auto& [eta, power, modes] = levels_[k];
      const double share = eta / (tilted[k].eigenvalue + u);
      overlap += power * share / (eta + u0);
      squares += power * share * (power / modes) * eta / (eta + u0);
      stiffness += modes * share / (eta + u0);
      posterior.mmse += power * share;
      posterior.information +=
          modes * (std::log1p(tilted[k].eigenvalue / u) - std::log1p(eta / u0)) / 2;
    }
    const double rise = q_hat * u0 * overlap / stiffness;  // u - u0
    posterior.q = q_hat * squares + rise * overlap;
    posterior.information += (width_ * std::log1p(rise / u0) - ridge_ * rise / u / u0) / 2;
    return posterior;
  }

  [[nodiscard]] double Resolution(double q_hat) const override { return 1 / q_hat; }
  [[nodiscard]] double unknown_weights() const override { return width_; }
  [[nodiscard]] double first_scale() const override { return 1 / strongest_; }
  [[nodiscard]] double last_scale() const override { return 1 / weakest_; }
  [[nodiscard]] double largest_q_hat() const override { return 1e100 / strongest_; }

 private:
  std::vector<Level> levels_;
  double width_;
  double ridge_;
  double resolution_;  // u at q^ = 0.
  double unlearnable_;
  double strongest_ = 0;  // The extremes of p.
  double weakest_ = kInfinity;
};

}  // namespace

BayesPriorPointer PriorThroughFeatures(const Spectrum& features, const Teacher& teacher) {
  FeatureLayer layer = *Spectrum::Contents::Of(features).layer;
  layer.inputs = layer.inputs.WithSignal(features.signal());
  // Enough features tell the inputs exactly.
  if (std::isinf(layer.width)) return PriorOf(layer.inputs, teacher);
  if (layer.inputs.level_count() == 0)
    Refuse("no theory here covers the Bayes-optimal student on more than one layer of features");
  if (layer.ridge == 0 && layer.width >= layer.inputs.rank()) return PriorOf(layer.inputs, teacher);
  if (layer.inputs.level_count() > kMostTiltedLevels) {
    Refuse(
        "the Bayes-optimal student on random features needs inputs of at most {} levels, not {}; "
        "--modes ends a power law",
        kMostTiltedLevels, layer.inputs.level_count());
  }
  return std::make_unique<FeaturePrior>(
      layer, SolveResolution(layer.inputs, layer.width, layer.ridge).t, features.unlearnable());
}

}  // namespace replicurve
