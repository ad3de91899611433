#include "model/data/copied_rows.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "base/numbers.h"
#include "base/subset.h"
#include "model/data/copies.h"

namespace replicurve {
namespace {

using Eigen::Index;

constexpr std::size_t kReferenceRows = 512;
using RowSet = std::bitset<kReferenceRows>;

// The chance that an independent row has the same cells as a given one, as a product over the
// columns. The frequencies come from a random sample of the rows of other kinds.
class ChanceOfTwin {
 public:
  // `cells` has a column for each row of the table.
  ChanceOfTwin(const Eigen::MatrixXd& cells, const Copies& copies)
      : cells_(cells), copies_(copies), columns_(cells.rows()) {
    const std::vector<Index> rows = RandomSubset(cells.cols(), kReferenceRows, 0);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      all_.set(k);
      of_kind_[copies.kinds[rows[k]]].set(k);
    }
    const auto kinds = static_cast<double>(of_kind_.size());
    repeats_ = std::min(static_cast<double>(rows.size()) / kinds, 2.0);
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      Column& column = columns_[j];
      for (std::size_t k = 0; k < rows.size(); ++k) column.rows[cells(j, rows[k])].set(k);
      column.unseen = 1 - (static_cast<double>(column.rows.size()) - 1) / kinds;
    }
  }

