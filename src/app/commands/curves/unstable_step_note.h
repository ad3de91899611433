#pragma once

#include <string>
#include <vector>

#include "app/commands/curves/prediction.h"

namespace replicurve {

// Where SGD diverges, adds notes that name the largest stable step size.
void NoteUnstableSteps(const Prediction& prediction, std::vector<std::string>& notes);

}  // namespace replicurve
