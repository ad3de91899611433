// Decides which columns are features, labels and groups, from the options and the columns' values.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/refuse.h"
#include "io/data_set/column_kinds.h"
#include "io/data_set/steps.h"

namespace replicurve {
namespace {

bool IsPosition(const std::string& name) {
  return name.find_first_not_of("0123456789") == std::string::npos;
}

// Text, or a few levels such as 2, 3, 4 and "more".
bool SuitsEncoding(const Frame& frame, std::size_t column) {
  constexpr std::size_t kFewLevels = 12;
  if (frame[column].mark_in_doubt) return false;
  if (frame[column].is_text) return WhyNoCategories(SampledCategories(frame, column)).empty();
  if (frame[column].words <= std::max<std::size_t>(frame.rows() / 20, 1)) return false;
  const Categories values = SampledCategories(frame, column);
  return values.whole && values.names.size() <= kFewLevels;
}

bool IsEmpty(const Frame& frame, std::size_t column) {
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    if (std::isfinite(frame.At(row, column)) || !frame.IsMissing(row, column)) return false;
  }
  return true;
}

std::size_t CountFeatureColumns(const Frame& frame) {
  return frame.Having(Role::kFeature).size() + frame.Having(Role::kEncoded).size();
}

[[noreturn]] void RefuseName(const std::string& name, std::string_view option, const Frame& frame) {
  Refuse("--{}: there is no column '{}'; {} has {}", option, name, frame.name(),
         frame.ListColumns());
}

// A test file needs the columns of its labels, but no others that the options name.
void Assign(std::vector<Frame>& files, const DataFiles& options, const std::string& name, Role role,
            std::string_view option) {
  bool found = options.training != nullptr && role != Role::kLabel;
  const Frame& owner = role == Role::kLabel ? files.back() : files.front();
  for (Frame& file : files) {
    const std::optional<std::size_t> column = file.Find(name);
    if (!column || (&file != &owner && (IsPosition(name) || role == Role::kEncoded))) continue;
    if (file[*column].role != Role::kFeature && file[*column].role != role)
      Refuse("--{} names the column '{}', which another option has taken", option, name);
    file[*column].role = role;
    found = found || role != Role::kLabel || &file == &owner;
  }
  if (!found) RefuseName(name, option, owner);
}

void KeepAsIs(std::vector<Frame>& files, const DataFiles& options, const std::string& name) {
  bool found = options.training != nullptr;
  for (Frame& file : files) {
    const std::optional<std::size_t> named = file.Find(name);
    for (std::size_t column = 0; column < file.columns(); ++column) {
      if (name == "all" || column == named) found = file[column].as_is = true;
    }
  }
  if (!found) RefuseName(name, "as-is", files.front());
}

// A test file's labels go by the names that they have in the training file, if it has all of those.
Places AssignTrainingLabels(Frame& test, const DataSet& training) {
  const auto is_there = [&](const std::string& name) {
    return std::ranges::count(test.header(), name) == 1;
  };
  if (!std::ranges::all_of(training.label_names, is_there)) return {};
  Places labels;
  for (const std::string& name : training.label_names)
    test[labels.emplace_back(*test.Find(name))].role = Role::kLabel;
  return labels;
}

// If a test file is matched `by_name`, a position means nothing in it.
void AssignNamedColumns(ChosenColumns& selection, const DataFiles& options, bool by_name) {
  std::vector<Frame>& files = selection.files;
  Frame& inputs = files.front();
  if (options.training != nullptr)
    selection.labels = AssignTrainingLabels(files.back(), *options.training);
  for (const std::string& name : options.label_columns) {
    if (selection.labels.empty()) Assign(files, options, name, Role::kLabel, "label");
  }
  if (!options.group_column.empty() && !by_name)
    Assign(files, options, options.group_column, Role::kGroup, "group");
  for (const std::string& name : options.ignored_columns) {
    if (!by_name || !IsPosition(name) || inputs.is_libsvm())
      Assign(files, options, name, Role::kIgnored, "ignore");
  }
  for (const std::string& name : options.encoded_columns) {
    if (name != "all" && !by_name) Assign(files, options, name, Role::kEncoded, "encode");
  }
  for (const std::string& name : options.trusted_columns) KeepAsIs(files, options, name);
  if (!inputs.is_libsvm()) return;
  const bool has_other_labels = files.size() > 1 || !options.label_columns.empty();
  if (inputs[0].role == Role::kFeature)
    inputs[0].role = has_other_labels ? Role::kIgnored : Role::kLabel;
  if (inputs.Find("qid") && inputs[1].role == Role::kFeature) inputs[1].role = Role::kIgnored;
}

void ListIgnored(const Frame& frame, std::vector<std::string>& phrases) {
  for (const std::size_t column : frame.Having(Role::kIgnored))
    phrases.push_back(fmt::format("the column '{}'", frame.NameOf(column)));
}

// Unless some were named, all columns of a file of labels are labels but for its counters.
void AssignOtherLabels(Frame& frame, std::vector<std::string>& left_out) {
  const bool named = !frame.Having(Role::kLabel).empty();
  const Places rest = frame.Having(Role::kFeature);
  for (const std::size_t column : rest) {
    const Counter counter =
        named || frame[column].as_is ? Counter::kNone : KindOfCounter(frame, column);
    const bool counts =
        counter == Counter::kByName || (counter == Counter::kByValues && column != rest.back());
    frame[column].role = named || counts ? Role::kIgnored : Role::kLabel;
  }
  if (!named) ListIgnored(frame, left_out);
}

void IgnoreEmptyColumns(Frame& frame, std::vector<std::string>& notes) {
  std::vector<std::string> names;
  for (const std::size_t column : frame.Having(Role::kFeature)) {
    if (frame.header().empty() || !IsEmpty(frame, column)) continue;
    frame[column].role = Role::kIgnored;
    names.push_back(frame.NameOf(column));
  }
  if (!names.empty()) notes.push_back("there are no values in " + TheColumns(names));
}

// A counter that is known only by its values stays if fewer than `needed` columns would remain.
void IgnoreCounters(Frame& frame, std::size_t needed, std::vector<std::string>& notes) {
  constexpr std::size_t kMostNotes = 6;
  const auto note = [&](std::size_t column, std::string_view text) {
    if (notes.size() < kMostNotes)
      notes.push_back(fmt::format(fmt::runtime(text), frame.NameOf(column)));
  };
  std::map<Counter, Places> counters;
  for (const std::size_t column : frame.Having(Role::kFeature)) {
    if (!frame[column].as_is) counters[KindOfCounter(frame, column)].push_back(column);
  }
  for (const std::size_t column : counters[Counter::kByName]) frame[column].role = Role::kIgnored;
  std::size_t remaining = CountFeatureColumns(frame);
  for (const std::size_t column : counters[Counter::kByValues]) {
    if (remaining <= needed) break;
    --remaining;
    frame[column].role = Role::kIgnored;
    note(column, "the column '{0}' counts the rows, so it is no feature; --as-is '{0}' keeps it");
  }
  if (remaining == 1) return;
  for (const std::size_t column : counters[Counter::kQuantity]) {
    note(column,
         "the column '{0}' follows the order of the rows, but may be a quantity and is a feature; "
         "--ignore '{0}' leaves it out");
  }
  for (const std::size_t column : counters[Counter::kSubjects]) {
    note(column,
         "the column '{0}' is a feature; if it names subjects, --group '{0}' holds out the rows "
         "of each together");
  }
}

// A test file that is matched by position needs as many columns of each kind as the training data.
void ChooseFeatures(ChosenColumns& selection, const DataFiles& options) {
  Frame& frame = selection.files.front();
  const DataSet* training = options.training;
  std::size_t needed = options.is_gram ? frame.rows() : 1;
  if (training != nullptr) {
    needed = training->inputs.rows();
    for (const Encoding& encoding : training->encodings) needed -= encoding.values.size() - 1;
  }
  if (!options.is_gram && training == nullptr) IgnoreEmptyColumns(frame, selection.notes);
  if (!options.is_gram || CountFeatureColumns(frame) != frame.rows())
    IgnoreCounters(frame, needed, selection.notes);
  if (std::ranges::count(options.encoded_columns, "all") > 0) {
    for (const std::size_t column : frame.Having(Role::kFeature)) {
      if (SuitsEncoding(frame, column)) frame[column].role = Role::kEncoded;
    }
  }
  selection.plain_features = frame.Having(Role::kFeature);
  selection.encoded_features = frame.Having(Role::kEncoded);
  if (training == nullptr) return;
  if (CountFeatureColumns(frame) != needed)
    Refuse("{} has {} features, but the training data have {}", frame.name(),
           CountFeatureColumns(frame), needed);
  if (selection.encoded_features.size() != training->encodings.size()) {
    Refuse("{} has {} columns to encode, but the training data have {}", frame.name(),
           selection.encoded_features.size(), training->encodings.size());
  }
}

}  // namespace

ChosenColumns SelectColumns(const DataFiles& options) {
  ChosenColumns selection;
  selection.files.emplace_back(options.inputs, options);
  if (!options.labels.name.empty()) selection.files.emplace_back(options.labels, options);
  Frame& inputs = selection.files.front();
  Frame& labelled = selection.files.back();
  if (&labelled != &inputs) MatchRows(inputs, labelled);

  const bool by_name = options.training != nullptr && MatchesByName(inputs, *options.training);
  AssignNamedColumns(selection, options, by_name);
  if (&labelled != &inputs) AssignOtherLabels(labelled, selection.left_out);
  if (selection.labels.empty()) selection.labels = labelled.Having(Role::kLabel);
  if (selection.labels.empty())
    Refuse("name the labels with --label COLUMN or --labels FILE; {} has {}", labelled.name(),
           labelled.ListColumns());
  by_name ? MatchByName(selection, *options.training) : ChooseFeatures(selection, options);
  ListIgnored(inputs, selection.left_out);
  return selection;
}

}  // namespace replicurve
