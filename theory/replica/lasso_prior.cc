// With an L1 penalty, each whitened weight is the penalty's proximal map of what the data show:
//
//   w = h soft(gain theta + sqrt(noise) Z, threshold / sqrt(eta)).
//
// Its averages over Z and theta are moments of truncated Gaussians (Donoho and Tanner 2009).

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "base/numbers.h"
#include "theory/replica/prior.h"

namespace replicurve {
namespace {

// The part of a standard normal Z beyond a cut.
struct Beyond {
  explicit Beyond(Jet its_cut)
      : cut(std::move(its_cut)), share(NormalCdf(-cut)), density(NormalDensity(cut)) {}

  // Of offset + slope Z, counting zero below the cut.
  [[nodiscard]] Jet Mean(const Jet& offset, const Jet& slope) const {
    return offset * share + slope * density;
  }
  [[nodiscard]] Jet MeanSquare(const Jet& offset, const Jet& slope) const {
    return (Square(offset) + Square(slope)) * share +
           slope * (2.0 * offset + slope * cut) * density;
  }

  Jet cut;
  Jet share;
  Jet density;
};

// E Z^2 over |Z| < cut. The series is for where the closed form cancels.
Jet InnerSecondMoment(const Jet& cut) {
  const double x = cut.a;
  const double density = NormalDensity(x);
  const double value = x < 0.02 ? 2 * density * x * x * x / 3 * (1 + x * x / 5 * (1 + x * x / 7))
                                : 1 - 2 * (NormalCdf(-x) + x * density);
  return Lift(value, 2 * x * x * density, cut);
}

// Modes that share an eigenvalue and a law of theta: a fixed size, or Gaussian. Either way the
// evidence is X = mean + deviation Z, and theta = fixed + loading Z + an independent rest.
class Modes {
 public:
  Modes(double count, double eigenvalue, double size, bool gaussian, const WeightEvidence& evidence)
      : count_(count),
        gaussian_(gaussian),
        size_(size),
        gain_(evidence.gain),
        multiple_(evidence.multiple),
        surplus_(evidence.surplus),
        h_(eigenvalue / (eigenvalue + evidence.t)),
        g_(evidence.t / (eigenvalue + evidence.t)),
        threshold_(evidence.threshold / std::sqrt(eigenvalue)),
        noise_(evidence.noise),
        mean_(gaussian ? Jet(0) : gain_ * size),
        deviation_(sqrt(gaussian ? noise_ + Square(gain_ * size) : noise_)),
        above_((threshold_ - mean_) / deviation_),
        below_((threshold_ + mean_) / deviation_),
        dead_(mean_.a == 0 ? erf(above_.cut / std::numbers::sqrt2)
                           : NormalCdf(above_.cut) - below_.share) {}

  [[nodiscard]] double active() const { return count_ * (above_.share.a + below_.share.a); }
  [[nodiscard]] Jet Df1() const { return count_ * h_ * (above_.share + below_.share); }
  [[nodiscard]] double Df2() const { return Square(h_.a) * active(); }

  // The sum of E theta (w - scale theta). The Gaussian case is Stein's lemma.
  [[nodiscard]] Jet Overlap(const Jet& scale) const {
    const Jet surplus = Surplus(scale);
    if (gaussian_) return count_ * Square(size_) * (2.0 * surplus * above_.share - scale * dead_);
    const Jet shift = h_ * threshold_;
    return count_ * size_ *
           (above_.Mean(surplus * size_ - shift, h_ * deviation_) -
            below_.Mean(-surplus * size_ - shift, h_ * deviation_) - scale * size_ * dead_);
  }

  // The sum of E (w - scale theta)^2, with no cancellation when that is small.
  [[nodiscard]] Jet Misfit(const Jet& scale) const {
    const Jet surplus = Surplus(scale);
    const Jet shift = h_ * threshold_;
    if (!gaussian_) {
      return count_ * (above_.MeanSquare(surplus * size_ - shift, h_ * deviation_) +
                       below_.MeanSquare(-surplus * size_ - shift, h_ * deviation_) +
                       Square(scale * size_) * dead_);
    }
    const Jet loading = gain_ * Square(size_) / deviation_;
    const Jet slope = surplus * loading + h_ * noise_ / deviation_;
    const Jet rest = Square(size_) * noise_ / Square(deviation_);
    return count_ * (2.0 * above_.MeanSquare(-shift, slope) +
                     Square(scale) * (Square(loading) * InnerSecondMoment(above_.cut) + rest));
  }

  // The sum of t w^2 / (2 eta) + threshold |w|.
  [[nodiscard]] double Penalty() const {
    const Jet size =
        above_.Mean(mean_ - threshold_, deviation_) + below_.Mean(-mean_ - threshold_, deviation_);
    return g_.a / h_.a * Misfit(Jet(0)).a / 2 + count_ * threshold_.a * h_.a * size.a;
  }

 private:
  // gain h - scale
  [[nodiscard]] Jet Surplus(const Jet& scale) const {
    return h_.a > 0.5 ? surplus_ + (multiple_ - scale) - gain_ * g_ : gain_ * h_ - scale;
  }

  double count_;
  bool gaussian_;
  double size_;
  Jet gain_;
  Jet multiple_;
  Jet surplus_;
  Jet h_;
  Jet g_;
  Jet threshold_;
  Jet noise_;
  Jet mean_;
  Jet deviation_;
  Beyond above_;
  Beyond below_;  // In -Z.
  Jet dead_;      // The share of weights that are zero.
};

}  // namespace

// Flattened, so that the derivatives which nothing reads are never computed.
[[gnu::flatten]] Weights LassoWeights(const Spectrum& spectrum, std::span<const Level> levels,
                                      const Teacher& teacher, const WeightEvidence& evidence) {
  std::vector<Modes> groups;
  groups.reserve(levels.size());
  for (const auto& [eigenvalue, power, multiplicity] : levels) {
    if (eigenvalue == 0) continue;
    const double nonzero = teacher.density * multiplicity;
    groups.emplace_back(nonzero, eigenvalue, std::sqrt(power / nonzero),
                        teacher.prior == Prior::kGaussian, evidence);
    if (nonzero < multiplicity)
      groups.emplace_back(multiplicity - nonzero, eigenvalue, 0, false, evidence);
  }
  Weights weights{.drift = -evidence.multiple * spectrum.unlearnable(), .nonzero = 0};
  for (const Modes& modes : groups) {
    weights.overlaps.m += modes.Overlap(Jet(0));
    weights.drift += modes.Overlap(evidence.multiple);
    weights.df1 += modes.Df1();
    weights.df2 += modes.Df2();
    weights.nonzero += modes.active() / spectrum.rank();
    weights.penalty += modes.Penalty();
  }
  const auto misfit = [&](const Jet& scale) {
    Jet sum = Square(scale) * spectrum.unlearnable();
    for (const Modes& modes : groups) sum += modes.Misfit(scale);
    return sum;
  };
  // The student is `along` times the teacher, and a part orthogonal to it.
  const Jet along = spectrum.signal() > 0 ? weights.overlaps.m / spectrum.signal() : Jet(0);
  weights.overlaps.orthogonal = misfit(along);
  weights.overlaps.q = weights.overlaps.orthogonal + along * weights.overlaps.m;
  weights.overlaps.excess = misfit(Jet(1));
  return weights;
}

}  // namespace replicurve
