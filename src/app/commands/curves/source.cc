#include "app/commands/curves/source.h"

#include <Eigen/Core>
#include <algorithm>

#include "app/parameters/problem_options.h"
#include "io/numeric_file.h"
#include "linalg/lapack.h"
#include "replicurve/covariance.h"
#include "replicurve/spectrum_file.h"

#include "base/refuse.h"

namespace replicurve {
namespace {

// A list, or the column of that name in a table.
std::vector<double> ReadEigenvalues(const Input& input) {
  Array array = ReadArray(input);
  const std::vector<std::string>& names = array.column_names;
  const auto named = std::ranges::find(names, "eigenvalue");
  const std::size_t column = named == names.end() ? 0 : named - names.begin();
  if (named == names.end()) array = array.AsList();
  std::vector<double> eigenvalues(array.rows);
  array.ReadColumn(column, 0, eigenvalues);
  return eigenvalues;
}

std::vector<NamedSweep> PowerLawSweeps(const Options& options) {
  const std::string& text = options.Text("power-law");
  const std::vector<std::string> decays = Split(text, ',');
  if (decays.size() != 2) Refuse("--power-law takes two exponents, as 1.5,2; not '{}'", text);
  const Bounds& domain = FindOption("power-law").domain;
  std::vector<NamedSweep> sweeps = {{"eigenvalue_decay", {decays[0], "power-law", domain, '/'}},
                                    {"power_decay", {decays[1], "power-law", domain, '/'}}};
  if (options.Has("modes")) sweeps.push_back({"modes", options.SweepOf("modes")});
  return sweeps;
}

}  // namespace

void Source::ReadCovariance(const Options& options) {
  const auto matrix = [&](const char* name) { return MatrixOf(ReadArray(options.InputOf(name))); };
  const Array covariance_file = ReadArray(options.InputOf("covariance"));
  const Array weights_file = ReadArray(options.InputOf("teacher-weights")).AsList();
  if (weights_file.row_names != covariance_file.column_names &&
      std::ranges::is_permutation(weights_file.row_names, covariance_file.column_names)) {
    Refuse("{} and {} name the features in different orders", covariance_file.name,
           weights_file.name);
  }
  const Eigen::MatrixXd covariance = MatrixOf(covariance_file);
  const Eigen::VectorXd weights = MatrixOf(weights_file);
  const BlasThreads blas(options.threads());
  unscaled_ = options.Has("cross-covariance")
                  ? SpectrumOfCovariance(covariance, weights, matrix("teacher-covariance"),
                                         matrix("cross-covariance"))
                  : SpectrumOfCovariance(covariance, weights);
  if (options.Has("test-covariance"))
    shift_ = std::make_shared<const CovariateShift>(covariance, weights, matrix("test-covariance"));
}

Source::Source(const Options& options)
    : kind_(options.OneOf({"isotropic", "power-law", "spectrum", "covariance", "sphere",
                           "hypercube", "gaussian", "data"})),
      architecture_(options, kind_) {
  if (kind_ != "covariance" && options.Has("cross-covariance"))
    Refuse("--cross-covariance needs --covariance, not --{}", kind_);
  for (const char* name : {"prior", "density"}) {
    if (kind_ != "isotropic" && options.Has(name))
      Refuse("--{} needs --isotropic, not --{}", name, kind_);
  }
  options.RefuseWith("test-spectrum", {"covariance", "signal", "width", "budget", "scale"});
  options.RefuseWith("test-covariance", {"cross-covariance", "signal", "width", "budget", "scale"});
  const auto add_sweeps = [&](std::initializer_list<const char*> names) {
    for (NamedSweep& sweep : SweepsOf(options, names)) sweeps_.push_back(std::move(sweep));
  };
  if (kind_ == "power-law") {
    sweeps_ = PowerLawSweeps(options);
  } else if (kind_ == "covariance") {
    ReadCovariance(options);
  } else if (kind_ == "spectrum") {
    const Input file = options.InputOf(kind_);
    unscaled_ = options.Has("spectrum-power")
                    ? ReadSpectrum(file, options.InputOf("spectrum-power"), options.threads())
                    : ReadSpectrum(file, options.threads());
  } else {
    sweeps_.push_back({"dimension", options.SweepOf(kind_)});
  }
  if (architecture_.has_kernel()) add_sweeps({"degree", "smoothness", "length-scale", "depth"});
  if (!unscaled_ && GridSize(sweeps_) == 1) unscaled_ = Unscaled(Grid(sweeps_), 0);
  add_sweeps({"balance", "density", "mixture", "signal"});
  if (!architecture_.has_kernel()) add_sweeps({"depth"});
  add_sweeps({"width"});

  if (options.Has("test-spectrum")) {
    if (!unscaled_) Refuse("--test-spectrum needs one spectrum for training, not a sweep");
    shift_ = std::make_shared<const CovariateShift>(
        *unscaled_, ReadEigenvalues(options.InputOf("test-spectrum")));
  }
}

std::vector<std::string> Source::notes() const {
  return unscaled_ ? unscaled_->notes() : std::vector<std::string>();
}

Spectrum Source::Unscaled(const Grid& grid, std::size_t point) const {
  if (unscaled_) return *unscaled_;
  if (const std::optional<KernelModel> model = architecture_.KernelAt(grid, point))
    return KernelSpectrum(*model);
  if (kind_ == "isotropic") return Spectrum::Isotropic(grid.Find("dimension")->At(point));
  return Spectrum::PowerLaw(grid.Find("eigenvalue_decay")->At(point),
                            grid.Find("power_decay")->At(point),
                            grid.ValueOr("modes", point, Spectrum::kInfinite));
}

Spectrum Source::InputsAt(const Grid& grid, std::size_t point) const {
  if (const auto* separation = grid.Find("mixture"))
    return Unscaled(grid, point).ClassMean(separation->At(point));
  const Grid::Axis* signal = grid.Find(grid.Find("signal") != nullptr ? "signal" : "density");
  return signal == nullptr ? Unscaled(grid, point)
                           : Unscaled(grid, point).WithSignal(signal->At(point));
}

Spectrum Source::At(const Grid& grid, std::size_t point) const {
  const std::optional<RandomFeatures> features = architecture_.FeaturesAt(grid, point);
  return features ? FeatureSpectrum(InputsAt(grid, point), *features) : InputsAt(grid, point);
}

}  // namespace replicurve
