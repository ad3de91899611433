// Makes a data set of the columns of the user's files.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/memory.h"
#include "base/refuse.h"
#include "base/subset.h"
#include "io/data_set/column_kinds.h"
#include "io/data_set/steps.h"
#include "linalg/large_matrix.h"
#include "model/data/copies.h"

namespace replicurve {
namespace {

using Eigen::Index;

class DataReader {
 public:
  explicit DataReader(const DataFiles& options)
      : options_(options), selection_(SelectColumns(options)), inputs_(selection_.files.front()) {}

  DataSet Read() {
    const CellReport report = CheckCells(selection_, options_);
    const Places& complete = report.complete_rows;
    const Labels labels = ReadLabelsOrRefuse(report);
    if (!report.left_out.empty()) left_out_.push_back(report.left_out);
    if (!report.advice.empty()) selection_.notes.push_back(report.advice);
    const std::vector<Index> chosen =
        RandomSubset(complete.size(), options_.pool.value_or(complete.size()), options_.seed);
    Places rows;
    for (const Index place : chosen) rows.push_back(complete[place]);
    if (rows.size() < complete.size())
      left_out_.push_back(fmt::format("{} rows beyond --pool", complete.size() - rows.size()));

    DataSet data{.is_gram = options_.is_gram,
                 .labels = labels.values(chosen, Eigen::indexing::all),
                 .task = labels.task,
                 .classes = labels.classes};
    data.inputs = options_.is_gram ? ReadGram(rows) : ReadFeatures(rows, data.encodings);
    for (const Frame& file : selection_.files) {
      for (const std::size_t column : file.Having(Role::kGroup))
        data.groups = Categories(file, column, rows).codes;
    }
    NameColumns(data);
    if (options_.drop_repeats) DropRepeats(data);
    Describe(labels, data);
    return data;
  }

 private:
  // What is wrong with the labels joins the other faults in one message.
  [[nodiscard]] Labels ReadLabelsOrRefuse(const CellReport& report) const {
    std::vector<std::string> faults = report.faults;
    if (faults.empty() && report.complete_rows.empty()) {
      Refuse("{} has no complete row of data{}{}", inputs_.name(),
             report.left_out.empty() ? "" : ", but ", report.left_out);
    }
    try {
      if (!report.labels_are_faulty && !report.complete_rows.empty()) {
        Labels labels = ReadLabels(
            selection_.files.back(), selection_.labels, report.complete_rows, options_.task,
            options_.training != nullptr ? options_.training->classes : std::vector<std::string>());
        if (faults.empty()) return labels;
      }
    } catch (const InputError& error) {
      faults.emplace_back(error.what());
    }
    Refuse("{}", fmt::join(faults, "\n"));
  }

  // The numbers in these places of the first file, above `spare` rows of zeros.
  [[nodiscard]] Eigen::MatrixXd Gather(const Places& rows, const Places& columns,
                                       std::size_t spare) const {
    const std::size_t height = columns.size() + spare;
    RequireMemory(sizeof(double) * static_cast<double>(height) * static_cast<double>(rows.size()),
                  fmt::format("{} as {} x {} numbers", inputs_.name(), rows.size(), height),
                  "--pool N takes N rows");
    Eigen::MatrixXd gathered = LargeMatrix(height, rows.size());
    gathered.bottomRows(spare).setZero();
    std::vector<double> values(inputs_.columns());
    for (Index i = 0; i < gathered.cols(); ++i) {
      inputs_.ReadRow(rows[i], values);
      std::ranges::transform(columns, gathered.col(i).data(), [&](std::size_t j) {
        return j == ChosenColumns::kZeros ? 0 : values[j];
      });
    }
    return gathered;
  }

  [[nodiscard]] Eigen::MatrixXd ReadGram(const Places& rows) const {
    const Places& all = selection_.plain_features;
    if (all.size() != inputs_.rows()) {
      Refuse("{} must be square to be a Gram matrix, not {} x {}", inputs_.name(), inputs_.rows(),
             all.size());
    }
    Places columns;
    for (const std::size_t row : rows) columns.push_back(all[row]);
    return Gather(rows, columns, 0);
  }

