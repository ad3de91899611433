#pragma once

#include <string>
#include <vector>

#include "app/commands/curves/prediction.h"

namespace replicurve {

// Adds a note if the best ridge stopped at 0 where a negative one is noticeably better.
void NoteNegativeRidge(const Source& source, const Prediction& prediction,
                       std::vector<std::string>& notes);

}  // namespace replicurve
