#pragma once

#include <fmt/core.h>

#include <utility>

#include "replicurve/error.h"

namespace replicurve {

template <typename... Arguments>
[[noreturn]] void Refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace replicurve
