#pragma once

#include <string>
#include <vector>

#include "replicurve/study.h"

namespace replicurve {

struct Arguments {
  Request request;
  std::string answer;  // The help or the version, if one of them is all that was asked for.
};

// The words after the program's name. Throws InputError.
[[nodiscard]] Arguments ParseArguments(const std::vector<std::string>& words);

}  // namespace replicurve