  // A test set has the values of the training data, and any other is 0 in all their features.
  Eigen::MatrixXd ReadFeatures(const Places& rows, std::vector<Encoding>& encodings) {
    std::vector<Categories> encoded;
    std::size_t indicators = 0;
    for (const std::size_t column : selection_.encoded_features) {
      const Categories& categories = encoded.emplace_back(inputs_, column, rows);
      encodings.push_back(options_.training != nullptr
                              ? options_.training->encodings[encodings.size()]
                              : Encoding{inputs_.NameOf(column), categories.names});
      indicators += encodings.back().values.size();
    }
    Eigen::MatrixXd features = Gather(rows, selection_.plain_features, indicators);
    if (options_.impute) Impute(features, encoded);
    Index next = features.rows() - static_cast<Index>(indicators);
    for (std::size_t k = 0; k < encoded.size(); ++k) {
      std::map<std::string_view, Index> feature_of;
      for (const std::string& value : encodings[k].values) feature_of[value] = next++;
      std::size_t unknown = 0;
      for (Index i = 0; i < features.cols(); ++i) {
        const auto found = feature_of.find(encoded[k].names[encoded[k].codes[i]]);
        if (found != feature_of.end()) features(found->second, i) = 1;
        unknown += found == feature_of.end() ? 1 : 0;
      }
      if (unknown == 0) continue;
      selection_.notes.push_back(
          fmt::format("{} row(s) have a value in '{}' that the training data lack", unknown,
                      encodings[k].column));
    }
    return features;
  }

  // In an encoded column the missing cells need no filling, since they are a category.
  void Impute(Eigen::MatrixXd& features, const std::vector<Categories>& encoded) {
    std::string note = FillWithMedians(features, options_.training, [this](Index feature) {
      return inputs_.NameOf(selection_.plain_features[feature]);
    });
    if (!note.empty()) selection_.notes.push_back(std::move(note));
    std::vector<std::string> with_gaps;
    for (std::size_t k = 0; k < encoded.size(); ++k) {
      if (std::ranges::count(encoded[k].names, "") > 0)
        with_gaps.push_back(inputs_.NameOf(selection_.encoded_features[k]));
    }
    if (!with_gaps.empty())
      selection_.notes.push_back("missing cells are a category of their own in " +
                                 TheColumns(with_gaps));
  }

  void NameColumns(DataSet& data) const {
    const Frame& labelled = selection_.files.back();
    for (const std::size_t column : selection_.labels) {
      if (!labelled.header().empty()) data.label_names.push_back(labelled.NameOf(column));
    }
    if (inputs_.header().empty() || data.is_gram) return;
    for (const std::size_t column : selection_.plain_features) {
      data.feature_names.push_back(column == ChosenColumns::kZeros
                                       ? options_.training->feature_names[data.feature_names.size()]
                                       : inputs_.NameOf(column));
    }
    for (const auto& [column, values] : data.encodings) {
      for (const std::string& value : values)
        data.feature_names.push_back(fmt::format("{}={}", column, value));
    }
  }

  void DropRepeats(DataSet& data) {
    if (!data.groups.empty()) Refuse("--drop-repeats does not combine with --group");
    const Copies copies(data);
    if (std::ssize(copies.distinct) == data.size()) return;
    left_out_.push_back(
        fmt::format("{} repeated row(s)", data.size() - std::ssize(copies.distinct)));
    data = data.Subset(copies.distinct);
  }

  void Describe(const Labels& labels, DataSet& data) const {
    constexpr std::size_t kMostNamed = 6;
    std::string read =
        fmt::format("read {} rows, {}, {}", data.size(),
                    data.is_gram ? "a Gram matrix" : fmt::format("{} features", data.inputs.rows()),
                    labels.description);
    if (!data.groups.empty()) read += fmt::format(", {} groups", std::ranges::max(data.groups) + 1);
    std::vector<std::string> units;
    std::vector<std::string> left_out;
    for (const Frame& frame : selection_.files) {
      left_out.insert(left_out.end(), frame.left_out().begin(), frame.left_out().end());
      for (const std::size_t column : frame.Having(Role::kFeature)) {
        if (!frame[column].unit.empty())
          units.push_back(fmt::format("'{}' in {}", frame.NameOf(column), frame[column].unit));
      }
    }
    if (!units.empty()) read += "; " + Abridged(units, kMostNamed);
    if (!selection_.left_out.empty()) left_out.push_back(Abridged(selection_.left_out, kMostNamed));
    left_out.insert(left_out.end(), left_out_.begin(), left_out_.end());
    if (!left_out.empty()) read += fmt::format("; left out {}", fmt::join(left_out, ", "));
    data.notes = selection_.notes;
    data.notes.insert(data.notes.begin(), read);
  }

  const DataFiles& options_;
  ChosenColumns selection_;
  const Frame& inputs_;
  std::vector<std::string> left_out_;  // Phrases for the rows that are left out.
};

}  // namespace

DataSet ReadDataSet(const DataFiles& files) { return DataReader(files).Read(); }

}  // namespace replicurve
