// The spectrally normalised margin bounds.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "base/refuse.h"
#include "linalg/lapack.h"
#include "replicurve/bounds.h"

namespace replicurve {
namespace {

using std::log;
using std::sqrt;

// [sum_i (b_i prod_(j != i) s_j)^(2/3)]^(3/2), with `shift` added to each norm.
double SpectralComplexity(const NetworkNorms& norms, double shift) {
  double sum = 0;
  for (const NetworkNorms::Layer& own : norms.layers) {
    double product = own.row_distances + shift;
    for (const NetworkNorms::Layer& other : norms.layers)
      product *= &other == &own ? 1 : other.spectral + shift;
    sum += std::pow(product, 2.0 / 3);
  }
  return std::pow(sum, 1.5);
}

double BartlettForm(const Evidence& evidence, const NetworkNorms& norms, double complexity,
                    double log_ways) {
  const auto [n, delta, training_error] = evidence;
  return training_error + 8 / n + complexity * log(2 * norms.widest) * log(n) / n +
         3 * sqrt((log(2 / delta) + log_ways) / (2 * n));
}

}  // namespace

NetworkNorms NormsOf(const std::vector<Eigen::MatrixXd>& weights,
                     const std::vector<Eigen::MatrixXd>& references) {
  if (weights.empty() || (!references.empty() && references.size() != weights.size()))
    Refuse("there are {} matrices of weights, and {} references", weights.size(),
           references.size());
  NetworkNorms norms;
  for (std::size_t l = 0; l < weights.size(); ++l) {
    const Eigen::MatrixXd& matrix = weights[l];
    if (l > 0 && matrix.cols() != weights[l - 1].rows()) {
      Refuse(
          "layer {} is {} x {}, but the one before has {} units; a matrix has a row for each unit, "
          "and a column for each input",
          l + 1, matrix.rows(), matrix.cols(), weights[l - 1].rows());
    }
    const Eigen::MatrixXd reference = references.empty() ? 0 * matrix : references[l];
    if (reference.rows() != matrix.rows() || reference.cols() != matrix.cols())
      Refuse("layer {} and its reference differ in shape", l + 1);
    if (!matrix.allFinite() || !reference.allFinite())
      Refuse("layer {} has weights that are not finite", l + 1);
    norms.layers.push_back(
        {ThinSvd(matrix).values(0), matrix.norm(), (matrix - reference).rowwise().norm().sum()});
    norms.widest =
        std::max(norms.widest, static_cast<double>(std::max(matrix.rows(), matrix.cols())));
  }
  return norms;
}

double FixedBartlettBound(const Evidence& evidence, const NetworkNorms& norms, double margin,
                          double input_norm) {
  return BartlettForm(
      evidence, norms,
      72 * input_norm * sqrt(evidence.samples) * SpectralComplexity(norms, 0) / margin, 0);
}

double BartlettBound(const Evidence& evidence, const NetworkNorms& norms, double margin,
                     double input_norm) {
  if (margin > evidence.samples) return kNan;
  const auto depth = static_cast<double>(norms.layers.size());
  const double data_norm = input_norm * sqrt(evidence.samples);
  double log_ways = log(2 * evidence.samples / margin) + 2 * log(2 + data_norm);
  for (const NetworkNorms::Layer& layer : norms.layers)
    log_ways += 2 * (log(2 + depth * layer.row_distances) + log(2 + depth * layer.spectral));
  return BartlettForm(evidence, norms,
                      144 * (1 + data_norm) * SpectralComplexity(norms, 1 / depth) / margin,
                      log_ways);
}

double NeyshaburBound(const Evidence& evidence, const NetworkNorms& norms, double margin,
                      double radius) {
  const auto [n, delta, training_error] = evidence;
  const auto depth = static_cast<double>(norms.layers.size());
  if (depth < 2 || n < 2) return kNan;
  double product = 1;
  double stable_ranks = 0;
  for (const NetworkNorms::Layer& layer : norms.layers) {
    product *= layer.spectral;
    stable_ranks += Square(layer.frobenius / layer.spectral);
  }
  const double divergence = Square(42 * std::numbers::e * depth * radius * product / margin) / 2 *
                            norms.widest * log(4 * depth * norms.widest) * stable_ranks;
  const double grid = std::ceil(depth * std::pow(n, 1 / (2 * depth)));
  return training_error + 4 * sqrt((divergence + log(6 * n * grid / delta)) / (n - 1));
}

}  // namespace replicurve
