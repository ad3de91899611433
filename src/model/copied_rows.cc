#include "model/copied_rows.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "model/copies.h"
#include "support/subset.h"

namespace replicurve {
namespace {

using Eigen::Index;

constexpr std::size_t kReferenceRows = 512;
using RowSet = std::bitset<kReferenceRows>;

// The chance that an independent row equals a given one, as a product over the columns. The
// frequencies come from a random sample of the rows of other kinds.
class ChanceOfTwin {
 public:
  ChanceOfTwin(const DataSet& data, const Copies& copies)
      : data_(data),
        // If equal inputs always have equal labels, the labels' agreement is no further surprise.
        columns_(data.inputs.rows() + (LabelsFollowInputs(data, copies) ? 0 : data.labels.cols())) {
    const std::vector<Index> rows = RandomSubset(data.size(), kReferenceRows, 0);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      all_.set(k);
      of_kind_[copies.kinds[rows[k]]].set(k);
    }
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      Column& column = columns_[j];
      for (std::size_t k = 0; k < rows.size(); ++k) column.rows[Cell(rows[k], j)].set(k);
      const auto kinds = static_cast<double>(of_kind_.size());
      column.unseen = 1 - (static_cast<double>(column.rows.size()) - 1) / kinds;
    }
  }

  // Columns depend on each other. So from the rarest value on, each gets its greatest frequency
  // among the rows that share one of the rarer values.
  [[nodiscard]] double At(Index row, Index kind) const {
    constexpr std::size_t kMostConditions = 16;
    constexpr double kNegligible = 1e-30;
    const std::vector<Cells> cells = CellsLike(row, kind);
    double chance = 1;
    for (std::size_t j = 0; j < cells.size() && chance > kNegligible; ++j) {
      double greatest = cells[j].frequency;
      for (const Cells& rarer : std::span(cells).first(std::min(j, kMostConditions))) {
        const auto both = static_cast<double>((cells[j].rows & rarer.rows).count());
        greatest = std::max(greatest, (both + cells[j].frequency) / (rarer.count + 1));
      }
      chance *= greatest;
    }
    return chance;
  }

 private:
  struct Column {
    std::unordered_map<double, RowSet> rows;  // By value.
    double unseen = 0;  // The count given to a value that no other kind has; small if continuous.
  };

  // The rows of other kinds that have one value in one column.
  struct Cells {
    RowSet rows;
    double count;
    double frequency;
  };

  [[nodiscard]] double Cell(Index row, Index column) const {
    const Index features = data_.inputs.rows();
    return column < features ? data_.inputs(column, row) : data_.labels(row, column - features);
  }

  // For each column, the rarest first.
  [[nodiscard]] std::vector<Cells> CellsLike(Index row, Index kind) const {
    const auto own = of_kind_.find(kind);
    const RowSet others = own == of_kind_.end() ? all_ : all_ & ~own->second;
    const auto total = static_cast<double>(others.count());
    std::vector<Cells> cells;
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      const auto found = columns_[j].rows.find(Cell(row, j));
      const RowSet rows = found == columns_[j].rows.end() ? RowSet() : found->second & others;
      const auto count = static_cast<double>(rows.count());
      cells.push_back({rows, count, (count + columns_[j].unseen) / (total + columns_[j].unseen)});
    }
    std::ranges::stable_sort(cells, {}, &Cells::frequency);
    return cells;
  }

  const DataSet& data_;
  std::vector<Column> columns_;
  RowSet all_;
  std::unordered_map<Index, RowSet> of_kind_;
};

// For each kind. This is Benjamini and Hochberg's rule, with a kind's expected number of twins as
// its p-value.
std::vector<bool> UnexplainedCopies(const DataSet& data, const Copies& copies) {
  constexpr double kFalseDiscoveries = 0.1;
  const Index kinds = std::ssize(copies.distinct);
  std::vector<bool> unexplained(kinds);
  if (kinds == data.size()) return unexplained;

  const ChanceOfTwin chance(data, copies);
  std::vector<std::pair<double, Index>> expected;
  for (Index kind = 0; kind < kinds; ++kind) {
    const Index row = copies.distinct[kind];
    // A row of zeros, where nothing was observed, is common in any table.
    if (copies.counts[kind] > 1 && (data.inputs.col(row).array() != 0).any())
      expected.emplace_back(static_cast<double>(data.size()) * chance.At(row, kind), kind);
  }
  std::ranges::sort(expected);
  while (!expected.empty() && expected.back().first * static_cast<double>(kinds) >
                                  kFalseDiscoveries * static_cast<double>(expected.size()))
    expected.pop_back();
  for (const auto& [twins, kind] : expected) unexplained[kind] = true;

  // That the counts of so many kinds have a common factor shows a table that was joined to itself.
  constexpr Index kManyKinds = 16;
  const Index factor = std::reduce(copies.counts.begin(), copies.counts.end(), Index{0},
                                   [](Index a, Index b) { return std::gcd(a, b); });
  for (Index kind = 0; kind < kinds && kinds >= kManyKinds && factor > 1; ++kind) {
    if (copies.counts[kind] == factor) unexplained[kind] = true;
  }
  return unexplained;
}

}  // namespace

Index GroupCopies(DataSet& data) {
  const Copies copies(data);
  const std::vector<bool> unexplained = UnexplainedCopies(data, copies);
  if (std::ranges::count(unexplained, true) == 0) return 0;

  // Each group points to one that it has joined, or to itself.
  std::vector<std::size_t> joined(data.size());
  std::iota(joined.begin(), joined.end(), 0);
  if (data.groups.empty()) data.groups = joined;
  const auto root = [&](std::size_t group) {
    while (joined[group] != group) group = joined[group] = joined[joined[group]];
    return group;
  };
  Index count = 0;
  for (Index row = 0; row < data.size(); ++row) {
    const Index first = copies.distinct[copies.kinds[row]];
    if (row == first || !unexplained[copies.kinds[row]]) continue;
    const std::size_t earlier = root(data.groups[first]);
    joined[root(data.groups[row])] = earlier;
    ++count;
  }
  std::ranges::transform(data.groups, data.groups.begin(), root);
  return count;
}

}  // namespace replicurve
