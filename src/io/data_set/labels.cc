#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/memory.h"
#include "base/refuse.h"
#include "io/data_set/column_kinds.h"
#include "io/data_set/steps.h"

namespace replicurve {
namespace {

using Rows = std::span<const std::size_t>;

constexpr std::size_t kMostClasses = 1000;

Eigen::MatrixXd AsNumbers(const Frame& frame, Rows columns, Rows rows) {
  Eigen::MatrixXd values(rows.size(), columns.size());
  for (Eigen::Index i = 0; i < values.rows(); ++i) {
    for (Eigen::Index j = 0; j < values.cols(); ++j) {
      values(i, j) = frame.At(rows[i], columns[j]);
      if (std::isnan(values(i, j)))
        Refuse("{}, as these labels must be", frame.Fault(rows[i], columns[j]));
    }
  }
  return values;
}

// Codes the classes by their places among those of another file.
Categories Recoded(const Frame& frame, Categories classes, const std::vector<std::string>& known) {
  for (std::size_t& code : classes.codes) {
    const std::string& name = classes.names[code];
    code = std::ranges::find(known, name) - known.begin();
    if (code == known.size())
      Refuse("{} has the class '{}', which the training data lack", frame.name(), name);
  }
  classes.names = known;
  return classes;
}

Labels AsClasses(const Frame& frame, const Categories& classes) {
  const std::size_t count = classes.names.size();
  if (count < 2 || count > kMostClasses) {
    Refuse("the labels in {} have {} different value(s); classification takes 2 to {}",
           frame.name(), count, kMostClasses);
  }
  const auto rows = std::ssize(classes.codes);
  RequireMemory(sizeof(double) * static_cast<double>(rows * count), "the table of classes");
  Eigen::MatrixXd values = Eigen::MatrixXd::Zero(rows, static_cast<Eigen::Index>(count));
  for (Eigen::Index i = 0; i < rows; ++i)
    values(i, static_cast<Eigen::Index>(classes.codes[i])) = 1;
  if (count > 2)
    return {values, LabelKind::kClasses, fmt::format("{} classes", count), classes.names};
  return {values.col(1) - values.col(0), LabelKind::kClasses,
          fmt::format("2 classes ('{}' as -1, '{}' as +1)", classes.names[0], classes.names[1]),
          classes.names};
}

LabelKind TaskOf(const Frame& frame, const Categories& values) {
  constexpr std::size_t kFew = 20;
  constexpr std::size_t kRowsOfAClass = 5;
  const std::size_t count = values.names.size();
  if (const std::string why = values.numbers == 0 ? WhyNoCategories(values) : ""; !why.empty()) {
    Refuse("the column of labels in {} {}; if these are classes, give --task classification",
           frame.name(), why);
  }
  if (values.numbers == 0 || count == 2) return LabelKind::kClasses;
  const std::size_t few = std::clamp(values.codes.size() / kRowsOfAClass, kFew, kMostClasses);
  if (values.whole && values.numbers == count && count > 2 && count <= few) {
    Refuse(
        "the labels in {} are {} different whole numbers: give --task regression or --task "
        "classification",
        frame.name(), count);
  }
  return LabelKind::kNumbers;  // A word among numbers is then reported.
}

}  // namespace

Labels ReadLabels(const Frame& frame, Rows columns, Rows rows, std::optional<LabelKind> task,
                  const std::vector<std::string>& classes) {
  if (columns.size() > 1) {
    const bool one_hot = task == LabelKind::kClasses;
    return {AsNumbers(frame, columns, rows), task.value_or(LabelKind::kNumbers),
            fmt::format(fmt::runtime(one_hot ? "{} classes" : "regression on {} outputs"),
                        columns.size())};
  }
  if (task != LabelKind::kNumbers) {
    const Categories values(frame, columns.front(), rows);
    if (!classes.empty()) return AsClasses(frame, Recoded(frame, values, classes));
    if (task || TaskOf(frame, values) == LabelKind::kClasses) return AsClasses(frame, values);
  }
  return {AsNumbers(frame, columns, rows), LabelKind::kNumbers, "regression"};
}

}  // namespace replicurve
