#include "io/data_set/troubles.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "io/data_set/categories.h"
#include "io/data_set/missing_codes.h"

namespace replicurve {
namespace {

enum class Trouble { kDoubt, kText, kNoCategories, kStrayWord, kGramCell, kCode, kMissing };

// What one column has in place of numbers.
struct Gaps {
  std::size_t missing = 0;
  std::size_t only_missing = 0;  // The rows in which no other column is.
  std::optional<std::size_t> first_missing;
  std::optional<std::size_t> first_word;
};

class Inspector {
 public:
  Inspector(const Cast& cast, const DataFiles& options) : cast_(cast), options_(options) {
    for (const CastFile& file : cast.files) {
      gaps_.emplace_back(file.parts.size());
      watches_.emplace_back(file.parts.size());
    }
  }

  Inspection Run() && {
    for (std::size_t row = 0; row < rows(); ++row) InspectRow(row);
    for (std::size_t file = 0; file < cast_.files.size(); ++file) {
      for (std::size_t column = 0; column < gaps_[file].size(); ++column)
        InspectColumn(file, column);
    }
    for (const auto& [trouble, found] : findings_) {
      const std::vector others(found.columns.begin() + 1, found.columns.end());
      result_.troubles.push_back(found.first +
                                 (others.empty() ? "" : "; likewise in " + TheColumns(others)) +
                                 Remedy(trouble, found.columns));
    }
    if (result_.complete_rows.size() < rows()) DescribeDroppedRows();
    return std::move(result_);
  }

 private:
  struct Finding {
    std::string first;  // The first case.
    std::vector<std::string> columns;
  };

  [[nodiscard]] std::size_t rows() const { return cast_.labelled().frame.rows(); }

  // In an encoded column a missing value is a category of its own.
  static bool IsRead(Part part) { return part != Part::kIgnored && part != Part::kEncoded; }

  void InspectRow(std::size_t row) {
    std::size_t missing = 0;
    Gaps* last = nullptr;
    for (std::size_t file = 0; file < cast_.files.size(); ++file) {
      const auto& [frame, parts] = cast_.files[file];
      values_.resize(parts.size());
      frame.ReadRow(row, values_);
      watches_[file].Add(values_);
      // Only finite numbers give 0, and this is quicker than allFinite().
      if ((0 * Eigen::VectorXd::Map(values_.data(), std::ssize(values_))).sum() == 0) continue;
      for (std::size_t column = 0; column < parts.size(); ++column) {
        if (std::isfinite(values_[column]) || !IsRead(parts[column])) continue;
        Gaps& gaps = gaps_[file][column];
        const bool is_missing = frame.IsMissing(row, column);
        std::optional<std::size_t>& first = is_missing ? gaps.first_missing : gaps.first_word;
        if (!first) first = row;
        if (!is_missing) continue;
        ++gaps.missing;
        ++missing;
        last = &gaps;
      }
    }
    if (missing == 0) result_.complete_rows.push_back(row);
    if (missing == 1) ++last->only_missing;
  }

  void InspectColumn(std::size_t file, std::size_t column) {
    const Frame& frame = cast_.files[file].frame;
    const Part part = cast_.files[file].parts[column];
    const Gaps& gaps = gaps_[file][column];
    const auto report = [&](Trouble trouble, const auto& describe) {
      Finding& finding = findings_[trouble];
      if (finding.columns.empty()) finding.first = describe();
      finding.columns.push_back(frame.NameOf(column));
      if (part == Part::kLabel && trouble != Trouble::kMissing) result_.labels_are_troubled = true;
    };
    const auto report_cell = [&](Trouble trouble, std::size_t row) {
      report(trouble, [&] { return frame.Fault(row, column); });
    };
    if (!IsRead(part)) return;
    if (options_.is_gram && part == Part::kFeature) {
      if (const auto row = gaps.first_word ? gaps.first_word : gaps.first_missing)
        report_cell(Trouble::kGramCell, *row);
      return;
    }
    if (gaps.first_word && part != Part::kGroup && frame.AmountsIn(column).in_doubt) {
      return report(Trouble::kDoubt, [&] {
        return fmt::format("{}: the mark in '{}' may or may not be a decimal one",
                           frame.Locate(*gaps.first_word, column),
                           *frame.WordAt(*gaps.first_word, column));
      });
    }
    if (gaps.first_word && part == Part::kFeature && frame.HasText(column)) {
      const std::string why = WhyNoCategories(SampledCategories(frame, column));
      if (why.empty()) return report_cell(Trouble::kText, *gaps.first_word);
      return report(Trouble::kNoCategories, [&] {
        return frame.Fault(*gaps.first_word, column) + ", and the column " + why;
      });
    }
    if (gaps.first_word && part == Part::kFeature)
      report_cell(Trouble::kStrayWord, *gaps.first_word);
    if (gaps.first_missing && !options_.drop_missing)
      report_cell(Trouble::kMissing, *gaps.first_missing);
    if (part == Part::kGroup || frame.IsTrusted(column) || !watches_[file].MayHoldCodes(column))
      return;
    const std::vector<double> values = frame.ReadColumn(column);
    const std::vector<double> codes = MissingCodesIn(values, frame.columns());
    if (codes.empty()) return;
    codes_.insert(codes.begin(), codes.end());
    report(Trouble::kCode, [&] {
      const auto first = std::ranges::find_first_of(values, codes);
      return fmt::format("{}: {} looks like a code for a missing value",
                         frame.Locate(first - values.begin(), column), *first);
    });
  }

