#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace replicurve {

// One term of a mixture of centred Gaussians.
struct NoiseComponent {
  double share;
  double variance;
};

// The law of a label y given z, the teacher's output plus the label noise. A simulation makes its
// labels by Draw alone, and the theory goes by the description below it, so that each checks the
// other. A LabelLaw is immutable, and cheap to copy.
class LabelLaw {
 public:
  // `chance` is uniform on [0, 1).
  using Sampler = std::function<double(double z, double chance)>;

  // For z from `low` to `high`, y = offset + slope z.
  struct Piece {
    double low = 0;
    double high = 0;
    double offset = 0;
    double slope = 0;
    bool operator==(const Piece&) const = default;
  };

  // Real labels y = link(z). The link is smooth except at the `kinks`, where it may also jump.
  static LabelLaw Real(std::function<double(double)> link, std::vector<double> kinks = {});

  // Classes with the law of y = sign(z + noise), where this noise adds to the problem's own.
  static LabelLaw Classes(Sampler draw, std::vector<NoiseComponent> noise = {});

  // The class y is drawn first, and x = y mu + Gaussian features; see Spectrum::ClassMean.
  static LabelLaw Mixture();

  // One of LabelLaws(). Throws InputError for any other name.
  static LabelLaw Named(std::string_view name);

  LabelLaw() = default;  // y = z

  [[nodiscard]] double Draw(double z, double chance) const;  // Not for a mixture.

  [[nodiscard]] bool classifies() const;
  [[nodiscard]] bool is_mixture() const;
  [[nodiscard]] std::span<const NoiseComponent> noise() const;  // Of classes.

  // These describe real labels, and are false or empty for classes.
  [[nodiscard]] double Link(double z) const;
  [[nodiscard]] std::span<const double> kinks() const;  // In increasing order.
  [[nodiscard]] std::span<const Piece> pieces() const;  // Empty unless straight between the kinks.
  [[nodiscard]] bool even() const;                      // link(-z) = link(z)
  [[nodiscard]] bool odd() const;                       // link(-z) = -link(z)
  [[nodiscard]] bool is_linear() const;                 // y = z
  [[nodiscard]] bool is_absolute() const;               // y = |z|

  // Whether y tells z exactly, except on flat pieces, where it tells only the piece.
  [[nodiscard]] bool censors() const;

  bool operator==(const LabelLaw&) const = default;  // Whether one is a copy of the other.

 private:
  struct Definition;
  explicit LabelLaw(Definition definition);
  [[nodiscard]] const Definition& definition() const;

  std::shared_ptr<const Definition>
      definition_;  // Null for y = z, which then costs nothing to copy.
};

struct NamedLabelLaw {
  std::string_view name;
  std::string_view help;
  LabelLaw law;
};

// The laws that the program and the Python module know by name.
[[nodiscard]] std::span<const NamedLabelLaw> LabelLaws();

}  // namespace replicurve
