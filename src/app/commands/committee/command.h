#pragma once

#include "app/parameters/options.h"
#include "app/parameters/records/committee.h"

namespace replicurve {

// `predict` and `validate` with --committee.
[[nodiscard]] Result RunCommittee(const Options& options, const Monitor& monitor);

}  // namespace replicurve
