// Gives each column of the user's files its part, and makes a data set of them.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "io/categories.h"
#include "io/labels.h"
#include "model/copies.h"
#include "replicurve/data_set.h"
#include "support/large_matrix.h"
#include "support/memory.h"
#include "support/refuse.h"
#include "support/subset.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Places = std::vector<std::size_t>;

enum class Part { kFeature, kEncoded, kLabel, kGroup, kIgnored };

struct File {
  File(const Input& input, const std::vector<std::string>& expected_names)
      : frame(input, expected_names) {}

  [[nodiscard]] Places Having(Part part) const {
    Places columns;
    for (std::size_t column = 0; column < parts.size(); ++column) {
      if (parts[column] == part) columns.push_back(column);
    }
    return columns;
  }

  Frame frame;
  std::vector<Part> parts;
};

std::vector<std::string> NamedColumns(const DataFiles& files) {
  std::vector<std::string> names = files.label_columns;
  if (!files.group_column.empty()) names.push_back(files.group_column);
  names.insert(names.end(), files.ignored_columns.begin(), files.ignored_columns.end());
  return names;
}

class DataReader {
 public:
  explicit DataReader(const DataFiles& files)
      : files_(files), inputs_(files.inputs, NamedColumns(files)) {
    if (!files.labels.name.empty())
      MatchRows(second_.emplace(files.labels, NamedColumns(files)).frame);
    AssignParts();
  }

  DataSet Read() {
    const Places complete = CompleteRows();
    const Labels labels = ReadLabels(
        labelled().frame, labelled().Having(Part::kLabel), complete, files_.task,
        files_.training != nullptr ? files_.training->classes : std::vector<std::string>());
    const std::vector<Index> chosen =
        RandomSubset(complete.size(), files_.pool.value_or(complete.size()), files_.seed);
    Places rows;
    for (const Index place : chosen) rows.push_back(complete[place]);
    if (rows.size() < complete.size())
      left_out_.push_back(fmt::format("{} rows beyond --pool", complete.size() - rows.size()));

    DataSet data{.inputs = files_.is_gram ? ReadGram(rows) : ReadFeatures(rows),
                 .is_gram = files_.is_gram,
                 .labels = labels.values(chosen, Eigen::all),
                 .task = labels.task,
                 .classes = labels.classes};
    ForEachFile([&](const File& file) {
      for (const std::size_t column : file.Having(Part::kGroup))
        data.groups = Categories(file.frame, column, rows).codes;
    });
    if (files_.drop_repeats) DropRepeats(data);
    Describe(labels, data);
    return data;
  }

 private:
  [[nodiscard]] File& labelled() { return second_ ? *second_ : inputs_; }

  template <typename Visit>
  void ForEachFile(const Visit& visit) {
    visit(inputs_);
    if (second_) visit(*second_);
  }

  void MatchRows(Frame& labels) {
    Frame& inputs = inputs_.frame;
    DropColumnNumbers(inputs, labels);
    labels.ExpectRows(inputs.rows());
    inputs.ExpectRows(labels.rows());
    if (labels.rows() != inputs.rows()) {
      Refuse("{} has {} rows, but {} has {}", inputs.name(), inputs.rows(), labels.name(),
             labels.rows());
    }
    if (inputs.row_names() != labels.row_names() &&
        std::unordered_multiset(inputs.row_names().begin(), inputs.row_names().end()) ==
            std::unordered_multiset(labels.row_names().begin(), labels.row_names().end())) {
      Refuse("{} and {} name the rows in different orders", inputs.name(), labels.name());
    }
  }

  void Assign(const std::string& name, Part part, std::string_view option) {
    bool found = false;
    const bool by_position = name.find_first_not_of("0123456789") == std::string::npos;
    const File& owner = part == Part::kLabel ? labelled() : inputs_;
    ForEachFile([&](File& file) {
      const std::optional<std::size_t> column = file.frame.Find(name);
      if (!column || (&file != &owner && (by_position || part == Part::kEncoded))) return;
      if (file.parts[*column] != Part::kFeature && file.parts[*column] != part)
        Refuse("--{} names the column '{}', which another option has taken", option, name);
      file.parts[*column] = part;
      found = found || part != Part::kLabel || &file == &owner;
    });
    if (!found) {
      Refuse("--{}: there is no column '{}'; {} has {}", option, name, owner.frame.name(),
             owner.frame.ListColumns());
    }
  }

