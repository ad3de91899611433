#pragma once

#include <string>
#include <string_view>

#include "io/text/sheet.h"

// LIBSVM's sparse text: on each line a label, and then index:value for the features that are not 0.
namespace replicurve {

[[nodiscard]] bool IsLibsvm(std::string_view text);

// The columns are "label", "qid" if the file has that, and the features, named by their indices.
// Those start at 0 if any is 0, and otherwise at 1. Throws InputError, naming the line.
[[nodiscard]] Sheet ParseLibsvm(std::string_view text, const std::string& name);

}  // namespace replicurve
