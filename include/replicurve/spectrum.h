#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace replicurve {

// `multiplicity` modes of the feature covariance that share an eigenvalue, and the variance of
// the teacher's output that lies in all of them together.
struct Level {
  double eigenvalue = 0;
  double power = 0;
  double multiplicity = 1;
};

// Levels that stay where they are, such as in a mapped file, and are read a block at a time.
struct LevelRows {
  std::size_t count = 0;
  std::function<void(std::size_t first, std::span<Level> block)> read;  // Thread-safe.
  std::function<std::string(std::size_t row)> locate;  // Names a row's place, for messages.
  std::vector<std::string> notes;                      // Of the reader; they become the spectrum's.
};

// All that follows the leading levels of an infinite spectrum.
struct Tail {
  double trace = 0;
  double power = 0;
  double eigenvalue_by_trace = 0;  // Mean eigenvalue, weighted by eigenvalue.
  double eigenvalue_by_power = 0;  // Mean eigenvalue, weighted by power.
};

// At the resolution t, a mode of eigenvalue eta is learned to the fraction h = eta / (eta + t),
// and g = t / (eta + t) is missed. Each field sums the product that it names over the levels,
// weighted by multiplicity or by power. Since dh / d ln t = -h g, they are also each other's
// derivatives. Each is summed directly, because differences such as df1 - df2 cancel.
struct SpectralSums {
  double modes_h = 0;   // df1, the effective dimension.
  double modes_hh = 0;  // df2.
  double modes_hg = 0;
  double modes_hhg = 0;
  double power_h = 0;   // a1.
  double power_hh = 0;  // a2.
  double power_hg = 0;
  double power_hhg = 0;
  double power_g = 0;   // Includes the unlearnable power, where g = 1.
  double power_gg = 0;  // The bias; likewise.
  double power_hgg = 0;
};

// The same off the real axis, where |arg t| < pi.
struct ComplexSums {
  std::complex<double> modes_h;
  std::complex<double> modes_hg;
  std::complex<double> power_g;
  std::complex<double> power_hg;
};

// df1 = whole + gained - lost, where `whole` counts the modes above t, `lost` sums their g, and
// `gained` sums h over the others. In this form df1 - n keeps its digits when t lies in a gap.
struct SplitDimension {
  double whole = 0;
  double gained = 0;
  double lost = 0;
  double gained_rate = 0;  // -d gained / d ln t
  double lost_rate = 0;    // d lost / d ln t
};

// Features and a teacher, as a rotation-invariant student sees them. Construction checks the
// levels and compresses them, so that a sum costs the same for any number of modes. A Spectrum is
// immutable, and cheap to copy.
class Spectrum {
 public:
  static constexpr double kInfinite = std::numeric_limits<double>::infinity();
  static constexpr double kSmallestEigenvalue = 1e-300;  // Below it, an eigenvalue counts as zero.
  static constexpr double kLargestTotal = 1e300;         // Of eigenvalues, powers or modes.
  static constexpr double kLargestDecay = 20;
  static constexpr double kMostModes = 1e15;  // Of a finite power law or an isotropic spectrum.

  // Levels in any order. A negative eigenvalue or power within 1e-6 of the largest is rounding
  // error, and becomes zero with a note. Throws InputError for any other negative or non-finite
  // value, a multiplicity that is not a whole number, or no positive eigenvalue.
  explicit Spectrum(std::vector<Level> levels, std::vector<std::string> notes = {});
  explicit Spectrum(LevelRows rows, int threads = 1);

  // Covariance I / dimension, and a teacher of variance 1.
  static Spectrum Isotropic(double dimension);

  // Eigenvalue k^-eigenvalue_decay and power k^-power_decay for k = 1..modes. With infinitely
  // many modes both decays must exceed 1.
  static Spectrum PowerLaw(double eigenvalue_decay, double power_decay, double modes = kInfinite);

  // The same features, with the teacher rescaled to this variance.
  [[nodiscard]] Spectrum WithSignal(double variance) const;

  // For a mixture x = y mu + features, with mu along the teacher's weights and the Mahalanobis
  // length `separation`: the same eigenvalues, with mu_k^2 / eigenvalue as the power.
  [[nodiscard]] Spectrum ClassMean(double separation) const;

  // The same power, with eigenvalues in proportion to the power of each mode. These are the
  // features of a student whose Gaussian prior matches the teacher.
  [[nodiscard]] Spectrum TeacherAsPrior() const;

  [[nodiscard]] double rank() const;  // Modes with a positive eigenvalue; may be kInfinite.
  [[nodiscard]] double trace() const;
  [[nodiscard]] double signal() const;       // The teacher's variance: all the power.
  [[nodiscard]] double unlearnable() const;  // The power on zero eigenvalues.
  [[nodiscard]] double largest_eigenvalue() const;
  [[nodiscard]] double smallest_eigenvalue() const;  // Of the positive ones; 0 if infinitely many.
  [[nodiscard]] double finest_resolution() const;    // The least t at which the sums are right.
  [[nodiscard]] const std::vector<std::string>& notes() const;

  // For finite t >= finest_resolution(); on a finite spectrum, Sums also takes t from 0 down to
  // minus the least eigenvalue. The relative error is about 1e-13.
  [[nodiscard]] SpectralSums Sums(double t) const;
  [[nodiscard]] ComplexSums Sums(std::complex<double> t) const;
  [[nodiscard]] SplitDimension Dimension(double t) const;
  [[nodiscard]] double LogDeterminant(double t) const;  // The sum over modes of ln(1 + eta / t).

  // For random features: the sums of their inputs, at the resolution of the mean student over all
  // draws of the features.
  [[nodiscard]] std::optional<SpectralSums> InputSums(double t) const;

  // The uncompressed levels, largest eigenvalue first: `most` of them, or all if there are fewer.
  [[nodiscard]] double level_count() const;  // May be kInfinite; 0 for random features.
  [[nodiscard]] std::vector<Level> Levels(std::size_t most) const;
  [[nodiscard]] std::vector<Level> LevelsAsGiven() const;  // All, of a finite spectrum.
  [[nodiscard]] bool listed() const;  // It was made from a list, and not from a formula.
  [[nodiscard]] Tail TailAfter(std::size_t levels) const;  // For an infinite spectrum only.

  // For the library's own sources.
  struct Contents;
  explicit Spectrum(std::shared_ptr<const Contents> contents);

 private:
  std::shared_ptr<const Contents> contents_;
  double power_scale_ = 1;
};

}  // namespace replicurve
