#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "replicurve/study.h"

namespace replicurve {

// Writes "kind: message" to standard error, if that can be written to.
void Tell(const char* kind, const std::string& message);

// Throws std::system_error if it cannot.
void Print(std::string_view text, std::FILE* stream = stdout);

// Saves, draws and prints a result, and returns whether nothing failed. No step's failure keeps
// another from being tried. Files come first, because a stream can block.
[[nodiscard]] bool Deliver(const Study& study, Result result);

}  // namespace replicurve
