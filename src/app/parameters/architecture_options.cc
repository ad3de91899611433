#include "app/parameters/architecture_options.h"

#include <cmath>
#include <map>

#include "base/refuse.h"

namespace replicurve {
namespace {

bool IsNetwork(const std::string& kernel) { return kernel == "nngp" || kernel == "ntk"; }

std::vector<double> ListOf(const Options& options, const std::string& name) {
  const Sweep list = options.SweepOf(name);
  if (list.size() > 1e6) Refuse("--{} has too many terms", name);
  return list.Values();
}

KernelModel ModelOf(const Options& options, const std::string& source) {
  KernelModel model{.domain = source == "sphere"      ? Domain::kSphere
                              : source == "hypercube" ? Domain::kHypercube
                                                      : Domain::kGaussian};
  if (options.Has("target-power")) model.target_power = ListOf(options, "target-power");
  if (options.Has("target")) model.target_index = ActivationNamed(options.Text("target"));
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

bool TakesLengthScale(const std::string& kernel) {
  return kernel == "rbf" || kernel == "laplace" || kernel == "matern";
}

void RefuseUnusedKernelOptions(const Options& options, const std::string& kernel) {
  const auto needs = [&](const char* name, bool satisfied, const char* what) {
    if (options.Has(name) && !satisfied) Refuse("--{} needs {}", name, what);
  };
  for (const char* name : {"kernel", "target-power", "target"})
    needs(name, !kernel.empty(), "--sphere, --hypercube or --gaussian");
  needs("degree", kernel == "poly", "--kernel poly");
  needs("coefficients", kernel == "poly" && !options.Has("degree"),
        "--kernel poly, without --degree");
  needs("length-scale", TakesLengthScale(kernel), "--kernel rbf, laplace or matern");
  needs("smoothness", kernel == "matern", "--kernel matern");
  const bool finite_network = kernel.empty() && (options.Has("width") || options.Has("budget"));
  for (const char* name : {"activation", "depth"})
    needs(name, finite_network || IsNetwork(kernel),
          "--width without a kernel, or --kernel nngp or ntk");
}

Kernel KernelOf(const Options& options, const Grid& grid, std::size_t point, double spread) {
  using Kind = Kernel::Kind;
  const std::map<std::string, Kind> kinds = {{"linear", Kind::kSeries}, {"poly", Kind::kSeries},
                                             {"rbf", Kind::kRbf},       {"laplace", Kind::kMatern},
                                             {"matern", Kind::kMatern}, {"nngp", Kind::kNngp},
                                             {"ntk", Kind::kNtk}};
  const std::string& name = options.Text("kernel");
  Kernel kernel{.kind = kinds.at(name),
                .length_scale = grid.ValueOr("length_scale", point, spread),
                .smoothness = grid.ValueOr("smoothness", point, name == "matern" ? 1.5 : 0.5),
                .activation = ActivationNamed(options.TextOr("activation", "relu")),
                .depth = static_cast<int>(grid.ValueOr("depth", point, 1))};
  if (options.Has("coefficients")) {
    kernel.coefficients = ListOf(options, "coefficients");
  } else if (name == "poly") {
    const double degree = grid.ValueOr("degree", point, 2);
    kernel.coefficients = {1};
    for (int k = 0; k < degree; ++k)
      kernel.coefficients.push_back(kernel.coefficients.back() * (degree - k) / (k + 1));
  }
  return kernel;
}

Architecture::Architecture(const Options& options, const std::string& source) : options_(&options) {
  if (source == "sphere" || source == "hypercube" || source == "gaussian") {
    if (!options.Has("kernel")) Refuse("--{} needs --kernel", source);
    kernel_ = ModelOf(options, source);
  }
  RefuseUnusedKernelOptions(options, kernel_ ? options.Text("kernel") : "");
  options.RefuseWith("target", {"target-power"});
  options.RefuseWith("width", {"budget", "mixture", "prior", "density"});
  options.RefuseWith("budget", {"mixture", "prior", "density"});
  if (options.Has("width") || options.Has("budget")) {
    features_ = RandomFeatures{
        .activation = ActivationNamed(kernel_ ? "linear" : options.TextOr("activation", "linear"))};
  }
}

std::optional<KernelModel> Architecture::KernelAt(const Grid& grid, std::size_t point) const {
  std::optional<KernelModel> model = kernel_;
  if (!model) return model;
  const double dimension = grid.ValueOr("dimension", point, 0);
  model->dimension = static_cast<int>(dimension);
  model->kernel = KernelOf(*options_, grid, point, std::sqrt(dimension));
  if (options_->Text("kernel") == "linear") model->kernel.coefficients = {0, dimension};
  return model;
}

std::optional<RandomFeatures> Architecture::FeaturesAt(const Grid& grid, std::size_t point) const {
  std::optional<RandomFeatures> features = features_;
  if (!features) return features;
  features->width = grid.ValueOr("width", point, 1);
  if (!kernel_) features->depth = static_cast<int>(grid.ValueOr("depth", point, 1));
  return features;
}

}  // namespace replicurve
