#include "plots/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/distinct.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "io/results/columns.h"
#include "io/text/words.h"

namespace replicurve {
namespace {

using Role = Column::Role;

struct VaryingParameter {
  const Column* column;
  std::size_t values;
};

// Words come first, and then the parameters with most values.
std::vector<VaryingParameter> VaryingParameters(const Table& table) {
  std::vector<VaryingParameter> varying;
  for (const Column& column : table.columns) {
    if (column.role != Role::kParameter && column.role != Role::kSize) continue;
    const std::size_t values = Distinct(Settings(table, column.name)).size();
    if (values > 1) varying.push_back({&column, values});
  }
  std::ranges::stable_sort(varying, std::greater(), [](const VaryingParameter& one) {
    return std::pair(one.column->numbers.empty(), one.values);
  });
  return varying;
}

// Curves run along `x` if that varies. Otherwise they run along the size, unless it has only a few
// values and another parameter has more.
std::string Along(std::vector<VaryingParameter> varying, const std::string& x) {
  std::erase_if(varying, [](const VaryingParameter& one) { return one.column->numbers.empty(); });
  const auto priority = [&](const VaryingParameter& one) {
    return std::pair(one.column->name == x,
                     one.column->role == Role::kSize && one.values > kDistinctColours);
  };
  return varying.empty() ? "" : std::ranges::max(varying, {}, priority).column->name;
}

// Where nothing varies, the one point is drawn over its size.
std::string SizeOf(const Table& table) {
  for (const Role role : {Role::kSize, Role::kDependent}) {
    if (const Column* column = table.Find(role)) return column->name;
  }
  return "samples";
}

std::string YLabel(const Table& table, const Layout& layout) {
  const Caption& first = table.Find(layout.y.front())->caption;
  bool shared = !first.shared_label.empty() && (layout.y.size() > 1 || first.legend_only);
  std::vector<std::string> labels;
  for (const std::string& y : layout.y) {
    shared = shared && table.Find(y)->caption.shared_label == first.shared_label;
    labels.push_back(layout.labels.at(y));
  }
  return shared ? first.shared_label : fmt::to_string(fmt::join(labels, ", "));
}

// The column of numbers that a name means. Capitals matter only where they tell two columns apart.
std::string ColumnMeant(const Table& table, const std::string& name) {
  const auto folded = [](const Column& column) { return Lowercase(column.name); };
  const auto alike = std::ranges::find(table.columns, Lowercase(name), folded);
  std::string meant =
      table.Find(name) != nullptr || alike == table.columns.end() ? name : alike->name;
  static_cast<void>(table.Numbers(meant));
  return meant;
}

// Unless it is a column itself, "recall" stands for that of every class.
std::vector<std::string> ColumnsMeant(const Table& table, const std::string& name) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (name == "recall" && RecalledClass(column.name)) names.push_back(column.name);
  }
  if (names.empty() || table.Find(name) != nullptr) return {name};
  return names;
}

}  // namespace

std::vector<double> Distinct(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  SortDistinct(values);
  return values;
}

std::vector<std::string> WordsOf(const Column& column) {
  std::vector<std::string> words;
  for (const std::string& word : column.words) {
    if (std::ranges::count(words, word) == 0) words.push_back(word);
  }
  return words;
}

std::vector<double> Settings(const Table& table, const std::string& parameter) {
  const Column& column = *table.Find(parameter);
  std::vector<double> values = column.numbers;
  const std::vector<std::string> words = WordsOf(column);
  for (const std::string& word : column.words) {
    const auto position = std::ranges::find(words, word) - words.begin();
    values.push_back(word == kNoWord ? kNan : static_cast<double>(position));
  }
  if (const Column* choice = table.Find(parameter + std::string(kChoiceSuffix))) {
    for (std::size_t row = 0; row < choice->words.size(); ++row) {
      if (choice->words[row] == "best") values[row] = kOptimised;
    }
  }
  return values;
}

Layout LayoutOf(const Table& table, const FigureOptions& options) {
  using Style = FigureOptions::Style;
  Layout layout;
  const auto use = [&](const std::string& name, const std::string& typed) {
    const std::string& label = table.Find(name)->caption.label;
    return layout.labels.emplace(name, label.empty() ? typed : label).first->first;
  };
  const auto use_numbers = [&](const std::string& typed) {
    return use(ColumnMeant(table, typed), typed);
  };
  if (!options.x.empty()) layout.x = use_numbers(options.x);
  for (const std::string& typed : options.y.empty() ? table.view.y : options.y) {
    for (const std::string& y : ColumnsMeant(table, typed)) layout.y.push_back(use_numbers(y));
  }
  if (layout.y.empty()) Refuse("the table has no main result, so the figure needs its y");
  layout.y_label = YLabel(table, layout);

  const std::vector<VaryingParameter> varying = VaryingParameters(table);
  layout.along = Along(varying, layout.x);
  if (layout.x.empty() && !table.view.x.empty()) layout.x = use_numbers(table.view.x);
  if (layout.x.empty() && !table.view.spectrum)
    layout.x = use_numbers(layout.along.empty() ? SizeOf(table) : layout.along);

  std::size_t curves = 1;
  for (const auto& [column, values] : varying) {
    if (column->name == layout.along) continue;
    layout.families.push_back(use(column->name, column->name));
    curves *= values;
  }
  const bool is_grid = layout.families.size() == 1 && layout.y.size() == 1 &&
                       layout.x == layout.along && table.Find(layout.families[0])->words.empty();
  if (options.style == Style::kMap && !is_grid) {
    Refuse("--style map needs one --y and exactly two swept parameters, one of them as --x");
  }
  const bool simulated = table.Find(layout.y.front() + std::string(kSimulatedSuffix)) != nullptr;
  layout.map = options.style == Style::kMap ||
               (options.style == Style::kAutomatic && is_grid && curves > kDistinctColours &&
                !simulated && table.Find(Role::kPilot) == nullptr);
  return layout;
}

}  // namespace replicurve
