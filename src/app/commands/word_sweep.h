#pragma once

#include <functional>

#include "app/parameters/options.h"
#include "replicurve/study.h"

namespace replicurve {

// Runs a command once for each combination of the words that sweep, as in --loss square,hinge, and
// joins the results. So a command sees one word for each choice. The words change slowest.
[[nodiscard]] Result RunForEachWord(const Options& options,
                                    const std::function<Result(const Options&)>& run);

}  // namespace replicurve
