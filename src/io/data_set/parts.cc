#include "io/data_set/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "base/refuse.h"
#include "io/data_set/categories.h"
#include "io/data_set/row_counter.h"
#include "io/data_set/test_columns.h"

namespace replicurve {
namespace {

Hints HintsOf(const DataFiles& files) {
  Hints hints{files.label_columns, files.missing_marks, files.decimal_mark};
  std::vector<std::string>& names = hints.expected_names;
  if (!files.group_column.empty()) names.push_back(files.group_column);
  names.insert(names.end(), files.ignored_columns.begin(), files.ignored_columns.end());
  return hints;
}

void MatchRows(Frame& inputs, Frame& labels) {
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

bool IsPosition(const std::string& name) {
  return name.find_first_not_of("0123456789") == std::string::npos;
}

// Text, or a few levels such as 2, 3, 4 and "more".
bool SuitsEncoding(const Frame& frame, std::size_t column) {
  constexpr std::size_t kFewLevels = 12;
  if (frame.AmountsIn(column).in_doubt) return false;
  if (frame.HasText(column)) return WhyNoCategories(SampledCategories(frame, column)).empty();
  if (frame.CountWords(column) <= std::max<std::size_t>(frame.rows() / 20, 1)) return false;
  const Categories values = SampledCategories(frame, column);
  return values.whole && values.names.size() <= kFewLevels;
}

bool IsEmpty(const Frame& frame, std::size_t column) {
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    if (std::isfinite(frame.At(row, column)) || !frame.IsMissing(row, column)) return false;
  }
  return true;
}

class Caster {
 public:
  Caster(const DataFiles& options, Cast& cast)
      : options_(options), cast_(cast), inputs_(cast.files.front()), labelled_(cast.files.back()) {}

  void AssignParts() {
    const DataSet* training = options_.training;
    const bool by_name = training != nullptr && MatchesByName(inputs_.frame, *training);
    AssignLabels();
    if (!options_.group_column.empty() && !by_name)
      Assign(options_.group_column, Part::kGroup, "group");
    for (const std::string& name : options_.ignored_columns) {
      if (!by_name || !IsPosition(name) || inputs_.frame.is_libsvm())
        Assign(name, Part::kIgnored, "ignore");
    }
    for (const std::string& name : options_.encoded_columns) {
      if (name != "all" && !by_name) Assign(name, Part::kEncoded, "encode");
    }
    for (const std::string& name : options_.trusted_columns) Trust(name);
    if (inputs_.frame.is_libsvm()) AssignLibsvmParts();
    if (&labelled_ != &inputs_) FinishLabels();
    if (cast_.labels.empty()) cast_.labels = labelled_.Having(Part::kLabel);
    if (cast_.labels.empty()) {
      Refuse("name the labels with --label COLUMN or --labels FILE; {} has {}",
             labelled_.frame.name(), labelled_.frame.ListColumns());
    }
    cast_.features = by_name ? MatchByName(inputs_, *training) : ChooseFeatures();
    for (const std::size_t column : inputs_.Having(Part::kIgnored))
      cast_.left_out.push_back(TheColumns({inputs_.frame.NameOf(column)}));
  }

 private:
  // A test file need not have the columns that are left out.
  void Assign(const std::string& name, Part part, std::string_view option) {
    bool found = options_.training != nullptr && part != Part::kLabel;
    const CastFile& owner = part == Part::kLabel ? labelled_ : inputs_;
    for (CastFile& file : cast_.files) {
      const std::optional<std::size_t> column = file.frame.Find(name);
      if (!column || (&file != &owner && (IsPosition(name) || part == Part::kEncoded))) continue;
      if (file.parts[*column] != Part::kFeature && file.parts[*column] != part)
        Refuse("--{} names the column '{}', which another option has taken", option, name);
      file.parts[*column] = part;
      found = found || part != Part::kLabel || &file == &owner;
    }
    if (!found) RefuseName(name, option, owner.frame);
  }

  [[noreturn]] static void RefuseName(const std::string& name, std::string_view option,
                                      const Frame& frame) {
    Refuse("--{}: there is no column '{}'; {} has {}", option, name, frame.name(),
           frame.ListColumns());
  }

  void Trust(const std::string& name) {
    bool found = options_.training != nullptr;
    for (CastFile& file : cast_.files) {
      const std::optional<std::size_t> named = file.frame.Find(name);
      for (std::size_t column = 0; column < file.parts.size(); ++column) {
        if (name != "all" && column != named) continue;
        file.frame.Trust(column);
        found = true;
      }
    }
    if (!found) RefuseName(name, "as-is", inputs_.frame);
  }

  // A test file's labels go by the names that they have in the training file, if it has those.
  void AssignLabels() {
    const std::vector<std::string>& header = labelled_.frame.header();
    const auto is_there = [&](const std::string& name) {
      return std::ranges::count(header, name) == 1;
    };
    const DataSet* training = options_.training;
    if (training != nullptr && !training->label_names.empty() &&
        std::ranges::all_of(training->label_names, is_there)) {
      for (const std::string& name : training->label_names) {
        cast_.labels.push_back(*labelled_.frame.Find(name));
        labelled_.parts[cast_.labels.back()] = Part::kLabel;
      }
      return;
    }
    for (const std::string& name : options_.label_columns) Assign(name, Part::kLabel, "label");
  }

