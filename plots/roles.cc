#include "plots/roles.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

#include "base/refuse.h"
#include "io/results/columns.h"

namespace replicurve {
namespace {

struct Swept {
  std::string name;
  std::size_t values;
};

// The column in which the size of the training set was asked for.
std::string SizeParameter(const Table& table) {
  if (IsForecast(table)) return "samples";
  for (const char* name : {"target_mse", "target_error_rate", "sample_ratio", "budget"}) {
    if (table.Find(name) != nullptr) return name;
  }
  return "samples";
}

std::vector<Swept> SweptParameters(const Table& table) {
  std::vector<Swept> swept;
  for (const Column& column : table.columns) {
    if (!IsParameter(column.name) ||
        (column.name == "degree" && table.Find("cumulative_power") != nullptr))
      continue;
    if (column.name.starts_with("target") && IsForecast(table)) continue;
    if (column.name == "width" && table.Find("budget") != nullptr) continue;
    if (column.name == "sample_ratio" && table.Find("threshold") != nullptr) continue;
    if (column.name == "samples" && SizeParameter(table) != "samples") continue;
    const std::size_t values = Distinct(Settings(table, column.name)).size();
    if (values > 1) swept.push_back({column.name, values});
  }
  return swept;
}

// The size, unless it has only a few values and another parameter has more.
std::string DefaultAlong(const Table& table, const std::vector<Swept>& swept) {
  const auto size = std::ranges::find(swept, SizeParameter(table), &Swept::name);
  if (size != swept.end() && size->values > kDistinctColours) return size->name;
  return swept.empty() ? "" : std::ranges::max(swept, {}, &Swept::values).name;
}

bool IsSpectrum(const Table& table) {
  return table.Find("eigenvalue") != nullptr && table.Find("samples") == nullptr;
}

// For `network` and `bounds`, what was asked for beyond the plain errors.
std::vector<std::string> ComparedColumns(const Table& table) {
  std::vector<std::string> present;
  for (const Column& column : table.columns) {
    const bool typical = column.name == "test_error_rate" && table.Find("vacuous") != nullptr;
    const bool ticket = column.name.starts_with("pruned") || column.name.starts_with("rewound") ||
                        column.name.starts_with("redrawn");
    if (typical || IsBound(column.name) || (ticket && !column.name.ends_with(kErrorSuffix)))
      present.push_back(column.name);
  }
  const std::vector<std::vector<std::string>> sets = {
      {"gap", "gap_fresh", "gap_mean_field", "gap_asymptote", "gap_takeuchi", "gap_2tn_over_p"},
      {"drift_from_start", "drift_from_limit"},
      {"hessian_top", "hessian_trace"},
      {"test_mse", "infinite_test_mse"},
      {"relevance"}};
  for (const std::vector<std::string>& set : sets) {
    if (present.empty() && table.Find(set.back()) != nullptr) return set;
  }
  return present;
}

std::vector<std::string> DefaultY(const Table& table) {
  if (std::vector<std::string> compared = ComparedColumns(table); !compared.empty())
    return compared;
  if (IsSpectrum(table))
    return {"eigenvalue", table.Find("cumulative_power") != nullptr ? "cumulative_power" : "power"};
  if (table.Find("epochs") != nullptr && Distinct(table.Numbers("epochs")).size() > 1) {
    const std::string error = table.Find("test_error_rate") != nullptr ? "error_rate" : "mse";
    return {"test_" + error, "train_" + error};
  }
  if (table.Find("shifted_mse") != nullptr) return {"test_mse", "shifted_mse"};
  if (table.Find("threshold") != nullptr) return {"sample_ratio"};
  if (SizeParameter(table).starts_with("target")) return {"samples"};
  if (table.Find("mode_mse") != nullptr) return {"mode_mse"};
  const bool classes = table.Find("test_error_rate") != nullptr &&
                       !(IsForecast(table) && table.Find("target_mse") != nullptr);
  const Column* branch = table.Find("branch");
  if (branch != nullptr && std::ranges::count(branch->words, "informed") > 0) {  // A hard phase.
    if (classes) return {"test_error_rate", "uninformed_error_rate"};
    return {"mmse", "uninformed_mmse"};
  }
  if (classes) return {"test_error_rate"};
  return {branch != nullptr && table.Find("excess_mse") == nullptr ? "mmse" : "test_mse"};
}

// The column of numbers that a name means. Capitals matter only where they tell two columns apart.
std::string ColumnMeant(const Table& table, const std::string& name) {
  const auto folded = [](const Column& column) { return boost::to_lower_copy(column.name); };
  const auto alike = std::ranges::find(table.columns, boost::to_lower_copy(name), folded);
  std::string meant =
      table.Find(name) != nullptr || alike == table.columns.end() ? name : alike->name;
  static_cast<void>(table.Numbers(meant));
  return meant;
}

}  // namespace

std::string Roles::Label(const std::string& column) const {
  const std::string_view known = LabelOf(column);
  return known == column && spellings.contains(column) ? spellings.at(column) : std::string(known);
}

bool IsForecast(const Table& table) { return table.Find("pilot") != nullptr; }

std::vector<double> Distinct(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<double> Settings(const Table& table, const std::string& parameter) {
  std::vector<double> values = table.Numbers(parameter);
  if (const Column* choice = table.Find(parameter + "_choice")) {
    for (std::size_t row = 0; row < choice->words.size(); ++row) {
      if (choice->words[row] == "best") values[row] = kOptimised;
    }
  }
  return values;
}

Roles AssignRoles(const Table& table, const FigureOptions& options) {
  using Style = FigureOptions::Style;
  std::vector<Swept> swept = SweptParameters(table);
  Roles roles;
  const auto find = [&](const std::string& typed) {
    return roles.spellings.emplace(ColumnMeant(table, typed), typed).first->first;
  };
  if (!options.x.empty()) roles.x = find(options.x);
  for (const std::string& y : options.y.empty() ? DefaultY(table) : options.y)
    roles.y.push_back(find(y));
  const bool x_is_swept = std::ranges::find(swept, roles.x, &Swept::name) != swept.end();
  roles.along = x_is_swept ? roles.x : DefaultAlong(table, swept);
  if (roles.x.empty() && table.Find("compression") != nullptr) roles.x = "compression";
  if (roles.x.empty() && !IsSpectrum(table)) {
    roles.x = roles.along.empty() ? SizeParameter(table) : roles.along;
  }
  if (!roles.x.empty()) static_cast<void>(table.Numbers(roles.x));

  std::ranges::stable_sort(swept, std::greater(), &Swept::values);
  std::size_t curves = 1;
  for (const Swept& parameter : swept) {
    if (parameter.name == roles.along) continue;
    roles.families.push_back(parameter.name);
    curves *= parameter.values;
  }
  const bool is_grid = roles.families.size() == 1 && roles.y.size() == 1 && roles.x == roles.along;
  if (options.style == Style::kMap && !is_grid) {
    Refuse("--style map needs one --y and exactly two swept parameters, one of them as --x");
  }
  const bool simulated = table.Find(roles.y.front() + std::string(kSimulatedSuffix)) != nullptr;
  roles.map = options.style == Style::kMap ||
              (options.style == Style::kAutomatic && is_grid && curves > kDistinctColours &&
               !simulated && !IsForecast(table));
  return roles;
}

}  // namespace replicurve
