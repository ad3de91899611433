#pragma once

#include <pybind11/pybind11.h>

#include "app/parameters/option_table.h"
#include "replicurve/study.h"

namespace replicurve::python {

// The arrays stay where they are. Throws TypeError for a value that no command line could express.
[[nodiscard]] Request RequestOf(const CommandSpec& command, const pybind11::args& operands,
                                const pybind11::kwargs& options);

}  // namespace replicurve::python
