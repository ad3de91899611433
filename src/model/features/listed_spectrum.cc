// A spectrum from a list of levels: checked and compressed in one pass.

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "model/features/spectrum_contents.h"

namespace replicurve {
namespace {

// Single precision may turn a zero into this share of the largest value.
constexpr double kRoundingOfZero = 1e-6;

// The parts have a fixed size, so that the sums do not depend on the number of threads.
constexpr std::size_t kRowsPerPart = std::size_t{1} << 17U;

Level Cleaned(const Level& level) {
  return {level.eigenvalue < Spectrum::kSmallestEigenvalue ? 0 : level.eigenvalue,
          std::max(level.power, 0.0), level.multiplicity};
}

// The extremes of one column, and how many of its values were set to zero.
struct ColumnSummary {
  double largest = 0;
  double lowest = 0;
  std::size_t lowest_row = 0;
  std::size_t zeroed = 0;

  void Add(double value, double cleaned, std::size_t row) {
    largest = std::max(largest, value);
    if (value == cleaned) return;
    ++zeroed;
    if (value < lowest) std::tie(lowest, lowest_row) = std::pair(value, row);
  }

  void Merge(const ColumnSummary& other) {
    largest = std::max(largest, other.largest);
    zeroed += other.zeroed;
    if (other.lowest < lowest)
      std::tie(lowest, lowest_row) = std::tie(other.lowest, other.lowest_row);
  }

  void RefuseNegative(std::string_view name, const LevelRows& rows) const {
    if (lowest < -kRoundingOfZero * largest) {
      Refuse("{}: the {} {} is negative", rows.locate(lowest_row), name, lowest);
    }
  }
};

// What one pass finds in a part of the rows.
struct PartSummary {
  LevelTotals totals;
  ColumnSummary eigenvalues;
  ColumnSummary powers;
};

void CheckRow(const Level& level, std::size_t row, const LevelRows& rows) {
  for (const auto& [name, value] : {std::pair("eigenvalue", level.eigenvalue),  //
                                    std::pair("power", level.power)}) {
    if (!(std::abs(value) <= Spectrum::kLargestTotal)) {
      Refuse("{}: the {} is {}; it must be a number from 0 to {:g}", rows.locate(row), name, value,
             Spectrum::kLargestTotal);
    }
  }
  if (level.multiplicity != 1 && !(IsWhole(level.multiplicity) && level.multiplicity > 1)) {
    Refuse("{}: the multiplicity is {}; it must be a whole number, at least 1", rows.locate(row),
           level.multiplicity);
  }
}

void SummarisePart(const LevelRows& rows, std::size_t part, PartSummary& summary) {
  std::array<Level, 512> buffer;
  const std::size_t end = std::min(rows.count, (part + 1) * kRowsPerPart);
  for (std::size_t first = part * kRowsPerPart; first < end; first += buffer.size()) {
    const auto block = std::span(buffer).first(std::min(buffer.size(), end - first));
    rows.read(first, block);
    for (std::size_t i = 0; i < block.size(); ++i) {
      CheckRow(block[i], first + i, rows);
      const Level level = Cleaned(block[i]);
      summary.eigenvalues.Add(block[i].eigenvalue, level.eigenvalue, first + i);
      summary.powers.Add(block[i].power, level.power, first + i);
      summary.totals.Add(level);
    }
  }
}

std::vector<Level> AllLevels(const LevelRows& rows) {
  std::vector<Level> levels(rows.count);
  rows.read(0, levels);
  std::ranges::transform(levels, levels.begin(), Cleaned);
  return levels;
}

std::shared_ptr<const Spectrum::Contents> Compress(LevelRows rows, int threads) {
  if (rows.count == 0) Refuse("a spectrum needs at least one level");
  std::vector<PartSummary> parts(BlockCount(rows.count, kRowsPerPart));
  ParallelFor(parts.size(), threads, [&](std::size_t i) { SummarisePart(rows, i, parts[i]); });
  PartSummary& all = parts.front();
  for (const PartSummary& part : std::span(parts).subspan(1)) {
    all.totals.Merge(part.totals);
    all.eigenvalues.Merge(part.eigenvalues);
    all.powers.Merge(part.powers);
  }

  all.eigenvalues.RefuseNegative("eigenvalue", rows);
  all.powers.RefuseNegative("power", rows);
  if (all.totals.rank == 0) Refuse("{}: no eigenvalue is positive, here or below", rows.locate(0));

  auto contents = std::make_shared<Spectrum::Contents>();
  contents->SetLevels(all.totals);
  if (!(contents->rank + contents->trace + contents->learnable + contents->unlearnable <=
        4 * Spectrum::kLargestTotal)) {
    Refuse("the spectrum's trace, power or rank exceeds {:g}", Spectrum::kLargestTotal);
  }
  contents->notes = rows.notes;
  if (all.eigenvalues.zeroed > 0) {
    contents->notes.push_back(fmt::format(
        "{} eigenvalue(s) within rounding of zero taken as zero; their power cannot be learned",
        all.eigenvalues.zeroed));
  }
  if (all.powers.zeroed > 0) {
    contents->notes.push_back(
        fmt::format("{} slightly negative power(s) taken as zero", all.powers.zeroed));
  }
  contents->level_count = static_cast<double>(rows.count);
  contents->rows = std::move(rows);
  contents->leading_levels = [&own = contents->rows](std::size_t count) {
    std::vector<Level> levels = AllLevels(own);
    std::ranges::sort(levels, std::greater(), kLevelKey);
    levels.resize(count);
    return levels;
  };
  return contents;
}

LevelRows RowsOf(std::vector<Level> levels, std::vector<std::string> notes) {
  const std::size_t count = levels.size();
  return {count,
          [levels = std::move(levels)](std::size_t first, std::span<Level> block) {
            std::ranges::copy(std::span(levels).subspan(first, block.size()), block.begin());
          },
          [](std::size_t row) { return fmt::format("level {}", row + 1); }, std::move(notes)};
}

}  // namespace

bool Spectrum::listed() const { return contents_->rows.count > 0; }

std::vector<Level> Spectrum::LevelsAsGiven() const {
  if (!listed()) return Levels(static_cast<std::size_t>(level_count()));
  std::vector<Level> levels = AllLevels(contents_->rows);
  for (Level& level : levels) level.power *= power_scale_;
  return levels;
}

Spectrum::Spectrum(LevelRows rows, int threads) : Spectrum(Compress(std::move(rows), threads)) {}

Spectrum::Spectrum(std::vector<Level> levels, std::vector<std::string> notes)
    : Spectrum(RowsOf(std::move(levels), std::move(notes))) {}

}  // namespace replicurve
