#include "app/parameters/option_table.h"

#include <algorithm>
#include <array>

namespace replicurve {
namespace {

constexpr auto kCommands = std::to_array<CommandSpec>({
    {kPredict, "predict", "", "Solve the theory, one row a point",
     "--power-law 1.5,2 --noise 0.01 --ridge 1e-3 --samples log:10:1e5:100"},
    {kValidate, "validate", "", "Set the theory beside finite students trained on sampled data",
     "--isotropic 200 --noise 0.25 --ridge 0,0.01,0.25 --samples 20:600:30 --plot descent.pdf"},
    {kSpectrum, "spectrum", "",
     "Print eigenvalues and target power, in the form that --spectrum reads",
     "--power-law 1.5,2 --levels 100 -o spectrum.csv"},
    {kThreshold, "threshold",
     "capacity|separability|information|algorithmic|weak-recovery|l1-recovery ",
     "Locate a phase transition, as a number of samples per dimension",
     "separability --teacher logit --signal log:0.1:100:30 --plot phases.pdf"},
    {kForecast, "forecast", "",
     "From a pilot data set, the error at larger sizes and the size that a target needs",
     "--data embeddings.npy --labels y.npy --task classification --target-error-rate 0.1"},
    {kNetwork, "network", "", "Train or sample neural networks, and set them beside the theories",
     "--gaussian 20 --noise 0.1 --samples 200 --width log:2:200:12 --epochs 500 --plot width.pdf"},
    {kBounds, "bounds", "", "Evaluate classical generalisation bounds",
     "--isotropic 50 --samples log:100:1e6:30 --plot bounds.pdf"},
    {kPlot, "plot", "TABLE... ", "Draw saved tables",
     "curve.csv --y bias,variance --plot parts.svg"},
});

struct Section {
  std::string_view title;
  std::span<const Parameter> parameters;
};

constexpr auto kSections = std::to_array<Section>({
    {"Features and teacher (one source)", kFeatureOptions},
    {"Real data", kDataOptions},
    {"Kernels and random features", kKernelOptions},
    {"Labels", kLabelOptions},
    {"Student", kStudentOptions},
    {"Training set (one of these)", kSizeOptions},
    {"Simulation", kSimulationOptions},
    {"Or a teacher network", kTeacherNetworkOptions},
    {"Network and sample", kShapeOptions},
    {"Training", kTrainingOptions},
    {"Measures of a trained network", kMeasureOptions},
    {"Bayesian network", kPosteriorOptions},
    {"Bounds (any of these)", kBoundOptions},
    {"The typical case of a linear classifier, to set them beside", kTypicalCaseOptions},
    {"Or the Gaussian information bottleneck", kBottleneckOptions},
    {"Output", kOutputOptions},
    {"Figure", kFigureOptions},
});

}  // namespace

std::span<const CommandSpec> CommandTable() { return kCommands; }

std::span<const Parameter> OptionTable() {
  static const std::vector<Parameter> kTable = [] {
    std::vector<Parameter> table;
    for (const auto& [title, parameters] : kSections) {
      for (const Parameter& parameter : parameters) table.emplace_back(parameter).section = title;
    }
    return table;
  }();
  return kTable;
}

bool IsIncidental(const Parameter& parameter) {
  return IsAmong(parameter, kFigureOptions) ||
         IsAmong(parameter, std::to_array<Parameter>({kOutput, kCheckpoint, kConfig, kThreads}));
}

}  // namespace replicurve