  [[nodiscard]] std::string Remedy(Trouble trouble, const std::vector<std::string>& columns) const {
    constexpr std::size_t kMostListed = 20;
    const std::string list =
        columns.size() > kMostListed ? "COLUMNS" : fmt::format("'{}'", fmt::join(columns, ","));
    const std::string_view them = columns.size() > 1 ? "them" : "it";
    switch (trouble) {
      case Trouble::kDoubt:
        return "; name the decimal mark with --decimal point or --decimal comma";
      case Trouble::kText:
        return fmt::format(
            "; --encode {0} makes a feature of each value, and --ignore {0} leaves {1} out", list,
            them);
      case Trouble::kNoCategories:
        return fmt::format(
            "; turn {1} into plain numbers, or leave {1} out with --ignore {0}; only --encode {0} "
            "makes a feature of each value",
            list, them);
      case Trouble::kStrayWord:
        return fmt::format(
            "; if such a word among numbers stands for a missing value, name it with --missing, "
            "and if all are categories, give --encode {}",
            list);
      case Trouble::kCode: {
        std::vector<std::string> marks = options_.missing_marks;
        for (const double code : codes_) marks.push_back(fmt::to_string(code));
        return fmt::format(
            "; say that it is with --missing {}{}, or that it is not with --as-is {}",
            fmt::join(marks, ","), options_.drop_missing ? "" : " --drop-missing",
            columns.size() > kMostListed ? "all" : list);
      }
      case Trouble::kMissing:
        return "; --drop-missing leaves out such rows";
      default:
        return {};
    }
  }

  // Names the columns that lack the most values.
  void DescribeDroppedRows() {
    constexpr std::size_t kMostNamed = 4;
    std::multimap<std::size_t, std::string, std::greater<>> costs;
    std::size_t most_gained = 0;
    for (std::size_t file = 0; file < cast_.files.size(); ++file) {
      for (std::size_t column = 0; const Gaps& gaps : gaps_[file]) {
        const bool is_feature = cast_.files[file].parts[column] == Part::kFeature;
        const std::string name = cast_.files[file].frame.NameOf(column++);
        if (gaps.missing > 0) costs.emplace(gaps.missing, name);
        if (!is_feature || gaps.only_missing <= std::max(most_gained, rows() / 5)) continue;
        most_gained = gaps.only_missing;
        result_.advice = fmt::format("--ignore '{}' would keep {} more row(s)", name, most_gained);
      }
    }
    std::vector<std::string> named;
    for (const auto& [cost, name] : costs) {
      if (named.size() < kMostNamed && 2 * cost >= costs.begin()->first)
        named.push_back(fmt::format("{} in '{}'", cost, name));
    }
    if (named.size() < costs.size())
      named.push_back(fmt::format("some in {} other column(s)", costs.size() - named.size()));
    result_.left_out = fmt::format("{} row(s) with missing values ({})",
                                   rows() - result_.complete_rows.size(), fmt::join(named, ", "));
  }

  const Cast& cast_;
  const DataFiles& options_;
  std::vector<std::vector<Gaps>> gaps_;  // By file and column.
  std::vector<CodeWatch> watches_;
  std::vector<double> values_;
  std::map<Trouble, Finding> findings_;
  std::set<double> codes_;
  Inspection result_;
};

}  // namespace

Inspection Inspect(const Cast& cast, const DataFiles& options) {
  return Inspector(cast, options).Run();
}

}  // namespace replicurve
