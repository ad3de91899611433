#include "app/commands/curves/source.h"

#include <Eigen/Core>
#include <algorithm>

#include "base/refuse.h"
#include "io/numeric_file.h"
#include "linalg/lapack.h"
#include "replicurve/covariance.h"
#include "replicurve/spectrum_file.h"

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

Sweeps PowerLawSweeps(const Options& options) {
  const std::string& text = options.Text(kPowerLaw);
  const std::vector<std::string> decays = Split(text, ',');
  if (decays.size() != 2) Refuse("--power-law takes two exponents, as 1.5,2; not '{}'", text);
  const auto sweep = [](const std::string& decay) {
    return Sweep(decay, kPowerLaw.name, kPowerLaw.range, '/');
  };
  return options.SweepsOf(
      {kModes}, {{&kEigenvalueDecay, sweep(decays[0])}, {&kPowerDecay, sweep(decays[1])}});
}

Spectrum PowerLawAt(const Grid& grid, std::size_t point, double modes) {
  return Spectrum::PowerLaw(grid.At(kEigenvalueDecay, point), grid.At(kPowerDecay, point), modes);
}

}  // namespace

void Source::ReadCovariance(const Options& options) {
  const auto matrix = [&](const InputFile& file) {
    return MatrixOf(ReadArray(options.InputOf(file)));
  };
  const Array covariance_file = ReadArray(options.InputOf(kCovariance));
  const Array weights_file = ReadArray(options.InputOf(kTeacherWeights)).AsList();
  if (weights_file.row_names != covariance_file.column_names &&
      std::ranges::is_permutation(weights_file.row_names, covariance_file.column_names)) {
    Refuse("{} and {} name the features in different orders", covariance_file.name,
           weights_file.name);
  }
  const Eigen::MatrixXd covariance = MatrixOf(covariance_file);
  const Eigen::VectorXd weights = MatrixOf(weights_file);
  const BlasThreads blas(options.threads());
  if (options.Has(kTestCovariance)) {
    shift_ = std::make_shared<const CovariateShift>(covariance, weights, matrix(kTestCovariance));
    unscaled_ = shift_->training();
  } else if (options.Has(kCrossCovariance)) {
    unscaled_ = SpectrumOfCovariance(covariance, weights, matrix(kTeacherCovariance),
                                     matrix(kCrossCovariance));
  } else {
    unscaled_ = SpectrumOfCovariance(covariance, weights);
  }
}

Source::Source(const Options& options)
    : kind_(&options.OneOf({kIsotropic, kPowerLaw, kSpectrumFile, kCovariance, kSphere, kHypercube,
                            kGaussian, kData})),
      architecture_(options, *kind_),
      modes_follow_width_(options.Has(kBudget) && options.Has(kWidthRatio)) {
  if (modes_follow_width_ &&
      (*kind_ != kPowerLaw || !options.Has(kSgd) ||
       options.HasAny({kModes, kSampleRatio, kActivation, kActivationFormula}))) {
    Refuse(
        "with --budget, --width-ratio sets the modes of a --power-law for --sgd, and takes no "
        "--modes, --sample-ratio or activation");
  }
  options.RefuseUnless(*kind_ == kCovariance, {kCrossCovariance},
                       fmt::format("--covariance, not --{}", kind_->name));
  options.RefuseUnless(*kind_ == kIsotropic, {kPrior, kDensity},
                       fmt::format("--isotropic, not --{}", kind_->name));
  options.RefuseWith(kTestSpectrum, {kCovariance, kSignal, kWidth, kBudget, kScale});
  options.RefuseWith(kTestCovariance, {kCrossCovariance, kSignal, kWidth, kBudget, kScale});
  if (*kind_ == kPowerLaw) {
    sweeps_ = PowerLawSweeps(options);
  } else if (*kind_ == kCovariance) {
    ReadCovariance(options);
  } else if (*kind_ == kSpectrumFile) {
    const Input file = options.InputOf(kSpectrumFile);
    unscaled_ = options.Has(kSpectrumPower)
                    ? ReadSpectrum(file, options.InputOf(kSpectrumPower), options.threads())
                    : ReadSpectrum(file, options.threads());
  } else {
    sweeps_.push_back({&kDimension, options.SweepOf(*kind_)});
  }
  sweeps_ = KernelSweeps(options, sweeps_);
  if (!unscaled_ && GridSize(sweeps_) == 1) unscaled_ = Unscaled(Grid(sweeps_), 0);
  sweeps_ = options.SweepsOf({kBalance, kDensity, kMixture, kSignal}, sweeps_);
  sweeps_ = FeatureSweeps(options, sweeps_);

  if (options.Has(kTestSpectrum)) {
    if (!unscaled_) Refuse("--test-spectrum needs one spectrum for training, not a sweep");
    shift_ = std::make_shared<const CovariateShift>(
        *unscaled_, ReadEigenvalues(options.InputOf(kTestSpectrum)));
  }
}

std::vector<std::string> Source::notes() const {
  return unscaled_ ? unscaled_->notes() : std::vector<std::string>();
}

Spectrum Source::Unscaled(const Grid& grid, std::size_t point) const {
  if (unscaled_) return *unscaled_;
  if (const std::optional<KernelModel> model = architecture_.KernelAt(grid, point))
    return KernelSpectrum(*model);
  if (*kind_ == kIsotropic) return Spectrum::Isotropic(grid.At(kDimension, point));
  constexpr double kModesBeforeSearch = 1e9;
  return PowerLawAt(
      grid, point,
      grid.At(kModes, point, modes_follow_width_ ? kModesBeforeSearch : Spectrum::kInfinite));
}

Spectrum Source::InputsWithModes(const Grid& grid, std::size_t point, double modes) {
  const Spectrum law = PowerLawAt(grid, point, modes);
  return grid.Has(kSignal) ? law.WithSignal(grid.At(kSignal, point)) : law;
}

Spectrum Source::InputsAt(const Grid& grid, std::size_t point) const {
  if (const auto* separation = grid.Find(kMixture))
    return Unscaled(grid, point).ClassMean(separation->At(point));
  const Grid::Axis* signal = grid.Find(grid.Has(kSignal) ? kSignal : kDensity);
  return signal == nullptr ? Unscaled(grid, point)
                           : Unscaled(grid, point).WithSignal(signal->At(point));
}

Spectrum Source::At(const Grid& grid, std::size_t point) const {
  const Spectrum inputs = InputsAt(grid, point);
  const std::optional<RandomFeatures> features = architecture_.FeaturesAt(grid, point, inputs);
  return features ? FeatureSpectrum(inputs, *features) : inputs;
}

}  // namespace replicurve
