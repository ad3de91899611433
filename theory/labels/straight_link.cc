// y = link(s) for a link that is straight between its kinks, where s = z + noise has the variance
// S. The student's output is
//
//   omega = c s + tau xi,      c = m / S,      tau^2 = q - m^2 / S,
//
// with xi standard normal. On a piece, y = alpha + beta s, the residual
//
//   u = b - alpha + (c - beta) s + tau xi
//
// is jointly Gaussian with s, so each piece of the link adds a slice of a Gaussian to its density.
// By Stein's lemma, the derivative with respect to z is the weight s / S - c xi / tau.

#include <algorithm>
#include <array>

#include "base/normal_slice.h"
#include "theory/labels/label_model.h"

namespace replicurve {
namespace {

using Piece = LabelLaw::Piece;

// As far as an s of this deviation reaches.
std::vector<Piece> PiecesOf(const LabelLaw& law, double spread) {
  const double reach = kGaussianReach * spread;
  std::vector<Piece> pieces;
  for (const auto& [low, high, offset, slope] : law.pieces()) {
    if (low < reach && high > -reach)
      pieces.push_back({std::max(low, -reach), std::min(high, reach), offset, slope});
  }
  return pieces;
}

class LinkModel final : public LabelModel {
 public:
  explicit LinkModel(LabelParameters parameters)
      : LabelModel(std::move(parameters)),
        variance_(signal + VarianceOf(noise)),
        spread_(std::sqrt(variance_)),
        pieces_(PiecesOf(teacher.law, spread_)) {}

  [[nodiscard]] FieldDensity Density(const Overlaps& overlaps,
                                     double /*only_label*/) const override {
    FieldDensity density;
    const Jet c = overlaps.m / variance_;
    const Jet tau = sqrt(Blurred(Unexplained(overlaps), overlaps.intercept.a));
    const double reach = kGaussianReach * tau.a;
    for (const auto& [low, high, alpha, beta] : pieces_) {
      const Jet mean = overlaps.intercept - alpha;
      const Jet skew = (c - beta) * spread_ / tau;
      const Jet stretch = sqrt(1.0 + Square(skew));
      const Jet deviation = tau * stretch;
      const double at_low = mean.a + (c.a - beta) * low;
      const double at_high = mean.a + (c.a - beta) * high;
      density.AddSlice(
          {.mean = mean,
           .deviation = deviation,
           .low = low / spread_ * stretch,
           .high = high / spread_ * stretch,
           .skew = skew,
           .signal_along = -beta / deviation,
           .signal_across = (tau / spread_ + c * skew) / deviation,
           .from = std::min(at_low, at_high) - reach,
           .to = std::max(at_low, at_high) + reach},
          std::array{Feature::Gaussian(at_low, tau.a), Feature::Gaussian(at_high, tau.a)});
    }
    return density;
  }

  [[nodiscard]] double MeanSquaredError(const Overlaps& overlaps) const override {
    double error = Unexplained(overlaps).a;
    for (const auto& [low, high, alpha, beta] : pieces_) {
      error += NormalSlice(low / spread_, high / spread_)
                   .MeanSquare(overlaps.intercept.a - alpha,
                               (overlaps.m.a / variance_ - beta) * spread_);
    }
    return error;
  }

  // For a link that censors. On a sloping piece Z is a density in y, and on a flat one a
  // probability.
  [[nodiscard]] LabelInformation Information(double q, double mmse) const override {
    const double variance = mmse + VarianceOf(noise);
    if (variance == 0) {
      const bool flat =
          std::ranges::all_of(pieces_, [](const Piece& piece) { return piece.slope == 0; });
      return {kInfinity, flat ? 0 : -kInfinity};
    }
    const double deviation = std::sqrt(variance);
    LabelInformation information;
    ForEachOutput(q, deviation, [&](double omega, double weight) {
      for (const auto& [low, high, alpha, beta] : teacher.law.pieces()) {
        const auto [share, first, second] =
            NormalSlice((low - omega) / deviation, (high - omega) / deviation);
        if (share == 0) continue;
        information.fisher += weight * (beta == 0 ? first * (first / share) : second) / variance;
        information.entropy +=
            weight * (beta == 0
                          ? -share * std::log(share)
                          : share * GaussianEntropy(beta * beta * variance) + (second - share) / 2);
      }
    });
    return information;
  }

  [[nodiscard]] double LeastSquaredError(double q, double mmse) const override {
    const double deviation = std::sqrt(mmse + VarianceOf(noise));
    if (deviation == 0) return 0;
    double error = 0;
    ForEachOutput(q, deviation, [&](double omega, double weight) {
      const double centre = teacher.law.Link(omega);  // Moments about this do not cancel.
      double mean = 0;
      double square = 0;
      for (const auto& [low, high, alpha, beta] : teacher.law.pieces()) {
        const NormalSlice slice((low - omega) / deviation, (high - omega) / deviation);
        mean += slice.Mean(alpha + beta * omega - centre, beta * deviation);
        square += slice.MeanSquare(alpha + beta * omega - centre, beta * deviation);
      }
      error += weight * (square - mean * mean);
    });
    return error;
  }

 private:
  // tau^2
  [[nodiscard]] Jet Unexplained(const Overlaps& overlaps) const {
    return (overlaps.orthogonal * signal + overlaps.q * VarianceOf(noise)) / variance_;
  }

  // A flat piece puts a peak of width tau at u = b - alpha, and rounding must resolve it. This blur
  // changes an average by at most 1e-10 of the labels' mean square.
  [[nodiscard]] Jet Blurred(const Jet& tau_squared, double intercept) const {
    double least = 1e-20 * variance_;
    for (const Piece& piece : pieces_) {
      if (piece.slope == 0) least = std::max(least, 1e-10 * Square(intercept - piece.offset));
    }
    return tau_squared.a > least ? tau_squared : Jet(least);
  }

  // Averages over omega something that changes within this deviation of a kink.
  template <typename Visitor>
  void ForEachOutput(double q, double deviation, const Visitor& visit) const {
    const double size = std::sqrt(std::max(q, 1e-100 * signal));
    std::vector<Feature> features = {Feature::Gaussian(0, size)};
    for (const double kink : teacher.law.kinks())
      features.push_back(Feature::Uniform(kink, 2 * deviation, kGaussianReach * deviation));
    ForEachNode(features, -kFieldReach * size, kFieldReach * size, [&](double omega, double width) {
      visit(omega, width * NormalDensity(omega / size) / size);
    });
  }

  double variance_;  // S
  double spread_;    // Its square root.
  std::vector<Piece> pieces_;
};

}  // namespace

LabelModelPointer ModelOfStraightLink(LabelParameters parameters) {
  return std::make_unique<LinkModel>(std::move(parameters));
}

}  // namespace replicurve