  void AssignParts() {
    ForEachFile([](File& file) { file.parts.assign(file.frame.columns(), Part::kFeature); });
    for (const std::string& name : files_.label_columns) Assign(name, Part::kLabel, "label");
    if (!files_.group_column.empty()) Assign(files_.group_column, Part::kGroup, "group");
    for (const std::string& name : files_.ignored_columns) Assign(name, Part::kIgnored, "ignore");
    encodes_all_ = files_.encoded_columns == std::vector<std::string>{"all"};
    for (const std::string& name : files_.encoded_columns) {
      if (!encodes_all_) Assign(name, Part::kEncoded, "encode");
    }
    if (inputs_.frame.is_libsvm()) {
      if (inputs_.parts[0] == Part::kFeature)
        inputs_.parts[0] = second_ || !files_.label_columns.empty() ? Part::kIgnored : Part::kLabel;
      if (inputs_.frame.Find("qid") && inputs_.parts[1] == Part::kFeature)
        inputs_.parts[1] = Part::kIgnored;
    }
    ForEachFile([&](File& file) { FinishParts(file); });
    if (labelled().Having(Part::kLabel).empty()) {
      Refuse("name the labels with --label COLUMN or --labels FILE; {} has {}",
             labelled().frame.name(), labelled().frame.ListColumns());
    }
  }

  void FinishParts(File& file) {
    const Frame& frame = file.frame;
    for (const std::size_t column : file.Having(Part::kFeature)) {
      Part& part = file.parts[column];
      if (frame.IsIndex(column)) {
        part = Part::kIgnored;
      } else if (&file != &inputs_) {
        part = files_.label_columns.empty() ? Part::kLabel : Part::kIgnored;
      } else if (encodes_all_ && frame.HasText(column)) {
        part = Part::kEncoded;
      }
    }
    if (&file != &inputs_ && !files_.label_columns.empty()) return;
    for (const std::size_t column : file.Having(Part::kIgnored))
      left_out_.push_back(fmt::format("the column '{}'", frame.NameOf(column)));
  }

  // In an encoded column a missing value is a category of its own.
  [[nodiscard]] bool IsComplete(const File& file, std::size_t row, std::span<double> values) const {
    file.frame.ReadRow(row, values);
    if (Eigen::VectorXd::Map(values.data(), std::ssize(values)).allFinite()) return true;
    for (std::size_t column = 0; column < values.size(); ++column) {
      const Part part = file.parts[column];
      if (std::isfinite(values[column]) || part == Part::kIgnored || part == Part::kEncoded)
        continue;
      if (files_.is_gram && part == Part::kFeature) file.frame.RefuseCell(row, column, "");
      if (file.frame.IsMissing(row, column)) {
        if (files_.drop_missing) return false;
        file.frame.RefuseCell(row, column, "; --drop-missing leaves out such rows");
      }
      if (part != Part::kFeature) continue;
      if (!file.frame.HasText(column))
        file.frame.RefuseCell(row, column, ", as most of its column is");
      file.frame.RefuseCell(row, column,
                            fmt::format("; --encode '{0}' makes a feature of each value in the "
                                        "column, and --ignore '{0}' leaves it out",
                                        file.frame.NameOf(column)));
    }
    return true;
  }

  Places CompleteRows() {
    Places rows;
    std::vector<double> values;
    const std::size_t count = inputs_.frame.rows();
    for (std::size_t row = 0; row < count; ++row) {
      bool complete = true;
      ForEachFile([&](const File& file) {
        values.resize(file.parts.size());
        complete = complete && IsComplete(file, row, values);
      });
      if (complete) rows.push_back(row);
    }
    if (rows.empty()) Refuse("{} has no complete row of data", inputs_.frame.name());
    if (rows.size() < count)
      left_out_.push_back(fmt::format("{} row(s) with missing values", count - rows.size()));
    return rows;
  }

