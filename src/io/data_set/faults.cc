// Finds the cells of a data set that cannot be used, and says which option would mend them.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "io/data_set/column_kinds.h"
#include "io/data_set/steps.h"

namespace replicurve {
namespace {

enum Fault {
  kMarkInDoubt,
  kText,
  kNoCategories,
  kStrayWord,
  kGramCell,
  kMissingCode,
  kMissingFeature,
  kMissingLabel
};

// By fault. In them, {0} lists the columns, {1} is "it" or "them", {2} is the value of --missing,
// and {3} that of --as-is.
constexpr std::array kRemedies = {
    "; name the decimal mark with --decimal point or --decimal comma",
    "; --encode {0} makes a feature of each value, and --ignore {0} leaves {1} out",
    "; turn {1} into plain numbers, or leave {1} out with --ignore {0}; only --encode {0} makes a "
    "feature of each value",
    "; if such a word among numbers stands for a missing value, name it with --missing, and if all "
    "are categories, give --encode {0}",
    "",
    "; say that it is with --missing {2}, or that it is not with --as-is {3}",
    "; --impute fills such cells with the column's median, and --drop-missing leaves out such rows",
    "; a label or a group is never filled in, but --drop-missing leaves out such rows"};

// What one column has in place of numbers.
struct Gaps {
  std::size_t missing = 0;
  std::size_t only_missing = 0;  // The rows in which no other column is.
  std::optional<std::size_t> first_missing;
  std::optional<std::size_t> first_word;
};

struct FileScan {
  const Frame& frame;
  std::vector<Gaps> gaps = std::vector<Gaps>(frame.columns());
  ColumnExtremes extremes{frame.columns()};
  std::vector<double> row = std::vector<double>(frame.columns());
};

// In an encoded column a missing value is a category of its own.
bool IsChecked(Role role) { return role != Role::kIgnored && role != Role::kEncoded; }

// Returns whether no value is missing, apart from features if those will be filled in.
bool ScanRow(std::span<FileScan> scans, std::size_t row, bool fills) {
  std::size_t missing = 0;
  Gaps* last = nullptr;
  for (auto& [frame, gaps, extremes, values] : scans) {
    frame.ReadRow(row, values);
    extremes.Add(values);
    // Only finite numbers give 0, and this is quicker than allFinite().
    if ((0 * Eigen::VectorXd::Map(values.data(), std::ssize(values))).sum() == 0) continue;
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (std::isfinite(values[column]) || !IsChecked(frame[column].role)) continue;
      const bool is_missing = frame.IsMissing(row, column);
      if (is_missing && fills && frame[column].role == Role::kFeature) continue;
      auto& first = is_missing ? gaps[column].first_missing : gaps[column].first_word;
      if (!first) first = row;
      if (!is_missing) continue;
      last = &gaps[column];
      ++last->missing;
      ++missing;
    }
  }
  if (missing == 1) ++last->only_missing;
  return missing == 0;
}

struct Findings {
  struct OfOneKind {
    std::string first_case;
    std::vector<std::string> columns;
  };

