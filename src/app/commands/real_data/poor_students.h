#pragma once

#include <optional>
#include <string>

#include "replicurve/data_set.h"

// Notes for results that are right, but belong to a student that nobody would want.
namespace replicurve {

// A kernel sees distances, in which features of a small scale count for nothing.
[[nodiscard]] std::optional<std::string> NoteOnScales(const DataSet& data);

// Least squares on one-hot labels hardly ever predicts a class that lies between two others. This
// is masking (Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 4.2).
[[nodiscard]] std::optional<std::string> NoteOnMasking(const DataSet& data);

// A logistic student gives no chance to a class that it has never seen.
[[nodiscard]] std::optional<std::string> NoteOnUnseenClasses(const DataSet& data,
                                                             const Learner& learner,
                                                             double samples);

}  // namespace replicurve
