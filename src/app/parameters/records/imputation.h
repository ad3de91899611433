#pragma once

#include <array>

#include "app/parameters/records/data.h"

// Missing cells of real data that are filled in.
// clang-format off
namespace replicurve::inline option {

inline constexpr Flag kImpute("impute", "", kReaders,
    "Fill each missing feature with the median of its column", {.needs = &kData});

inline constexpr auto kImputationOptions = std::to_array<Parameter>({kImpute});

}  // namespace replicurve::inline option
// clang-format on
