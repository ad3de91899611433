#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/formulas/steps.h"
#include "replicurve/formula.h"

namespace replicurve {

// A name, a number, an operator or any other single character. The text is not empty.
[[nodiscard]] std::string_view FirstToken(std::string_view text);

// Whether a parameter may have this name: it is one, and no function or constant has it.
[[nodiscard]] bool IsFreeName(std::string_view name);

// `part` names the formula in messages, as "loss". Throws InputError.
[[nodiscard]] std::vector<Step> Parse(const Formula& formula,
                                      std::span<const std::string_view> variables,
                                      std::string_view part);

// Throws InputError with this fault, and the text with a mark under the place.
[[noreturn]] void RefuseFormula(const Formula& formula, std::string_view part, int place,
                                std::string_view fault);

}  // namespace replicurve
