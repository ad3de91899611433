#pragma once

#include <functional>

#include "io/data_set/frame.h"

// The steps of ReadDataSet: give each column its role, check the cells, and read the labels.
namespace replicurve {

// The user's files, with a role for each column.
struct ChosenColumns {
  static constexpr std::size_t kZeros = -1;  // A feature that a LIBSVM file never mentions.

  std::vector<Frame> files;  // The inputs, and then the labels if they have a file of their own.
  Places plain_features;     // Columns of the first file, in the order of the features.
  Places encoded_features;
  Places labels;                      // Columns of the last file.
  std::vector<std::string> left_out;  // Phrases.
  std::vector<std::string> notes;
};

[[nodiscard]] ChosenColumns SelectColumns(const DataFiles& options);  // Throws InputError.

// Whether both files have names to go by.
[[nodiscard]] bool MatchesByName(const Frame& test, const DataSet& training);

// Finds the training data's features in a test file. It leaves out the other columns, but appends
// those of a LIBSVM file. Throws InputError, naming all that are not there.
void MatchByName(ChosenColumns& test, const DataSet& training);

struct CellReport {
  Places complete_rows;             // But for the cells that --impute fills.
  std::vector<std::string> faults;  // One for each kind, with its columns and its remedy.
  bool labels_are_faulty = false;
  std::string left_out;  // The rows that --drop-missing leaves out, if there are any.
  std::string advice;    // If one column costs many of them.
};

// Looks at every cell that is used, so that one message can name all that is wrong with them.
[[nodiscard]] CellReport CheckCells(const ChosenColumns& selection, const DataFiles& options);

// Replaces each feature that is not finite by its median over the points, which are the columns; or
// over those of the training data, if there are any. Returns a note, unless nothing was missing.
[[nodiscard]] std::string FillWithMedians(Eigen::MatrixXd& features, const DataSet* training,
                                          const std::function<std::string(Eigen::Index)>& name_of);

struct Labels {
  Eigen::MatrixXd values;  // As DataSet has them.
  LabelKind task;
  std::string description;
  std::vector<std::string> classes;
};

// From rows without missing labels. Throws InputError if no task is given and it could be either,
// or if the labels do not suit the task.
[[nodiscard]] Labels ReadLabels(const Frame& frame, std::span<const std::size_t> columns,
                                std::span<const std::size_t> rows, std::optional<LabelKind> task,
                                const std::vector<std::string>& classes);

// "the column 'a'", or "the columns 'a', 'b'".
[[nodiscard]] inline std::string TheColumns(std::span<const std::string> names) {
  constexpr std::size_t kMostNamed = 100;
  return (names.size() > 1 ? "the columns " : "the column ") + Abridged(names, kMostNamed, "'");
}

}  // namespace replicurve
