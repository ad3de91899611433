#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include "io/array.h"
#include "io/text/sheet.h"
#include "replicurve/input.h"

// A name is "FILE" or "FILE:MEMBER", in any format of docs/formats.md.
namespace replicurve {

// An array, a table of numbers and words, or text that is yet to be parsed.
using Contents = std::variant<Array, Sheet, Bytes>;
[[nodiscard]] Contents ReadContents(const Input& input);

// Of an input that is an array in memory.
[[nodiscard]] Array ReadArrayInMemory(const Input& input);
[[nodiscard]] Sheet ReadSheetInMemory(
    const Input& input);  // With its words; it always has a header.

// Throws InputError for an array of more than two dimensions.
[[nodiscard]] std::variant<Array, Sheet> ReadNumericFile(const Input& input);

// Throws InputError, naming the cell, if text has one that is not a number.
[[nodiscard]] Array ReadArray(const Input& input);

// The file that a name refers to.
[[nodiscard]] std::filesystem::path FileOf(const std::string& name);

}  // namespace replicurve
