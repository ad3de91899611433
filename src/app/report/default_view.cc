#include "app/report/default_view.h"

#include <algorithm>
#include <cmath>

#include "app/report/captions.h"
#include "io/results/columns.h"
#include "plots/layout.h"

namespace replicurve {
namespace {

using Names = std::vector<std::string>;

// What `network` or `bounds` was asked for beyond the plain errors.
Names ComparedResults(const Table& table) {
  Names present;
  for (const Column& column : table.columns) {
    const std::string_view name = column.name;
    const bool ticket =
        name.starts_with("pruned") || name.starts_with("rewound") || name.starts_with("redrawn");
    if ((name == "test_error_rate" && table.Find("vacuous") != nullptr) ||
        NamesBound(name.substr(0, name.rfind("_samples"))) ||
        (ticket && !name.ends_with(kErrorSuffix)))
      present.push_back(column.name);
  }
  for (const Names& set :
       {Names{"gap", "gap_fresh", "gap_mean_field", "gap_asymptote", "gap_takeuchi",
              "gap_2tn_over_p"},
        Names{"drift_from_start", "drift_from_limit"}, Names{"hessian_top", "hessian_trace"},
        Names{"test_mse", "infinite_test_mse"}}) {
    if (present.empty() && table.Find(set.back()) != nullptr) return set;
  }
  return present;
}

}  // namespace

View DefaultView(const Table& table) {
  const auto has = [&table](std::string_view name) { return table.Find(name) != nullptr; };
  if (has("eigenvalue") && !has("samples"))
    return {{"eigenvalue", has("cumulative_power") ? "cumulative_power" : "power"}, "", true};
  if (has("relevance")) return {{"relevance"}, "compression"};
  if (const Names compared = ComparedResults(table); !compared.empty()) return {compared};

  for (const std::string score : {"auc", "r2"}) {
    if (has("target_" + score)) return {{"test_" + score}};
  }
  const bool classes = has("test_error_rate") && !(has("pilot") && has("target_mse"));
  const std::string error = classes ? "error_rate" : "mse";
  if (has("epochs") && Distinct(table.Find("epochs")->numbers).size() > 1)
    return {{"test_" + error, "train_" + error}};
  if (has("shifted_mse")) return {{"test_mse", "shifted_mse"}};
  if (has("threshold")) return {{"sample_ratio"}};
  if ((has("target_mse") || has("target_error_rate")) && !has("pilot")) return {{"samples"}};
  if (has("mode_mse")) return {{"mode_mse"}};
  if (!classes && !has("test_mse") && has("test_loss")) return {{"test_loss"}};
  const auto is_finite = [](double x) { return std::isfinite(x); };
  if (has("excess_mse") && has("test_mse") &&
      std::ranges::none_of(table.Numbers("test_mse"), is_finite))
    return {{"excess_mse"}};  // The noise has no variance.
  const Column* branch = table.Find("branch");
  if (branch != nullptr && std::ranges::count(branch->words, "informed") > 0)  // A hard phase.
    return {classes ? Names{"test_error_rate", "uninformed_error_rate"}
                    : Names{"mmse", "uninformed_mmse"}};
  return {{branch != nullptr && !classes && !has("excess_mse") ? "mmse" : "test_" + error}};
}

}  // namespace replicurve