  // Columns depend on each other. So from the rarest value on, each gets its greatest frequency
  // among the rows that share one of the rarer values, where that stands out from its plain
  // frequency.
  [[nodiscard]] double At(Index kind) const {
    constexpr std::size_t kMostConditions = 16;
    constexpr double kSignificant = 9;  // Three standard deviations, squared.
    constexpr double kLikely = 0.7;
    constexpr double kNegligible = 1e-30;
    const std::vector<Cells> cells = CellsLike(kind);
    double chance = 1;
    for (std::size_t j = 0; j < cells.size() && chance > kNegligible; ++j) {
      const double plain = cells[j].frequency;
      double greatest = plain;
      for (const Cells& rarer : std::span(cells).first(std::min(j, kMostConditions))) {
        const auto both = static_cast<double>((cells[j].rows & rarer.rows).count());
        const double excess = both - plain * rarer.count;
        const double variance = plain * (1 - plain) * rarer.count * repeats_;
        // One category implies the zeros of all the others, though each alone is likely anyway.
        if ((both == rarer.count && plain > kLikely) || Square(excess) > kSignificant * variance)
          greatest = std::max(greatest, (both + repeats_ * plain) / (rarer.count + repeats_));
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

  // For each column, the rarest first.
  [[nodiscard]] std::vector<Cells> CellsLike(Index kind) const {
    const auto own = of_kind_.find(kind);
    const RowSet others = own == of_kind_.end() ? all_ : all_ & ~own->second;
    const auto total = static_cast<double>(others.count());
    std::vector<Cells> cells;
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      const auto found = columns_[j].rows.find(cells_(j, copies_.distinct[kind]));
      const RowSet rows = found == columns_[j].rows.end() ? RowSet() : found->second & others;
      const auto count = static_cast<double>(rows.count());
      cells.push_back({rows, count, (count + columns_[j].unseen) / (total + columns_[j].unseen)});
    }
    std::ranges::stable_sort(cells, {}, &Cells::frequency);
    return cells;
  }

  const Eigen::MatrixXd& cells_;
  const Copies& copies_;
  std::vector<Column> columns_;
  double repeats_;  // Copies in the sample make its counts scatter this much more.
  RowSet all_;
  std::unordered_map<Index, RowSet> of_kind_;
};

// Takes the kinds in order of the twins that they expect, for as long as chance explains only a
// small share of the repeated ones among them, and returns those.
std::vector<Index> Surprising(const Copies& copies, const std::function<double(Index)>& twins) {
  constexpr double kFalseDiscoveries = 0.2;
  const Index kinds = std::ssize(copies.counts);
  const Index stride = 1 + kinds / static_cast<Index>(kReferenceRows);  // Samples the single ones.
  std::vector<std::pair<double, Index>> expected;
  for (Index kind = 0; kind < kinds; ++kind) {
    if (copies.counts[kind] > 1 || kind % stride == 0) expected.emplace_back(twins(kind), kind);
  }
  std::ranges::sort(expected);
  std::vector<Index> repeated;
  std::size_t surprising = 0;
  double explained = 0;
  for (const auto& [count, kind] : expected) {
    explained += std::min(count, 1.0) * static_cast<double>(copies.counts[kind] > 1 ? 1 : stride);
    if (copies.counts[kind] == 1 || count >= 1) continue;
    repeated.push_back(kind);
    if (explained <= kFalseDiscoveries * static_cast<double>(repeated.size()))
      surprising = repeated.size();
  }
  repeated.resize(surprising);
  return repeated;
}

// The kinds of row that are alone in having some surprising inputs. There are none if such inputs
// often have several labels: then they were measured again on purpose, and holding out just those
// whose labels happen to agree would bias the error.
std::vector<Index> CopiedInputs(const DataSet& data, const Copies& rows, const Copies& inputs) {
  constexpr double kMostlyCopies = 0.25;  // Of the disagreements that independent labels have.
  const ChanceOfTwin chance(data.inputs, inputs);
  const std::vector<Index> surprising = Surprising(inputs, [&](Index kind) {
    // A row of zeros, where nothing was observed, is common in any table.
    if (data.inputs.col(inputs.distinct[kind]).isZero(0)) return kInfinity;
    return static_cast<double>(data.size()) * chance.At(kind);
  });
  std::vector<Index> agreeing;
  const Copies classes({.inputs = data.labels.transpose(), .labels = data.labels});
  double disagreements = 0;
  for (const Index kind : surprising) {
    const Index row = inputs.distinct[kind];
    if (rows.counts[rows.kinds[row]] == inputs.counts[kind]) agreeing.push_back(rows.kinds[row]);
    const double share =
        static_cast<double>(classes.counts[classes.kinds[row]]) / static_cast<double>(data.size());
    disagreements += 1 - std::pow(share, inputs.counts[kind] - 1);
  }
  if (static_cast<double>(surprising.size() - agreeing.size()) > kMostlyCopies * disagreements)
    return {};
  return agreeing;
}

// Among rows with the same inputs, for whatever reason, a measured number repeats only in a copy.
// That tells nothing if the labels mostly follow from the inputs.
std::vector<Index> CopiedLabels(const DataSet& data, const Copies& rows, const Copies& inputs) {
  const Eigen::MatrixXd labels = data.labels.transpose();
  const ChanceOfTwin chance(labels, rows);
  const Index kinds = std::ssize(rows.distinct);
  const bool follow_inputs = 4 * (kinds - std::ssize(inputs.distinct)) < data.size() - kinds;
  return Surprising(rows, [&](Index kind) {
    const Index alike = inputs.counts[inputs.kinds[rows.distinct[kind]]];
    if (follow_inputs && alike == rows.counts[kind]) return kInfinity;
    return static_cast<double>(alike - 1) * chance.At(kind);
  });
}

// For each kind of row.
std::vector<bool> UnexplainedCopies(const DataSet& data, const Copies& rows) {
  const Index kinds = std::ssize(rows.distinct);
  std::vector<bool> unexplained(kinds);
  if (kinds == data.size()) return unexplained;
  const Copies inputs(data, Copies::Labels::kAny);
  for (const Index kind : CopiedInputs(data, rows, inputs)) unexplained[kind] = true;
  for (const Index kind : CopiedLabels(data, rows, inputs)) unexplained[kind] = true;
  return unexplained;
}

// A Gram matrix that was computed in blocks gives copies columns that differ in their last digits.
void EqualiseRoundedCopies(Eigen::MatrixXd& gram) {
  constexpr double kRounding = 1e-12;
  for (Index j = 1; j < gram.cols(); ++j) {
    const double tolerance = kRounding * gram(j, j);
    for (Index i = 0; i < j; ++i) {
      if (std::abs(gram(i, j) - gram(j, j)) > tolerance ||
          ((gram.col(i) - gram.col(j)).array().abs() > tolerance).any())
        continue;
      gram.col(j) = gram.col(i);
      gram.row(j) = gram.row(i);
      break;
    }
  }
}

}  // namespace

Index GroupCopies(DataSet& data) {
  if (data.is_gram) EqualiseRoundedCopies(data.inputs);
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
