#include "model/kernels/angle_series.h"

#include <cmath>
#include <utility>

namespace replicurve {

Quad AngleSeries::Node(int index, int degree) {
  return kPi<Quad> / 2 * (1 - Cos(kPi<Quad> * index / degree));
}

// The terms are the discrete cosine transform of the values.
AngleSeries::AngleSeries(std::span<const Quad> values_at_nodes) {
  const std::size_t degree = values_at_nodes.size() - 1;
  std::vector<Quad> cosines(2 * degree);
  for (std::size_t i = 0; i < cosines.size(); ++i) cosines[i] = Cos(kPi<Quad> * i / degree);
  const auto weight = [degree](std::size_t i) { return i == 0 || i == degree ? 0.5 : 1.0; };
  std::vector<Quad> terms(degree + 1);
  for (std::size_t k = 0; k <= degree; ++k) {
    for (std::size_t i = 0; i <= degree; ++i)
      terms[k] += weight(i) * values_at_nodes[i] * cosines[i * k % cosines.size()];
    terms[k] *= Quad(2 * weight(k)) / degree;
  }
  *this = WithTerms(std::move(terms));
}

AngleSeries AngleSeries::WithTerms(std::vector<Quad> terms) {
  AngleSeries series;
  series.rounded_ = std::vector<double>(terms.begin(), terms.end());
  series.precise_ = std::move(terms);
  return series;
}

AngleSeries AngleSeries::Chopped(double size) const {
  std::vector<Quad> terms = precise_;
  while (terms.size() > 1 && std::abs(rounded_[terms.size() - 1]) < size) terms.pop_back();
  return WithTerms(std::move(terms));
}

AngleSeries AngleSeries::Integral() const {
  const auto term = [&](std::size_t k) { return k < precise_.size() ? precise_[k] : 0; };
  std::vector<Quad> terms(precise_.size() + 1);
  for (std::size_t k = 1; k < terms.size(); ++k) {
    terms[k] = kPi<Quad> * (term(k + 1) - (k == 1 ? 2 : 1) * term(k - 1)) / (4 * k);
    terms.front() -= terms[k];
  }
  return WithTerms(std::move(terms));
}

}  // namespace replicurve
