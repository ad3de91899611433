#pragma once

#include <map>
#include <string>

#include "replicurve/study.h"

namespace replicurve {

struct Configured {
  Request request;
  std::map<std::string, std::string> checksums;  // Of a repeated result's inputs, by option.
};

// Adds what the file that `config` names has, and the request lacks; and drops the flags that are
// false. Throws InputError.
[[nodiscard]] Configured ApplyConfig(Request request);

}  // namespace replicurve
