#include "app/parameters/architecture_options.h"

#include <cmath>
#include <map>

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

}  // namespace

Activation ActivationNamed(const std::string& name) {
  const std::map<std::string, Activation> named = {
      {"linear", Activation::kLinear}, {"relu", Activation::kRelu},
      {"erf", Activation::kErf},       {"tanh", Activation::kTanh},
      {"sign", Activation::kSign},     {"fourier", Activation::kFourier}};
  return named.at(name);
}

void RefuseUnusedKernelOptions(const Options& options) {
  options.RefuseWith(kCoefficients, {kDegree});
  options.RefuseUnless(options.HasAny({kKernel, kWidth, kBudget}), {kActivation, kDepth},
                       "--width without a kernel, or --kernel nngp or ntk");
}

Kernel KernelOf(const Options& options, const Grid& grid, std::size_t point, double spread) {
  using Kind = Kernel::Kind;
  const std::map<std::string, Kind> kinds = {{"linear", Kind::kSeries}, {"poly", Kind::kSeries},
                                             {"rbf", Kind::kRbf},       {"laplace", Kind::kMatern},
                                             {"matern", Kind::kMatern}, {"nngp", Kind::kNngp},
                                             {"ntk", Kind::kNtk}};
  const std::string& name = options.Text(kKernel);
  Kernel kernel{.kind = kinds.at(name),
                .length_scale = grid.At(kLengthScale, point, spread),
                .smoothness = grid.At(kSmoothness, point, name == "matern" ? 1.5 : 0.5),
                .activation = ActivationNamed(options.TextOr(kActivation, "relu")),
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

Architecture::Architecture(const Options& options, const Parameter& source) : options_(&options) {
  if (source == kSphere || source == kHypercube || source == kGaussian) {
    if (!options.Has(kKernel)) Refuse("--{} needs --kernel", source.name);
    kernel_ = ModelOf(options, source);
  }
  options.RefuseUnless(has_kernel(), {kKernel, kTargetPower, kTarget},
                       "--sphere, --hypercube or --gaussian");
  RefuseUnusedKernelOptions(options);
  options.RefuseWith(kTarget, {kTargetPower});
  options.RefuseWith(kWidth, {kBudget, kPrior, kDensity});
  options.RefuseWith(kBudget, {kPrior, kDensity});
  if (options.HasAny({kWidth, kBudget})) {
    features_ = RandomFeatures{
        .activation = ActivationNamed(kernel_ ? "linear" : options.TextOr(kActivation, "linear"))};
  }
}

std::optional<KernelModel> Architecture::KernelAt(const Grid& grid, std::size_t point) const {
  std::optional<KernelModel> model = kernel_;
  if (!model) return model;
  const double dimension = grid.At(kDimension, point);
  model->dimension = static_cast<int>(dimension);
  model->kernel = KernelOf(*options_, grid, point, std::sqrt(dimension));
  if (options_->Text(kKernel) == "linear") model->kernel.coefficients = {0, dimension};
  return model;
}

std::optional<RandomFeatures> Architecture::FeaturesAt(const Grid& grid, std::size_t point) const {
  std::optional<RandomFeatures> features = features_;
  if (!features) return features;
  features->width = grid.At(kWidth, point, 1);
  if (!kernel_) features->depth = static_cast<int>(grid.At(kDepth, point, 1));
  return features;
}

}  // namespace replicurve