  // The numbers in these places of the first file, above `spare` rows of zeros.
  [[nodiscard]] Eigen::MatrixXd Gather(const Places& rows, const Places& columns,
                                       std::size_t spare) const {
    const std::size_t height = columns.size() + spare;
    RequireMemory(sizeof(double) * static_cast<double>(height) * static_cast<double>(rows.size()),
                  fmt::format("{} as {} x {} numbers", inputs_.frame.name(), rows.size(), height),
                  "--pool N takes N rows");
    Eigen::MatrixXd gathered = LargeMatrix(height, rows.size());
    gathered.bottomRows(spare).setZero();
    std::vector<double> values(inputs_.parts.size());
    for (Index i = 0; i < gathered.cols(); ++i) {
      inputs_.frame.ReadRow(rows[i], values);
      std::ranges::transform(columns, gathered.col(i).data(),
                             [&](std::size_t j) { return values[j]; });
    }
    return gathered;
  }

  [[nodiscard]] Eigen::MatrixXd ReadGram(const Places& rows) const {
    const Places all = inputs_.Having(Part::kFeature);
    if (all.size() != inputs_.frame.rows()) {
      Refuse("{} must be square to be a Gram matrix, not {} x {}", inputs_.frame.name(),
             inputs_.frame.rows(), all.size());
    }
    Places columns;
    for (const std::size_t row : rows) columns.push_back(all[row]);
    return Gather(rows, columns, 0);
  }

  [[nodiscard]] Eigen::MatrixXd ReadFeatures(const Places& rows) const {
    std::vector<Categories> encoded;
    std::size_t indicators = 0;
    for (const std::size_t column : inputs_.Having(Part::kEncoded))
      indicators += encoded.emplace_back(inputs_.frame, column, rows).names.size();
    Eigen::MatrixXd features = Gather(rows, inputs_.Having(Part::kFeature), indicators);
    std::size_t first = features.rows() - indicators;
    for (const Categories& categories : encoded) {
      for (Index i = 0; i < features.cols(); ++i)
        features(static_cast<Index>(first + categories.codes[i]), i) = 1;
      first += categories.names.size();
    }
    return features;
  }

  void DropRepeats(DataSet& data) {
    if (!data.groups.empty()) Refuse("--drop-repeats does not combine with --group");
    const Copies copies(data);
    if (std::ssize(copies.distinct) == data.size()) return;
    left_out_.push_back(
        fmt::format("{} repeated row(s)", data.size() - std::ssize(copies.distinct)));
    data = data.Subset(copies.distinct);
  }

  void Describe(const Labels& labels, DataSet& data) {
    constexpr std::size_t kMostNamed = 6;
    std::string read =
        fmt::format("read {} rows, {}, {}", data.size(),
                    data.is_gram ? "a Gram matrix" : fmt::format("{} features", data.inputs.rows()),
                    labels.description);
    if (!data.groups.empty()) read += fmt::format(", {} groups", std::ranges::max(data.groups) + 1);
    if (left_out_.size() > kMostNamed) {
      const std::size_t unnamed = left_out_.size() - kMostNamed + 1;
      *left_out_.erase(left_out_.begin() + 2, left_out_.end() - kMostNamed + 2) =
          fmt::format("{} more columns", unnamed);
    }
    if (!left_out_.empty()) read += fmt::format("; left out {}", fmt::join(left_out_, ", "));
    data.notes.push_back(read);
    const std::size_t repeats = data.groups.empty() && !files_.drop_repeats
                                    ? data.size() - Copies(data).distinct.size()
                                    : 0;
    if (repeats == 0) return;
    data.notes.push_back(fmt::format(
        "{} row(s) repeat an earlier one. Copies, like several rows of one subject, leak into the "
        "held-out error and make it too low; --drop-repeats leaves them out, and --group COLUMN "
        "holds out whole groups",
        repeats));
  }

  const DataFiles& files_;
  File inputs_;
  std::optional<File> second_;  // Of the labels.
  bool encodes_all_ = false;
  std::vector<std::string> left_out_;
};

}  // namespace

DataSet ReadDataSet(const DataFiles& files) { return DataReader(files).Read(); }

}  // namespace replicurve
