#include "app/parameters/architecture_options.h"

#include <cmath>
#include <map>
#include <utility>

#include "base/refuse.h"

namespace replicurve {
namespace {

std::vector<double> TermsOf(const Options& options, const FreeText& parameter) {
  const Sweep list = options.SweepOf(parameter);
  if (list.size() > 1e6) Refuse("--{} has too many terms", parameter.name);
  return list.Values();
}

KernelModel ModelOf(const Options& options, const Parameter& source) {
  KernelModel model{.domain = source == kSphere      ? Domain::kSphere
                              : source == kHypercube ? Domain::kHypercube
                                                     : Domain::kGaussian};
  if (options.Has(kTargetPower)) model.target_power = TermsOf(options, kTargetPower);
  if (options.Has(kTarget)) model.target_index = ActivationNamed(options.Text(kTarget));
  return model;
}

bool HasKernel(const Options& options) { return options.HasAny({kKernel, kKernelFormula}); }

ActivationFunction ActivationOf(const Options& options, const Grid& grid, std::size_t point,
                                const std::string& fallback) {
  if (!options.Has(kActivationFormula))
    return ActivationNamed(options.TextOr(kActivation, fallback));
  return ActivationFunction(FormulaAt(FormulaOf(options, kActivationFormula), grid, point));
}

}  // namespace

Activation ActivationNamed(const std::string& name) {
  const std::map<std::string, Activation> named = {{"linear", Activation::kLinear},
                                                   {"relu", Activation::kRelu},
                                                   {"erf", Activation::kErf},
                                                   {"tanh", Activation::kTanh},
                                                   {"sign", Activation::kSign},
                                                   {"fourier", Activation::kFourier},
                                                   {"scaled-erf", Activation::kScaledErf}};
  return named.at(name);
}

void RefuseUnusedKernelOptions(const Options& options) {
  options.RefuseWith(kCoefficients, {kDegree});
  options.RefuseWith(kKernelFormula, {kKernel, kGram, kActivation, kActivationFormula, kDepth});
  options.RefuseWith(kActivationFormula, {kActivation});
  options.RefuseUnless(options.HasAny({kKernel, kWidth, kWidthRatio, kBudget}),
                       {kActivation, kActivationFormula, kDepth},
                       options.command().command == kThreshold
                           ? "--width-ratio"
                           : "--width without a kernel, or --kernel nngp or ntk");
}

bool HasNonlinearKernel(const Options& options) {
  return HasKernel(options) && options.TextOr(kKernel, "") != "linear";
}

Sweeps KernelSweeps(const Options& options, Sweeps outer) {
  if (!HasKernel(options)) return outer;
  return SweepsIn(options, {kKernelFormula, kActivationFormula},
                  options.SweepsOf({kDegree, kSmoothness, kLengthScale, kDepth}, std::move(outer)));
}

Sweeps FeatureSweeps(const Options& options, Sweeps outer) {
  if (!HasKernel(options))
    outer = SweepsIn(options, {kActivationFormula}, options.SweepsOf({kDepth}, std::move(outer)));
  return options.SweepsOf({kWidth, kWidthRatio}, std::move(outer));
}

Kernel KernelOf(const Options& options, const Grid& grid, std::size_t point, double spread) {
  if (options.Has(kKernelFormula))
    return Kernel::FromFormula(FormulaAt(FormulaOf(options, kKernelFormula), grid, point));
  using Kind = Kernel::Kind;
  const std::map<std::string, Kind> kinds = {{"linear", Kind::kSeries}, {"poly", Kind::kSeries},
                                             {"rbf", Kind::kRbf},       {"laplace", Kind::kMatern},
                                             {"matern", Kind::kMatern}, {"nngp", Kind::kNngp},
                                             {"ntk", Kind::kNtk}};
  const std::string& name = options.Text(kKernel);
  Kernel kernel{.kind = kinds.at(name),
                .length_scale = grid.At(kLengthScale, point, spread),
                .smoothness = grid.At(kSmoothness, point, name == "matern" ? 1.5 : 0.5),
                .activation = ActivationOf(options, grid, point, "relu"),
                .depth = static_cast<int>(grid.At(kDepth, point, 1))};
  if (options.Has(kCoefficients)) {
    kernel.coefficients = TermsOf(options, kCoefficients);
  } else if (name == "poly") {
    const double degree = grid.At(kDegree, point, 2);
    kernel.coefficients = {1};
    for (int k = 0; k < degree; ++k)
      kernel.coefficients.push_back(kernel.coefficients.back() * (degree - k) / (k + 1));
  }
  return kernel;
}

// The activation and the depth are the kernel's, if there is one.
RandomFeatures RandomFeaturesOf(const Options& options, const Grid& grid, std::size_t point,
                                double dimension) {
  const double width =
      grid.Has(kWidthRatio) ? grid.At(kWidthRatio, point) * dimension : grid.At(kWidth, point, 1);
  if (HasKernel(options)) return {width};
  return {width, ActivationOf(options, grid, point, "linear"),
          static_cast<int>(grid.At(kDepth, point, 1))};
}

Architecture::Architecture(const Options& options, const Parameter& source)
    : options_(&options), has_features_(options.HasAny({kWidth, kWidthRatio, kBudget})) {
  if (source == kSphere || source == kHypercube || source == kGaussian) {
    if (!HasKernel(options)) Refuse("--{} needs --kernel or --kernel-formula", source.name);
    kernel_ = ModelOf(options, source);
  }
  options.RefuseUnless(has_kernel(), {kKernel, kKernelFormula, kTargetPower, kTarget},
                       "--sphere, --hypercube or --gaussian");
  RefuseUnusedKernelOptions(options);
  options.RefuseWith(kTarget, {kTargetPower});
  options.RefuseWith(kWidth, {kPrior, kDensity});
  if (!options.Has(kSgd)) options.RefuseWith(kWidth, {kBudget});
  options.RefuseWith(kBudget, {kPrior, kDensity});
  options.RefuseWith(kWidthRatio,
                     {kWidth, kPrior, kDensity, kByMode, kTestSpectrum, kTestCovariance});
  options.RefuseUnless(options.HasAny({kWidth, kWidthRatio}), {kEnsemble}, "--width");
}

std::optional<KernelModel> Architecture::KernelAt(const Grid& grid, std::size_t point) const {
  std::optional<KernelModel> model = kernel_;
  if (!model) return model;
  const double dimension = grid.At(kDimension, point);
  model->dimension = static_cast<int>(dimension);
  model->kernel = KernelOf(*options_, grid, point, std::sqrt(dimension));
  if (!HasNonlinearKernel(*options_)) model->kernel.coefficients = {0, dimension};
  return model;
}

std::optional<RandomFeatures> Architecture::FeaturesAt(const Grid& grid, std::size_t point,
                                                       const Spectrum& inputs) const {
  if (!has_features_) return {};
  RandomFeatures features = RandomFeaturesOf(*options_, grid, point, inputs.rank());
  const double ratio = grid.At(kWidthRatio, point, kInfinity);
  if (std::isinf(ratio)) return features;
  if (std::isinf(inputs.rank()))
    Refuse("--width-ratio needs a finite spectrum; give --width, or a power law's --modes");
  // A simulation needs a whole width. Elsewhere, 1.1 * 100 should not be 110.00000000000001.
  const double whole = std::round(features.width);
  if (options_->command().command == kValidate ||
      std::abs(features.width - whole) <= 4 * kEpsilon * whole)
    features.width = whole;
  if (features.width < 1)
    Refuse("--width-ratio {} of {} dimensions is less than one feature", ratio, inputs.rank());
  return features;
}

}  // namespace replicurve
