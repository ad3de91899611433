#include "app/parameters/option_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "replicurve/spectrum.h"

namespace replicurve {
namespace {

using enum OptionKind;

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

constexpr unsigned kCurves = kPredict | kValidate;
constexpr unsigned kSources = kCurves | kSpectrum;
constexpr unsigned kLabelled = kCurves | kThreshold;
constexpr unsigned kTables = kSources | kThreshold;
constexpr unsigned kReal = kSources | kForecast;
constexpr unsigned kSized = kCurves | kForecast;
constexpr unsigned kOutputs = kTables | kForecast | kNetwork | kBounds;
constexpr unsigned kReaders = kReal | kNetwork;
constexpr unsigned kAll = kOutputs | kPlot;

constexpr std::string_view kFeatures = "Features and teacher (one source)";
constexpr std::string_view kData = "Real data";
constexpr std::string_view kArchitecture = "Kernels and random features";
constexpr std::string_view kLabels = "Labels";
constexpr std::string_view kStudent = "Student";
constexpr std::string_view kSize = "Training set (one of these)";
constexpr std::string_view kSimulation = "Simulation";
constexpr std::string_view kTeacher = "Or a teacher network";
constexpr std::string_view kShape = "Network and sample";
constexpr std::string_view kTraining = "Training";
constexpr std::string_view kMeasures = "Measures of a trained network";
constexpr std::string_view kPosterior = "Bayesian network";
constexpr std::string_view kClasses = "Bounds (any of these)";
constexpr std::string_view kTypical = "The typical case of a linear classifier, to set them beside";
constexpr std::string_view kBottleneck = "Or the Gaussian information bottleneck";
constexpr std::string_view kOutput = "Output";
constexpr std::string_view kFigure = "Figure";

constexpr Bounds kCount = {.least = 1, .most = Spectrum::kMostModes, .whole = true};
constexpr Bounds kDimension = {.least = 1, .most = 1e5, .whole = true};
constexpr Bounds kSmallCount = {.least = 1, .most = 1e9, .whole = true};
constexpr Bounds kDepth = {.least = 1, .most = 100, .whole = true};
constexpr Bounds kPositive = {.least = 1e-100};
constexpr Bounds kAmount = {.most = Spectrum::kLargestTotal};

// clang-format off
constexpr auto kOptions = std::to_array<OptionSpec>({
    {"isotropic", "D", kSweep, kSources, kFeatures,
     "Covariance I/D, and a teacher of variance 1", "", "", kCount},
    {"power-law", "A,B", kText, kSources, kFeatures,
     "Eigenvalue k^-A and target power k^-B. Each may be a range, or a list such as 1.5/2/3",
     "", "", {.most = Spectrum::kLargestDecay}},
    {"modes", "M", kSweep, kSources, kFeatures,
     "End the power law at k = M; otherwise it is infinite", "", "power-law", kCount},
    {"spectrum", "FILE", kInput, kSources, kFeatures,
     "Columns eigenvalue, power and optionally multiplicity: text, .npy or FILE.npz:MEMBER"},
    {"spectrum-power", "FILE", kInput, kSources, kFeatures,
     "The powers, if --spectrum lists only the eigenvalues", "", "spectrum"},
    {"covariance", "FILE", kInput, kSources, kFeatures,
     "The covariance matrix of the student's features", "", "teacher-weights"},
    {"teacher-weights", "FILE", kInput, kSources, kFeatures,
     "The teacher's weights, one a feature", "", "covariance"},
    {"teacher-covariance", "FILE", kInput, kSources, kFeatures,
     "The covariance of the teacher's own features, if it has others", "", "cross-covariance"},
    {"cross-covariance", "FILE", kInput, kSources, kFeatures,
     "A row for each feature of the student, a column for each of the teacher",
     "", "teacher-covariance"},
    {"sphere", "D", kSweep, kSources, kFeatures,
     "Inputs on the sphere of radius sqrt(D), seen through a --kernel", "", "", kDimension},
    {"hypercube", "D", kSweep, kSources, kFeatures, "Inputs in {-1, +1}^D", "", "", kDimension},
    {"gaussian", "D", kSweep, kSources, kFeatures, "Standard normal inputs", "", "", kDimension},
    {"test-spectrum", "FILE", kInput, kCurves, kFeatures,
     "A covariate shift: the test inputs' eigenvalue for each level of the source"},
    {"test-covariance", "FILE", kInput, kCurves, kFeatures,
     "A covariate shift: the test inputs' covariance", "", "covariance"},
    {"signal", "RHO", kSweep, kTables, kFeatures,
     "Rescale the teacher to this variance", "", "", kAmount},

    {"data", "FILE", kInput, kReaders, kData,
     "A row a point: text, LIBSVM, ARFF, FILE.xlsx:SHEET, SPSS, Stata, SAS, .npy, "
     "FILE.npz:MEMBER, FILE.mat:NAME, FILE.safetensors:NAME or IDX"},
    {"gram", "FILE", kInput, kReal, kData, "Or the points' kernel matrix"},
    {"label", "COLUMNS", kText, kReaders, kData, "The labels' columns, by name or by position from 1"},
    {"labels", "FILE", kInput, kReaders, kData, "The labels, if they have a file of their own"},
    {"task", "regression|classification", kChoice, kReaders, kData, "What whole labels are for"},
    {"group", "COLUMN", kText, kReaders, kData, "Rows that agree here are held out together"},
    {"ignore", "COLUMNS", kText, kReaders, kData, "Leave these out"},
    {"encode", "COLUMNS|all", kText, kReaders, kData, "Make a feature of each value in these"},
    {"as-is", "COLUMNS|all", kText, kReaders, kData,
     "Keep these although they count the rows, or hold a value such as -999"},
    {"decimal", "point|comma", kChoice, kReaders, kData, "The decimal mark, where 1.250 leaves it open"},
    {"missing", "TEXT,...", kText, kReaders, kData, "Further marks for a missing value, such as -999"},
    {"drop-missing", "", kFlag, kReaders, kData, "Leave out rows with a missing value"},
    {"drop-repeats", "", kFlag, kReaders, kData, "Leave out rows that repeat an earlier one"},
    {"keep-repeats", "", kFlag, kSized | kNetwork, kData, "Hold out copied rows one by one, not together"},
    {"standardize", "", kFlag, kReaders, kData, "Give each feature the mean 0 and the variance 1"},
    {"pool", "N", kNumber, kReaders, kData,
     "Take only N rows, chosen at random", "", "", {.least = 3, .most = 1e12, .whole = true}},
    {"no-intercept", "", kFlag, kReal, kData, "Do without the unpenalised intercept"},
    {"method", "spectral|cavity|measured|mixture", kChoice, kCurves, kData,
     "By default a theory where its assumptions hold, and otherwise training. One of"},

    {"kernel", "linear|poly|rbf|laplace|matern|nngp|ntk", kChoice, kReal, kArchitecture,
     "For real data linear by default"},
    {"degree", "P", kSweep, kReal, kArchitecture,
     "The kernel (1 + x.x'/D)^P (default: 2)", "", "", {.least = 1, .most = 300, .whole = true}},
    {"coefficients", "C0,C1,...", kText, kReal, kArchitecture,
     "Any polynomial kernel in x.x'/D", "", "", {.least = -1e100}},
    {"length-scale", "L", kSweep, kReal, kArchitecture,
     "Of rbf, laplace and matern (default: the inputs' spread, such as sqrt(D))",
     "", "", {.least = 1e-100}},
    {"smoothness", "NU", kSweep, kReal, kArchitecture, "Of matern (default: 1.5)"},
    {"target-power", "P0,P1,...", kText, kSources, kArchitecture,
     "The target's power in each degree (default: 0,1)"},
    {"target", "relu|erf|tanh|sign|fourier", kChoice, kSources, kArchitecture,
     "Or a function of one random direction"},
    {"width", "F", kSweep, kCurves, kArchitecture, "Train on F random features", "", "", kCount},
    {"activation", "relu|erf|tanh|sign|fourier", kChoice, kReal, kArchitecture,
     "Of random features, which are otherwise linear; or of nngp and ntk, otherwise relu"},
    {"depth", "L", kSweep, kReal, kArchitecture,
     "Their hidden layers (default: 1)", "", "", {.least = 1, .most = 1000, .whole = true}},
    {"ensemble", "K", kSweep, kCurves, kArchitecture,
     "Average K draws of the features, and split the variance", "", "width", kCount},

    {"teacher", "linear|sign|logit|abs|outliers", kChoice, kLabelled, kLabels,
     "The link, by default sign for a loss on classes and otherwise linear"},
    {"noise", "S2", kSweep, kLabelled, kLabels,
     "The variance of Gaussian noise before the link", "0", "", kAmount},
    {"flip", "P", kSweep, kLabelled, kLabels,
     "Flip this share of the class labels; 0.5 makes them random", "", "", {.most = 0.5}},
    {"outliers", "P", kSweep, kLabelled, kLabels,
     "Give this share of the labels another noise variance", "", "outlier-noise", {.most = 1}},
    {"outlier-noise", "S2", kSweep, kLabelled, kLabels, "That variance", "", "outliers", kAmount},
    {"prior", "gaussian|binary", kChoice, kLabelled, kLabels,
     "The law of the teacher's weights, on --isotropic; for a capacity, of the student's"},
    {"density", "P", kSweep, kLabelled, kLabels,
     "The share of them that are not zero", "", "", {.least = 1e-9, .most = 1}},
    {"mixture", "S", kSweep, kLabelled, kLabels,
     "Two Gaussian classes, each at Mahalanobis distance S from 0", "", "", {.most = 30}},
    {"balance", "P", kSweep, kLabelled, kLabels,
     "The share of the class +1 (default: 0.5)", "", "mixture", {.least = 1e-6, .most = 1 - 1e-6}},

    {"loss", "square|logistic|hinge|squared-hinge|exponential|huber|absolute|zero-one", kChoice,
     kCurves, kStudent, "What the student sums over its samples", "square"},
    {"huber-delta", "D", kSweep, kCurves, kStudent,
     "Where Huber's loss turns linear (default: 1)", "", "", {.least = 1e-100}},
    {"ridge", "X|best", kSweep, kCurves, kStudent,
     "The penalty (X/2)|w|^2; 0 is the limit: minimum norm, or maximum margin",
     "0", "", {.most = Spectrum::kLargestTotal, .best = true}, "best"},
    {"ridge", "X|best", kSweep, kForecast, kStudent,
     "The penalty (X/2)|w|^2", "best", "", {.most = Spectrum::kLargestTotal, .best = true}},
    {"l1", "X", kSweep, kCurves, kStudent, "The penalty X |w|_1"},
    {"intercept", "", kFlag, kLabelled, kStudent, "Add an unpenalised intercept"},
    {"temperature", "T", kSweep, kCurves, kStudent,
     "Draw the student with the weight exp(-objective / T)"},
    {"time", "T|best", kSweep, kCurves, kStudent,
     "Train by gradient flow, and stop at this time", "", "", {.best = true}},
    {"input-noise", "S2", kSweep, kCurves, kStudent,
     "Train with fresh noise of this variance on each feature"},
    {"dropout", "P", kSweep, kCurves, kStudent,
     "Train with this share of the features dropped", "", "", {.most = 0.999}},
    {"bayes", "", kFlag, kCurves, kStudent, "The Bayes-optimal student"},
    {"margin", "K", kSweep, kThreshold, kStudent,
     "The margin that a capacity demands (default: 0)", "", "", {.most = 10}},

    {"samples", "N", kSweep, kSized, kSize, "Its size"},
    {"sample-ratio", "N/D", kSweep, kCurves, kSize, "Its size, per dimension of the features"},
    {"target-mse", "E", kSweep, kSized, kSize,
     "The least size whose test_mse is at most E", "", "", kAmount},
    {"target-error-rate", "E", kSweep, kSized, kSize, "Likewise for classes", "", "", {.most = 1}},
    {"budget", "C", kSweep, kPredict, kSize,
     "Split samples x width = C in the best way", "", "", {.least = 1, .most = 1e15}},

    {"trials", "T", kNumber, kValidate, kSimulation,
     "Independent training sets", "20", "", {.least = 1, .most = 1e12, .whole = true}},
    {"seed", "S", kNumber, kReal, kSimulation,
     "The same seed gives the same numbers", "0", "", {.most = 9e15, .whole = true}},
    {"inputs", "real|gaussian|both", kChoice, kValidate, kSimulation,
     "For a kernel or random features: the real thing (the default), its Gaussian twin, or both"},
    {"scale", "K", kSweep, kValidate, kSimulation,
     "Multiply samples and modes by K. With 1,4 a finite-size shift shrinks, a real one stays",
     "", "", {.least = 1, .most = 1e6, .whole = true}},

    {"test-data", "FILE", kInput, kNetwork, kData, "Test on these, not on rows of --data"},
    {"test-labels", "FILE", kInput, kNetwork, kData, "Their labels", "", "test-data"},
    {"gaussian", "D", kSweep, kNetwork, kTeacher, "Standard normal inputs", "", "", kDimension},
    {"teacher-width", "W", kSweep, kNetwork, kTeacher, "Its hidden units", "4", "gaussian", kDimension},
    {"teacher-depth", "L", kSweep, kNetwork, kTeacher, "Its hidden layers", "1", "gaussian", kDepth},
    {"teacher-activation", "linear|relu|erf|tanh", kChoice, kNetwork, kTeacher,
     "By default the student's", "", "gaussian"},
    {"teacher", "linear|sign", kChoice, kNetwork, kTeacher,
     "The link (default: sign for the logistic loss)", "", "gaussian"},
    {"noise", "S2", kSweep, kNetwork, kTeacher,
     "The variance of noise on its output, whose mean square is 1", "0", "gaussian", {.most = 1e6}},

    {"width", "W", kSweep, kNetwork, kShape, "Units in each hidden layer", "100", "", kSmallCount},
    {"depth", "L", kSweep, kNetwork, kShape, "Hidden layers", "1", "", kDepth},
    {"activation", "linear|relu|erf|tanh", kChoice, kNetwork, kShape, "One of", "relu"},
    {"samples", "N", kSweep, kNetwork, kShape,
     "The training set's size (default: 80% of --data, or all with --test-data)", "", "", kSmallCount},
    {"test-samples", "N", kNumber, kNetwork, kShape,
     "The test set's size at most (default: 5000, 1000 with --bayes, or all of --test-data)", "", "", kSmallCount},
    {"random-labels", "P", kSweep, kNetwork, kShape,
     "Give this share of all points the label of a random one", "", "", {.most = 1}},
    {"seed", "S", kNumber, kNetwork, kShape,
     "The same seed gives the same numbers", "0", "", {.most = 9e15, .whole = true}},

    {"trials", "T", kNumber, kNetwork, kTraining,
     "Each has its own sample and first weights", "4", "", kSmallCount},
    {"biases", "", kFlag, kNetwork, kTraining, "Give every unit a bias"},
    {"loss", "square|logistic", kChoice, kNetwork, kTraining, "The second is the cross-entropy", "square"},
    {"optimizer", "gd|sgd|adam", kChoice, kNetwork, kTraining, "One of", "adam"},
    {"epochs", "E", kSweep, kNetwork, kTraining,
     "Passes over the training set; one run serves a sweep", "100", "", {.most = 1e9, .whole = true}},
    {"learning-rate", "R", kSweep, kNetwork, kTraining,
     "(default: 0.001 for adam and otherwise 0.01; ten times that for ntk)", "", "", {.most = 1e6}},
    {"batch-size", "B", kSweep, kNetwork, kTraining, "Examples a step", "64", "", kSmallCount},
    {"momentum", "M", kSweep, kNetwork, kTraining, "Of gd and sgd", "", "", {.most = 0.9999}},
    {"weight-decay", "X", kSweep, kNetwork, kTraining,
     "Add (X/2)|w|^2 to the mean loss", "", "", {.most = 1e6}},
    {"dropout", "P", kSweep, kNetwork, kTraining,
     "Silence this share of the hidden units", "", "", {.most = 0.99}},
    {"early-stopping", "E", kSweep, kNetwork, kTraining,
     "Set a tenth aside, and stop after E epochs without gain there", "", "", kSmallCount},
    {"parametrization", "standard|ntk", kChoice, kNetwork, kTraining,
     "With ntk, steps shrink with the fan-in and wide networks are lazy", "standard"},
    {"precision", "single|double", kChoice, kNetwork, kTraining, "Of the arithmetic", "single"},
    {"subspace", "D", kSweep, kNetwork, kTraining,
     "Train in a random subspace of this dimension", "", "", kSmallCount},

    {"measure", "NAMES", kText, kNetwork, kMeasures, "Any of gap, drift and flatness"},
    {"ball-radius", "R", kSweep, kNetwork, kMeasures,
     "For the flatness, as a share of the weights' length", "0.1", "", {.most = 1e3}},
    {"prune", "P", kSweep, kNetwork, kMeasures,
     "Remove this share of each layer's weights, and train the rest again", "", "", {.most = 1}},
    {"save-weights", "FILE", kPath, kNetwork, kMeasures, "Of the first trial, as .npz or .npy"},
    {"save-features", "FILE", kPath, kNetwork, kMeasures, "Its last hidden layer, with the labels"},

    {"bayes", "", kFlag, kNetwork, kPosterior, "Solve the finite-width theory instead of training"},
    {"temperature", "T", kSweep, kNetwork, kPosterior, "The likelihood's variance", "0", "bayes"},
    {"readout-precision", "X", kSweep, kNetwork, kPosterior,
     "Of the last layer's prior; the others have 1", "1", "bayes", {.least = 1e-12, .most = 1e12}},
    {"draws", "N", kNumber, kNetwork, kPosterior,
     "Check it with four Monte Carlo chains of this length", "", "bayes",
     {.least = 10, .most = 1e7, .whole = true}},

    {"hypotheses", "H", kSweep, kBounds, kClasses,
     "The size of a finite class", "", "", {.least = 1, .most = 1e300}},
    {"vc-dimension", "H", kSweep, kBounds, kClasses, "Of binary classifiers", "", "", {.least = 1}},
    {"fat-dimension", "F", kSweep, kBounds, kClasses,
     "The fat-shattering dimension at a sixteenth of the margin", "", "", {.least = 1}},
    {"kl", "K", kSweep, kBounds, kClasses, "For PAC-Bayes: the posterior's divergence from the prior"},
    {"weight-norm", "B", kSweep, kBounds, kClasses, "For a linear classifier: the most |w|", "", "", kPositive},
    {"weights", "FILES", kInput, kBounds, kClasses,
     "For a network: what --save-weights wrote, or a matrix for each layer"},
    {"activation", "linear|relu|erf|tanh", kChoice, kBounds, kClasses,
     "Its units, if the file does not say; by default relu", "", "weights"},
    {"margin", "G", kSweep, kBounds, kClasses, "For those two", "", "", kPositive},
    {"radius", "R", kSweep, kBounds, kClasses, "The greatest length of any input", "", "", kPositive},
    {"input-norm", "R", kSweep, kBounds, kClasses,
     "The training inputs' root mean square length", "", "", kPositive},
    {"training-error", "E", kSweep, kBounds, kClasses,
     "For a margin bound, the share within the margin (default: 0)", "", "", {.most = 1}},
    {"delta", "D", kSweep, kBounds, kClasses,
     "The chance that a bound fails", "0.05", "", {.least = 1e-300, .most = 0.999}},
    {"samples", "N", kSweep, kBounds, kClasses, "The training set's size", "", "", {.least = 1}},
    {"target-error-rate", "E", kSweep, kBounds, kClasses,
     "Or the size at which each bound falls to E", "", "", {.most = 0.999}},

    {"isotropic", "D", kSweep, kBounds, kTypical, "A source, as for predict", "", "", kCount},
    {"power-law", "A,B", kText, kBounds, kTypical, "Likewise", "", "modes"},
    {"modes", "M", kSweep, kBounds, kTypical, "Its last mode", "", "power-law", kCount},
    {"spectrum", "FILE", kInput, kBounds, kTypical, "Likewise"},
    {"teacher", "sign|logit", kChoice, kBounds, kTypical, "The link", "sign"},
    {"noise", "S2", kSweep, kBounds, kTypical, "Before the link", "", "", kAmount},
    {"flip", "P", kSweep, kBounds, kTypical, "The share of flipped labels", "", "", {.most = 0.5}},
    {"loss", "square|logistic|hinge|squared-hinge|exponential", kChoice, kBounds, kTypical, "One of", "hinge"},
    {"ridge", "X", kSweep, kBounds, kTypical, "The penalty (X/2)|w|^2", "0"},
    {"intercept", "", kFlag, kBounds, kTypical, "Add an unpenalised intercept"},

    {"covariance", "FILE", kInput, kBounds, kBottleneck, "Of X", "", "conditional-covariance"},
    {"conditional-covariance", "FILE", kInput, kBounds, kBottleneck, "Of X given Y", "", "covariance"},
    {"beta", "B", kSweep, kBounds, kBottleneck, "The worth of relevance", "log:1:1000:40", "covariance"},

    {"by-mode", "K|all", kText, kCurves, kOutput,
     "A row for the error in each of these levels; 1 has the largest eigenvalue",
     "", "", {.least = 1, .most = 1e7, .whole = true}},
    {"exponent", "samples|width|time", kChoice, kCurves, kOutput,
     "Add the error's local scaling exponent along one of"},
    {"levels", "K", kNumber, kSpectrum, kOutput,
     "List this many levels of an infinite spectrum, and fold the rest into one (default: 1000)",
     "", "", {.least = 1, .most = 1e7, .whole = true}},
    {"output", "FILE", kPath, kOutputs, kOutput,
     "Write the table to a .csv or .json file, not to standard output"},
    {"checkpoint", "FILE", kPath, kValidate | kNetwork, kOutput,
     "Keep finished trials in this file, and go on from those that it has"},
    {"config", "FILE", kPath, kAll, kOutput,
     "Take further options from lines of 'option = value', or repeat a .json result"},
    {"threads", "N", kNumber, kOutputs, kOutput,
     "Use at most this many (default: every core)",
     "", "", {.least = 1, .most = 1e6, .whole = true}},

    {"plot", "FILE", kPath, kAll, kFigure, "Draw a .png, .svg or .pdf file, or in the 'terminal'"},
    {"x", "COLUMN", kText, kAll, kFigure, "The horizontal axis (default: the sweep)", "", "plot"},
    {"y", "COLUMNS", kText, kAll, kFigure, "What to draw (default: the main result)", "", "plot"},
    {"x-scale", "linear|log", kChoice, kAll, kFigure, "(default: as the values suggest)", "", "plot"},
    {"y-scale", "linear|log", kChoice, kAll, kFigure, "Also a map's colour scale", "", "plot"},
    {"style", "curves|map", kChoice, kAll, kFigure,
     "How to draw a grid (default: a heat map for more than 7 curves)", "", "plot"},
    {"title", "TEXT", kText, kAll, kFigure, "Appears as typed", "", "plot"},
});
// clang-format on

}  // namespace

std::string OptionSpec::Help() const {
  std::string text(help);
  if (placeholder() != value) text += fmt::format(": {}", fmt::join(Split(value, '|'), ", "));
  if (!data_fallback.empty()) {
    text += fmt::format(" (default: {}, or {} for real data)", fallback, data_fallback);
  } else if (!fallback.empty()) {
    text += fmt::format(" (default: {})", fallback);
  }
  return text;
}

bool OptionSpec::is_incidental() const {
  return section == kFigure || name == "threads" || (section == kOutput && kind == kPath);
}

bool OptionSpec::needs_data() const { return section == kData; }

bool OptionSpec::fits_data() const {
  constexpr std::array kOthers = {"loss", "ridge", "intercept", "trials"};
  return needs_data() || (commands & (kForecast | kNetwork)) != 0 ||
         std::ranges::count(kOthers, name) > 0;
}

bool OptionSpec::is_for_training() const { return section == kTraining || section == kMeasures; }

bool OptionSpec::is_for_error_bounds() const {
  return (commands & kBounds) != 0 && section != kBottleneck && section != kOutput &&
         section != kFigure;
}

std::span<const CommandSpec> CommandTable() { return kCommands; }
std::span<const OptionSpec> OptionTable() { return kOptions; }

}  // namespace replicurve
