#include "app/report/joined_tables.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "io/results/columns.h"

namespace replicurve {
namespace {

void Pad(Column& column, std::size_t rows, bool of_words) {
  of_words ? column.words.resize(rows, std::string(kNoWord)) : column.numbers.resize(rows, kNan);
}

// A figure shows the main results that both tables have, or if there are none, those of each.
std::vector<std::string> JoinedResults(const Table& one, const Table& other) {
  const auto within = [](const Table& table, const std::vector<std::string>& names) {
    return std::ranges::all_of(names,
                               [&](const auto& name) { return table.Find(name) != nullptr; });
  };
  std::vector<std::string> y = one.view.y;
  if (within(other, y)) return y;
  if (within(one, other.view.y)) return other.view.y;
  for (const std::string& name : other.view.y) {
    if (std::ranges::count(y, name) == 0) y.push_back(name);
  }
  return y;
}

}  // namespace

void AppendRows(Table& table, Table more) {
  if (table.columns.empty()) {
    table = std::move(more);
    return;
  }
  table.view.y = JoinedResults(table, more);
  const std::size_t earlier = table.rows();
  auto place = table.columns.begin();  // A new column follows the one that it followed in `more`.
  for (const Column& added : more.columns) {
    auto known = std::ranges::find(table.columns, added.name, &Column::name);
    if (known == table.columns.end()) {
      Column blank{.name = added.name, .role = added.role, .caption = added.caption};
      Pad(blank, earlier, !added.words.empty());
      known = table.columns.insert(place, std::move(blank));
    }
    known->numbers.insert(known->numbers.end(), added.numbers.begin(), added.numbers.end());
    known->words.insert(known->words.end(), added.words.begin(), added.words.end());
    place = known + 1;
  }
  for (Column& column : table.columns) Pad(column, earlier + more.rows(), !column.words.empty());
}

}  // namespace replicurve
