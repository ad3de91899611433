#pragma once

#include <string_view>

namespace replicurve {

// Bytes that this process may use: the least of the machine's memory and any limit set on it.
[[nodiscard]] double MemoryLimit();

// Throws InputError, saying how much `job` needs, if that is more than the limit.
void RequireMemory(double bytes, std::string_view job, std::string_view advice = "");

}  // namespace replicurve
