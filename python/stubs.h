#pragma once

#include <string>

#include "app/parameters/option_table.h"

// What editors and help() show, made from the option table.
namespace replicurve::python {

[[nodiscard]] std::string Docstring(const CommandSpec& command);

// The file _core.pyi.
[[nodiscard]] std::string Stubs();

}  // namespace replicurve::python
