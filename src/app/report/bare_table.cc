// A command gives its columns their roles, but a file or a DataFrame keeps only their names. This
// is the one place that guesses from those names which command made a table.

#include <algorithm>

#include "app/parameters/option_table.h"
#include "app/report/captions.h"
#include "io/results/columns.h"
#include "plots/layout.h"

namespace replicurve {
namespace {

using Names = std::vector<std::string>;

// A user's own column of numbers may well be named "loss", so the kind must agree too.
const Parameter* ParameterOfColumn(const Column& column) {
  const auto kind = column.words.empty() ? Parameter::Kind::kSwept : Parameter::Kind::kSweptChoice;
  for (const auto records : {OptionTable(), std::span<const Parameter>(kImpliedParameters)}) {
    for (const Parameter& parameter : records) {
      if (parameter.kind == kind && parameter.Identifier() == column.name) return &parameter;
    }
  }
  return nullptr;
}

class BareTable {
 public:
  explicit BareTable(const Table& table) : table_(table) {}

  [[nodiscard]] Column Describe(const Column& column) const {
    if (const Parameter* parameter = ParameterOfColumn(column))
      return ColumnOf(*parameter, RoleOf(*parameter));
    if (NamesBound(column.name)) return ColumnOf(column.name, Column::Role::kBound);
    return ColumnOf(column.name,
                    column.name == "pilot" ? Column::Role::kPilot : Column::Role::kResult);
  }

  [[nodiscard]] View DefaultView() const {
    if (Has("eigenvalue") && !Has("samples"))
      return {{"eigenvalue", Has("cumulative_power") ? "cumulative_power" : "power"}, "", true};
    if (Has("relevance")) return {{"relevance"}, "compression"};
    const Names compared = ComparedResults();
    return {compared.empty() ? MainResults() : compared};
  }

 private:
  [[nodiscard]] bool Has(std::string_view name) const { return table_.Find(name) != nullptr; }

  [[nodiscard]] const Parameter& Size() const {
    for (const Parameter& size : Parameters{kTargetMse, kTargetErrorRate, kSampleRatio, kBudget}) {
      if (Has(size.Identifier()) && !Has("pilot")) return size;
    }
    return kSamples;
  }

  [[nodiscard]] Column::Role RoleOf(const Parameter& parameter) const {
    using enum Column::Role;
    if (IsAmong(parameter, kSizeOptions))
      return parameter == Size() && !Has("threshold") ? kSize : kDependent;
    const bool follows = (parameter == kWidth && Size() == kBudget) ||
                         (parameter == kDegree && Has("cumulative_power"));
    return follows ? kDependent : kParameter;
  }

  // What `network` or `bounds` was asked for beyond the plain errors.
  [[nodiscard]] Names ComparedResults() const {
    Names present;
    for (const Column& column : table_.columns) {
      const std::string_view name = column.name;
      const bool ticket =
          name.starts_with("pruned") || name.starts_with("rewound") || name.starts_with("redrawn");
      if ((name == "test_error_rate" && Has("vacuous")) ||
          NamesBound(name.substr(0, name.rfind("_samples"))) ||
          (ticket && !name.ends_with(kErrorSuffix)))
        present.push_back(column.name);
    }
    for (const Names& set :
         {Names{"gap", "gap_fresh", "gap_mean_field", "gap_asymptote", "gap_takeuchi",
                "gap_2tn_over_p"},
          Names{"drift_from_start", "drift_from_limit"}, Names{"hessian_top", "hessian_trace"},
          Names{"test_mse", "infinite_test_mse"}}) {
      if (present.empty() && Has(set.back())) return set;
    }
    return present;
  }

  [[nodiscard]] Names MainResults() const {
    const bool classes = Has("test_error_rate") && !(Has("pilot") && Has("target_mse"));
    const std::string error = classes ? "error_rate" : "mse";
    if (Has("epochs") && Distinct(table_.Find("epochs")->numbers).size() > 1)
      return {"test_" + error, "train_" + error};
    if (Has("shifted_mse")) return {"test_mse", "shifted_mse"};
    if (Has("threshold")) return {"sample_ratio"};
    if (Size() == kTargetMse || Size() == kTargetErrorRate) return {"samples"};
    if (Has("mode_mse")) return {"mode_mse"};
    const Column* branch = table_.Find("branch");
    if (branch != nullptr && std::ranges::count(branch->words, "informed") > 0)  // A hard phase.
      return classes ? Names{"test_error_rate", "uninformed_error_rate"}
                     : Names{"mmse", "uninformed_mmse"};
    return {branch != nullptr && !classes && !Has("excess_mse") ? "mmse" : "test_" + error};
  }

  const Table& table_;
};

}  // namespace

void InferRoles(Table& table) {
  const BareTable bare(table);
  table.view = bare.DefaultView();
  for (Column& column : table.columns) {
    const Column described = bare.Describe(column);
    column.role = described.role;
    column.caption = described.caption;
  }
}

Table ReadTable(const std::filesystem::path& path) {
  Table table = ReadBareTable(path);
  InferRoles(table);
  return table;
}

}  // namespace replicurve
