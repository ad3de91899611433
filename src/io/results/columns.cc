#include "io/results/columns.h"

#include <algorithm>
#include <array>

namespace replicurve {
namespace {

struct Description {
  std::string_view name;
  std::string_view label;
};

constexpr auto kParameters = std::to_array<Description>({
    {"samples", "training samples"},
    {"sample_ratio", "samples per dimension"},
    {"target_mse", "target error"},
    {"target_error_rate", "target error rate"},
    {"ridge", "ridge"},
    {"l1", "L1 penalty"},
    {"temperature", "temperature"},
    {"huber_delta", "Huber's δ"},
    {"margin", "margin"},
    {"flip", "flipped share"},
    {"outliers", "share of outliers"},
    {"outlier_noise", "outlier variance"},
    {"density", "density"},
    {"mixture", "class separation"},
    {"balance", "balance"},
    {"noise", "noise variance"},
    {"signal", "teacher variance"},
    {"dimension", "dimension"},
    {"modes", "modes"},
    {"eigenvalue_decay", "eigenvalue exponent"},
    {"power_decay", "power exponent"},
    {"scale", "scale"},
    {"width", "width"},
    {"budget", "budget (samples × width)"},
    {"time", "training time"},
    {"depth", "depth"},
    {"degree", "degree"},
    {"length_scale", "length scale"},
    {"smoothness", "smoothness"},
    {"ensemble", "ensemble"},
    {"input_noise", "input noise"},
    {"dropout", "dropout"},
    {"twin", "Gaussian twin"},
    {"mode", "mode"},
    {"epochs", "epochs"},
    {"learning_rate", "learning rate"},
    {"batch_size", "batch size"},
    {"momentum", "momentum"},
    {"weight_decay", "weight decay"},
    {"early_stopping", "patience"},
    {"random_labels", "share of random labels"},
    {"prune", "share of weights pruned"},
    {"subspace", "subspace dimension"},
    {"ball_radius", "radius of the ball"},
    {"teacher_width", "teacher's width"},
    {"teacher_depth", "teacher's depth"},
    {"readout_precision", "readout precision"},
    {"delta", "δ"},
    {"training_error", "training error"},
    {"hypotheses", "hypotheses"},
    {"vc_dimension", "VC dimension"},
    {"fat_dimension", "fat-shattering dimension"},
    {"kl", "KL divergence"},
    {"weight_norm", "norm of the weights"},
    {"radius", "radius"},
    {"input_norm", "norm of the inputs"},
    {"beta", "β"},
});

constexpr auto kResults = std::to_array<Description>({
    {"test_mse", "test error (MSE)"},
    {"excess_mse", "excess error (MSE)"},
    {"train_mse", "training error (MSE)"},
    {"test_error_rate", "test error rate"},
    {"train_error_rate", "training error rate"},
    {"test_auc", "area under the ROC curve"},
    {"test_r2", "test R²"},
    {"gaussian_ratio", "Gaussian prediction / real one"},
    {"doubling_gain", "gain from doubling the samples"},
    {"test_loss", "test loss"},
    {"train_loss", "training loss"},
    {"posterior_mean_error_rate", "error rate of the posterior mean"},
    {"posterior_mean_mse", "MSE of the posterior mean"},
    {"calibration", "confidence minus accuracy"},
    {"support_fraction", "share of support vectors"},
    {"nonzero_fraction", "share of non-zero weights"},
    {"mmse", "MMSE"},
    {"uninformed_error_rate", "message passing"},
    {"uninformed_mmse", "message passing (MMSE)"},
    {"informed_error_rate", "informed branch"},
    {"informed_mmse", "informed branch (MMSE)"},
    {"free_energy", "free energy per sample"},
    {"kappa", "effective ridge κ"},
    {"gamma", "overfitting ratio γ"},
    {"effective_dimension", "effective dimension"},
    {"power", "target power"},
    {"cumulative_power", "cumulative target power"},
    {"shifted_mse", "shifted test error (MSE)"},
    {"local_exponent", "local exponent"},
    {"variance_data", "variance from data"},
    {"variance_noise", "variance from noise"},
    {"variance_features", "variance from features"},
    {"learned", "fraction learned"},
    {"mode_mse", "error in the mode"},
    {"mode_bias", "bias in the mode"},
    {"mode_variance", "variance in the mode"},
    {"gap", "as trained"},
    {"gap_refitted", "refitted, same data"},
    {"gap_fresh", "refitted, fresh data"},
    {"gap_gaussian", "Gaussian"},
    {"gap_mean_field", "mean field"},
    {"gap_asymptote", "2εN/P"},
    {"gap_takeuchi", "Takeuchi"},
    {"gap_2tn_over_p", "2TN/P"},
    {"drift_from_start", "drift from the start"},
    {"drift_from_limit", "drift from infinite width"},
    {"hessian_top", "top eigenvalue of the Hessian"},
    {"hessian_trace", "trace of the Hessian"},
    {"ball_loss", "mean loss in the ball"},
    {"pruned_mse", "pruned"},
    {"rewound_mse", "rewound"},
    {"redrawn_mse", "redrawn"},
    {"pruned_error_rate", "pruned"},
    {"rewound_error_rate", "rewound"},
    {"redrawn_error_rate", "redrawn"},
    {"infinite_test_mse", "at infinite width"},
    {"compression", "I(X; T) in nats"},
    {"relevance", "I(T; Y) in nats"},
});

constexpr auto kBounds = std::to_array<Description>({
    {"finite_class", "finite class"},
    {"finite_class_realisable", "finite class, realisable"},
    {"vc", "VC"},
    {"rademacher", "Rademacher"},
    {"rademacher_any_margin", "Rademacher, any margin"},
    {"rademacher_empirical", "Rademacher, empirical"},
    {"fat_shattering", "fat-shattering"},
    {"pac_bayes_kl", "PAC-Bayes, kl"},
    {"pac_bayes_mcallester", "PAC-Bayes, McAllester"},
    {"bartlett", "Bartlett et al."},
    {"neyshabur", "Neyshabur et al."},
});

// A bound's own column, or that of the size that it needs.
std::string_view WithoutSize(std::string_view column) {
  return column.substr(0, column.rfind("_samples"));
}

template <std::size_t Size>
const Description* FindIn(const std::array<Description, Size>& known, std::string_view column) {
  const auto found = std::ranges::find(known, column, &Description::name);
  return found == known.end() ? nullptr : &*found;
}

}  // namespace

bool IsParameter(std::string_view column) { return FindIn(kParameters, column) != nullptr; }

bool IsBound(std::string_view column) { return FindIn(kBounds, WithoutSize(column)) != nullptr; }

std::string_view LabelOf(std::string_view column) {
  if (const Description* bound = FindIn(kBounds, WithoutSize(column))) return bound->label;
  if (const Description* parameter = FindIn(kParameters, column)) return parameter->label;
  if (const Description* result = FindIn(kResults, column)) return result->label;
  return column;
}

}  // namespace replicurve
