#pragma once

#include <cstddef>

#include "io/data_set/frame.h"

// A column that numbers or names the rows gives the labels away if the rows were sorted by them.
namespace replicurve {

enum class Counter {
  kNone,
  kByName,    // Its name says that it identifies the rows, and its values agree.
  kByValues,  // Its values count the rows, and its name does not deny it.
  kQuantity,  // Its values follow the rows, but it is named or spaced like a year or a dose.
  kSubjects,  // It is named like an identifier, but several rows share each value.
};

[[nodiscard]] Counter KindOfCounter(const Frame& frame, std::size_t column);

}  // namespace replicurve
