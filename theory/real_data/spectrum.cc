// The eigenvalues and target power of a pool, and the power laws that they follow.

#include <ceres/tiny_solver.h>
#include <ceres/tiny_solver_autodiff_function.h>

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/threads/parallel.h"
#include "replicurve/pool.h"
#include "theory/real_data/basis.h"

namespace replicurve {
namespace {

// The mean of a quantity over a run of modes.
struct Bin {
  double log_mode;
  double log_mean;
  double weight;
};

// ln(A k^-exponent + floor^2) against the bins, in the parameters ln A, exponent and floor.
template <int kParameters>
struct PowerLawMisfit {
  template <typename T>
  bool operator()(const T* parameters, T* residuals) const {
    using std::exp;
    using std::log;
    for (std::size_t i = 0; i < bins.size(); ++i) {
      T law = exp(parameters[0] - parameters[1] * bins[i].log_mode);
      if constexpr (kParameters == 3) law += parameters[2] * parameters[2];
      residuals[i] = bins[i].weight * (log(law) - bins[i].log_mean);
    }
    return true;
  }
  [[nodiscard]] int NumResiduals() const { return static_cast<int>(bins.size()); }

  std::vector<Bin> bins;
};

// Half-octaves of the modes from `first` to `last`, relative to the first. A power scatters like a
// chi-squared variable, so its mean over more modes weighs more.
std::vector<Bin> BinsOf(const std::vector<Level>& levels, double Level::*quantity,
                        std::size_t first, std::size_t last) {
  std::vector<Bin> bins;
  double unit = 0;
  for (std::size_t end = 0; first <= last; first = end) {
    end = std::min(last + 1, first + std::max<std::size_t>(2 * first / 5, 1));
    const auto count = static_cast<double>(end - first);
    double sum = 0;
    for (std::size_t k = first; k < end; ++k) sum += levels[k - 1].*quantity;
    if (sum <= 0) continue;
    if (bins.empty()) unit = sum / count;
    bins.push_back({std::log(static_cast<double>(first * (end - 1))) / 2,
                    std::log(sum / count / unit),
                    quantity == &Level::power ? std::sqrt(count) : 1});
  }
  return bins;
}

struct Fitted {
  FittedExponent law;
  double misfit = kInfinity;
};

// The standard error follows from the bins' scatter about the law.
template <int kParameters>
Fitted Fit(const std::vector<Bin>& bins, double exponent) {
  using Misfit = PowerLawMisfit<kParameters>;
  using Function = ceres::TinySolverAutoDiffFunction<Misfit, Eigen::Dynamic, kParameters>;
  const Misfit misfit{bins};
  const int degrees_of_freedom = misfit.NumResiduals() - kParameters;
  if (degrees_of_freedom < 3) return {};
  const Function function(misfit);
  const Eigen::Vector3d start(exponent * bins.front().log_mode, exponent,
                              std::exp(bins.back().log_mean / 2));
  Eigen::Vector<double, kParameters> parameters = start.head<kParameters>();
  ceres::TinySolver<Function> solver;
  solver.options.max_num_iterations = 500;
  solver.options.function_tolerance = 1e-13;
  solver.Solve(function, &parameters);

  Eigen::VectorXd residuals(misfit.NumResiduals());
  Eigen::Matrix<double, Eigen::Dynamic, kParameters> jacobian(residuals.size(), kParameters);
  function(parameters.data(), residuals.data(), jacobian.data());
  if (!((jacobian.transpose() * residuals).norm() <
        1e-4 * (1 + residuals.norm()) * jacobian.norm()))
    return {};
  const Eigen::Matrix<double, kParameters, kParameters> information =
      jacobian.transpose() * jacobian;
  return {{parameters(1),
           std::sqrt(residuals.squaredNorm() / degrees_of_freedom * information.inverse()(1, 1))},
          residuals.squaredNorm()};
}

FittedExponent FitExponent(const std::vector<Level>& levels, double Level::*quantity,
                           std::size_t last) {
  constexpr std::size_t kFirst = 3;  // The first modes follow no law.
  const std::vector<Bin> bins = BinsOf(levels, quantity, kFirst, last);
  Fitted best = Fit<2>(bins, 1);
  for (const double start : {1.0, 2.0, 4.0}) {
    const Fitted floored = quantity == &Level::power ? Fit<3>(bins, start) : Fitted();
    if (floored.misfit < (1 - 1e-6) * best.misfit) best = floored;
  }
  if (!(best.law.standard_error < std::max(std::abs(best.law.exponent), 0.5))) best.law = {};
  return {best.law.exponent, best.law.standard_error, kFirst, static_cast<double>(last)};
}

}  // namespace

PoolSpectrum SpectrumOfPool(const DataSet& data, const Learner& learner, int threads,
                            const Monitor& monitor) {
  Check(data, learner);
  threads = ThreadsFor(threads);
  const PoolBasis basis(data, learner, 0, threads, monitor);
  const BlasThreads blas(threads);
  const auto [values, vectors] = Diagonalise(basis.t);
  const Eigen::VectorXd powers =
      (vectors.transpose() * basis.labels_inside).rowwise().squaredNorm() / basis.size();
  PoolSpectrum spectrum;
  for (Eigen::Index k = values.size(); k-- > 0;)
    spectrum.levels.push_back({std::max(values(k), 0.0) * basis.unit / basis.size(), powers(k)});

  // Past a fraction of the pool, the eigenvalues are the pool's rather than the population's.
  const auto clear = static_cast<std::size_t>((values.array() > basis.finest_ridge).count());
  spectrum.eigenvalue_decay =
      FitExponent(spectrum.levels, &Level::eigenvalue,
                  std::min(clear, static_cast<std::size_t>(data.size()) / 8));
  spectrum.power_decay = FitExponent(spectrum.levels, &Level::power, clear);
  if (basis.nullity() > 0)
    spectrum.levels.push_back(
        {0, basis.labels_outside.squaredNorm() / basis.size(), basis.nullity()});
  return spectrum;
}

}  // namespace replicurve