  std::map<Fault, OfOneKind> by_fault;
  std::set<double> codes;
  bool in_labels = false;
};

void CheckColumn(const FileScan& scan, std::size_t column, const DataFiles& options,
                 Findings& findings) {
  const Frame& frame = scan.frame;
  const Role role = frame[column].role;
  const auto& [missing, only_missing, first_missing, first_word] = scan.gaps[column];
  const auto report = [&](Fault fault, const std::string& description) {
    Findings::OfOneKind& found = findings.by_fault[fault];
    if (found.columns.empty()) found.first_case = description;
    found.columns.push_back(frame.NameOf(column));
    if (role == Role::kLabel && fault != kMissingLabel) findings.in_labels = true;
  };
  if (!IsChecked(role)) return;
  if (options.is_gram && role == Role::kFeature) {
    if (const auto row = first_word ? first_word : first_missing)
      report(kGramCell, frame.Fault(*row, column));
    return;
  }
  if (first_word && role != Role::kGroup && frame[column].mark_in_doubt) {
    return report(kMarkInDoubt, fmt::format("{}: the mark in '{}' may or may not be a decimal one",
                                            frame.Locate(*first_word, column),
                                            *frame.WordAt(*first_word, column)));
  }
  if (first_word && role == Role::kFeature && frame[column].is_text) {
    const std::string why = WhyNoCategories(SampledCategories(frame, column));
    if (why.empty()) return report(kText, frame.Fault(*first_word, column));
    return report(kNoCategories, frame.Fault(*first_word, column) + ", and the column " + why);
  }
  if (first_word && role == Role::kFeature) report(kStrayWord, frame.Fault(*first_word, column));
  if (first_missing && !options.drop_missing)
    report(role == Role::kFeature ? kMissingFeature : kMissingLabel,
           frame.Fault(*first_missing, column));
  if (role == Role::kGroup || frame[column].as_is || !scan.extremes.MayHoldCodes(column)) return;
  const std::vector<double> values = frame.ReadColumn(column);
  const std::vector<double> codes = MissingCodesIn(values, frame.columns());
  if (codes.empty()) return;
  findings.codes.insert(codes.begin(), codes.end());
  const auto first = std::ranges::find_first_of(values, codes);
  report(kMissingCode, fmt::format("{}: {} looks like a code for a missing value",
                                   frame.Locate(first - values.begin(), column), *first));
}

std::vector<std::string> MessagesOf(const Findings& findings, const DataFiles& options) {
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> marks = options.missing_marks;
  for (const double code : findings.codes) marks.push_back(fmt::to_string(code));
  const bool has_cure = options.drop_missing || options.impute;
  const std::string missing =
      fmt::format("{}{}", fmt::join(marks, ","), has_cure ? "" : " --drop-missing (or --impute)");
  std::vector<std::string> messages;
  for (const auto& [fault, found] : findings.by_fault) {
    const std::span others = std::span(found.columns).subspan(1);
    const bool many = found.columns.size() > kMostListed;
    const std::string list = fmt::format("'{}'", fmt::join(found.columns, ","));
    messages.push_back(found.first_case +
                       (others.empty() ? "" : "; likewise in " + TheColumns(others)) +
                       fmt::format(fmt::runtime(kRemedies.at(fault)), many ? "COLUMNS" : list,
                                   others.empty() ? "it" : "them", missing, many ? "all" : list));
  }
  return messages;
}

// Names the columns that lack the most values.
void DescribeDroppedRows(std::span<const FileScan> scans, CellReport& report) {
  constexpr std::size_t kMostNamed = 4;
  const std::size_t rows = scans.front().frame.rows();
  std::multimap<std::size_t, std::string, std::greater<>> costs;
  std::size_t most_gained = rows / 5;
  for (const FileScan& scan : scans) {
    for (std::size_t column = 0; column < scan.gaps.size(); ++column) {
      const Gaps& gaps = scan.gaps[column];
      if (gaps.missing > 0) costs.emplace(gaps.missing, scan.frame.NameOf(column));
      if (scan.frame[column].role != Role::kFeature || gaps.only_missing <= most_gained) continue;
      most_gained = gaps.only_missing;
      report.advice = fmt::format("--ignore '{}' would keep {} more row(s)",
                                  scan.frame.NameOf(column), most_gained);
    }
  }
  std::vector<std::string> named;
  for (const auto& [cost, name] : costs) {
    if (named.size() < kMostNamed && 2 * cost >= costs.begin()->first)
      named.push_back(fmt::format("{} in '{}'", cost, name));
  }
  if (named.size() < costs.size())
    named.push_back(fmt::format("some in {} other column(s)", costs.size() - named.size()));
  report.left_out = fmt::format("{} row(s) with missing values ({})",
                                rows - report.complete_rows.size(), fmt::join(named, ", "));
}

}  // namespace

CellReport CheckCells(const ChosenColumns& selection, const DataFiles& options) {
  const std::size_t rows = selection.files.front().rows();
  std::vector<FileScan> scans;
  scans.reserve(selection.files.size());
  for (const Frame& frame : selection.files) scans.push_back({frame});
  CellReport report;
  for (std::size_t row = 0; row < rows; ++row) {
    if (ScanRow(scans, row, options.impute && !options.is_gram))
      report.complete_rows.push_back(row);
  }
  Findings findings;
  for (const FileScan& scan : scans) {
    for (std::size_t column = 0; column < scan.gaps.size(); ++column)
      CheckColumn(scan, column, options, findings);
  }
  report.faults = MessagesOf(findings, options);
  report.labels_are_faulty = findings.in_labels;
  if (report.complete_rows.size() < rows) DescribeDroppedRows(scans, report);
  return report;
}

}  // namespace replicurve