  void AssignLibsvmParts() {
    const bool has_other = &labelled_ != &inputs_ || !options_.label_columns.empty();
    if (inputs_.parts[0] == Part::kFeature)
      inputs_.parts[0] = has_other ? Part::kIgnored : Part::kLabel;
    if (inputs_.frame.Find("qid") && inputs_.parts[1] == Part::kFeature)
      inputs_.parts[1] = Part::kIgnored;
  }

  // Unless some were named, all columns of the second file are labels but for its counters.
  void FinishLabels() {
    const bool named = !labelled_.Having(Part::kLabel).empty();
    const Places rest = labelled_.Having(Part::kFeature);
    for (const std::size_t column : rest) {
      const Counter counter = named ? Counter::kNone : KindOfCounter(labelled_.frame, column);
      const bool counts =
          !labelled_.frame.IsTrusted(column) &&
          (counter == Counter::kByName || (counter == Counter::kByValues && column != rest.back()));
      labelled_.parts[column] = named || counts ? Part::kIgnored : Part::kLabel;
    }
    if (named) return;
    for (const std::size_t column : labelled_.Having(Part::kIgnored))
      cast_.left_out.push_back(TheColumns({labelled_.frame.NameOf(column)}));
  }

  FeatureColumns ChooseFeatures() {
    if (!options_.is_gram && options_.training == nullptr) LeaveOutEmptyColumns();
    LeaveOutCounters();
    if (std::ranges::count(options_.encoded_columns, "all") > 0) {
      for (const std::size_t column : inputs_.Having(Part::kFeature)) {
        if (SuitsEncoding(inputs_.frame, column)) inputs_.parts[column] = Part::kEncoded;
      }
    }
    FeatureColumns features{inputs_.Having(Part::kFeature), inputs_.Having(Part::kEncoded)};
    if (options_.training != nullptr) MatchByPosition(inputs_.frame, features, *options_.training);
    return features;
  }

  void LeaveOutEmptyColumns() {
    std::vector<std::string> names;
    for (const std::size_t column : inputs_.Having(Part::kFeature)) {
      if (inputs_.frame.header().empty() || !IsEmpty(inputs_.frame, column)) continue;
      inputs_.parts[column] = Part::kIgnored;
      names.push_back(inputs_.frame.NameOf(column));
    }
    if (!names.empty()) cast_.notes.push_back("there are no values in " + TheColumns(names));
  }

  // The number of columns that must remain: a regression on 1, 2, 3, ... alone is meant so.
  [[nodiscard]] std::size_t FewestColumns() const {
    if (options_.training != nullptr) return CountSourceColumns(*options_.training);
    return options_.is_gram ? inputs_.frame.rows() : 1;
  }

  void LeaveOutCounters() {
    const Frame& frame = inputs_.frame;
    const Places candidates = inputs_.Having(Part::kFeature);
    std::size_t remaining = candidates.size() + inputs_.Having(Part::kEncoded).size();
    if (options_.is_gram && remaining == frame.rows()) return;
    std::map<Counter, Places> counters;
    for (const std::size_t column : candidates) {
      if (!frame.IsTrusted(column)) counters[KindOfCounter(frame, column)].push_back(column);
    }
    for (const std::size_t column : counters[Counter::kByName])
      inputs_.parts[column] = Part::kIgnored;
    remaining -= counters[Counter::kByName].size();
    for (const std::size_t column : counters[Counter::kByValues]) {
      if (remaining <= FewestColumns()) break;
      --remaining;
      inputs_.parts[column] = Part::kIgnored;
      Note("the column '{0}' counts the rows, so it is no feature; --as-is '{0}' keeps it", column);
    }
    if (remaining == 1) return;
    for (const std::size_t column : counters[Counter::kQuantity]) {
      Note(
          "the column '{0}' follows the order of the rows, but may be a quantity and is a feature; "
          "--ignore '{0}' leaves it out",
          column);
    }
    for (const std::size_t column : counters[Counter::kSubjects]) {
      Note(
          "the column '{0}' is a feature; if it names subjects, --group '{0}' holds out the rows "
          "of each together",
          column);
    }
  }

  void Note(fmt::format_string<std::string> text, std::size_t column) {
    constexpr std::size_t kMostNotes = 6;
    if (cast_.notes.size() < kMostNotes)
      cast_.notes.push_back(fmt::format(text, inputs_.frame.NameOf(column)));
  }

  const DataFiles& options_;
  Cast& cast_;
  CastFile& inputs_;
  CastFile& labelled_;  // It may be the same file.
};

}  // namespace

Places CastFile::Having(Part part) const {
  Places columns;
  for (std::size_t column = 0; column < parts.size(); ++column) {
    if (parts[column] == part) columns.push_back(column);
  }
  return columns;
}

Cast::Cast(const DataFiles& options) {
  const Hints hints = HintsOf(options);
  files.reserve(2);
  files.emplace_back(options.inputs, hints);
  if (!options.labels.name.empty()) {
    files.emplace_back(options.labels, hints);
    MatchRows(files.front().frame, files.back().frame);
  }
  for (CastFile& file : files) file.parts.assign(file.frame.columns(), Part::kFeature);
  Caster(options, *this).AssignParts();
}

std::string TheColumns(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNamed = 100;
  const std::span shown(names.data(), std::min(names.size(), kMostNamed));
  return fmt::format(
      "the column{} '{}'{}", names.size() > 1 ? "s" : "", fmt::join(shown, "', '"),
      names.size() > kMostNamed ? fmt::format(" and {} more", names.size() - kMostNamed) : "");
}

}  // namespace replicurve
