#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace replicurve {

// A bounded function g(z), such as the probability of a label, as Chebyshev polynomials on panels.
// It is quick to average over a Gaussian, however slow g is and however narrow the Gaussian.
class Profile {
 public:
  static constexpr int kTerms = 16;

  struct Panel {
    double low;
    double high;
    bool flat;  // Then only the first coefficient counts.
    std::array<double, kTerms> coefficients;
    std::array<double, kTerms> at_nodes;  // Of the Gauss-Legendre rule.
  };

  // z is mostly of the size `scale`, and g is taken to be constant beyond `reach`. The accuracy is
  // relative to the largest value. Throws InputError if g varies too fast.
  Profile(const std::function<double(double)>& g, std::span<const double> kinks, double scale,
          double reach, double accuracy);

  // E g(mean + deviation X) He_k(X) for a standard normal X and the Hermite polynomials 1, x,
  // x^2 - 1 and x^3 - 3x. Over deviation^k, that is the k-th derivative of the first in the mean.
  [[nodiscard]] std::array<double, 4> Smoothed(double mean, double deviation) const;

  [[nodiscard]] std::span<const Panel> panels() const { return panels_; }  // They cover the line.
  [[nodiscard]] std::span<const double> kinks() const { return kinks_; }
  [[nodiscard]] double largest() const { return largest_; }  // About the largest value.

  // The interval outside which it is 0.
  [[nodiscard]] std::pair<double, double> Support() const {
    const auto is_zero = [](const Panel& panel) { return panel.coefficients[0] == 0; };
    return {is_zero(panels_.front()) ? panels_.front().high : panels_.front().low,
            is_zero(panels_.back()) ? panels_.back().low : panels_.back().high};
  }

 private:
  void Append(Panel panel);

  std::vector<Panel> panels_;
  std::vector<double> kinks_;
  double accuracy_;
  double largest_ = 0;
};

}  // namespace replicurve
