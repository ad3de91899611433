#include "study/source.h"

#include <Eigen/Core>
#include <algorithm>

#include "io/numeric_file.h"
#include "replicurve/covariance.h"
#include "replicurve/spectrum_file.h"
#include "study/problem_options.h"
#include "support/lapack.h"
#include "support/memory.h"
#include "support/refuse.h"

namespace replicurve {
namespace {

Eigen::MatrixXd MatrixOf(const Array& array) {
  RequireMemory(sizeof(double) * static_cast<double>(array.rows * array.columns), array.name);
  Eigen::MatrixXd matrix(array.rows, array.columns);
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) {
    array.ReadColumn(j, 0, {matrix.col(j).data(), array.rows});
  }
  return matrix;
}

Spectrum ReadCovariance(const Options& options) {
  const auto matrix = [&](const char* name) { return MatrixOf(ReadArray(options.Text(name))); };
  const Array covariance_file = ReadArray(options.Text("covariance"));
  const Array weights_file = ReadArray(options.Text("teacher-weights")).AsList();
  if (weights_file.row_names != covariance_file.column_names &&
      std::ranges::is_permutation(weights_file.row_names, covariance_file.column_names)) {
    Refuse("{} and {} name the features in different orders", covariance_file.name,
           weights_file.name);
  }
  const Eigen::MatrixXd covariance = MatrixOf(covariance_file);
  const Eigen::VectorXd weights = MatrixOf(weights_file);
  // The last bits of the eigenvalues depend on the threads, and a seed promises the same numbers.
  const BlasThreads blas(options.command().command == kValidate ? 1 : options.threads());
  if (!options.Has("cross-covariance")) return SpectrumOfCovariance(covariance, weights);
  return SpectrumOfCovariance(covariance, weights, matrix("teacher-covariance"),
                              matrix("cross-covariance"));
}

std::vector<NamedSweep> PowerLawSweeps(const Options& options) {
  const std::string& text = options.Text("power-law");
  const std::vector<std::string> decays = Split(text, ',');
  if (decays.size() != 2) Refuse("--power-law takes two exponents, as 1.5,2; not '{}'", text);
  const Domain& domain = FindOption("power-law").domain;
  std::vector<NamedSweep> sweeps = {{"eigenvalue_decay", {decays[0], "power-law", domain, '/'}},
                                    {"power_decay", {decays[1], "power-law", domain, '/'}}};
  if (options.Has("modes")) sweeps.push_back({"modes", options.SweepOf("modes")});
  return sweeps;
}

}  // namespace

Source::Source(const Options& options) {
  const std::string kind = options.OneOf({"isotropic", "power-law", "spectrum", "covariance"});
  if (kind != "covariance" && options.Has("cross-covariance")) {
    Refuse("--cross-covariance needs --covariance, not --{}", kind);
  }
  if (kind == "isotropic") {
    sweeps_.push_back({"dimension", options.SweepOf(kind)});
  } else if (kind == "power-law") {
    sweeps_ = PowerLawSweeps(options);
  } else if (kind == "covariance") {
    from_files_ = ReadCovariance(options);
  } else if (options.Has("spectrum-power")) {
    from_files_ =
        ReadSpectrum(options.Text(kind), options.Text("spectrum-power"), options.threads());
  } else {
    from_files_ = ReadSpectrum(options.Text(kind), options.threads());
  }
  for (const char* name : {"prior", "density"}) {
    if (kind != "isotropic" && options.Has(name))
      Refuse("--{} needs --isotropic, not --{}", name, kind);
  }
  for (NamedSweep& sweep : SweepsOf(options, {"balance", "density", "mixture", "signal"}))
    sweeps_.push_back(std::move(sweep));
}

std::vector<std::string> Source::notes() const {
  return from_files_ ? from_files_->notes() : std::vector<std::string>();
}

Spectrum Source::At(const Grid& grid, std::size_t point) const {
  const auto unscaled = [&] {
    if (from_files_) return *from_files_;
    if (const auto* dimension = grid.Find("dimension"))
      return Spectrum::Isotropic(dimension->At(point));
    return Spectrum::PowerLaw(grid.Find("eigenvalue_decay")->At(point),
                              grid.Find("power_decay")->At(point),
                              grid.ValueOr("modes", point, Spectrum::kInfinite));
  };
  if (const auto* separation = grid.Find("mixture"))
    return unscaled().ClassMean(separation->At(point));
  const Grid::Axis* signal = grid.Find(grid.Find("signal") != nullptr ? "signal" : "density");
  return signal == nullptr ? unscaled() : unscaled().WithSignal(signal->At(point));
}

}  // namespace replicurve
