#pragma once

#include "model/network.h"
#include "replicurve/data_set.h"
#include "validation/data/random_stream.h"

namespace replicurve {

// Standard normal inputs, labelled by a random network whose output is scaled to the mean square 1.
// Noise of the given variance is added to it; for classes, its sign is taken after that. A larger
// draw from the same stream starts with the same points.
[[nodiscard]] DataSet DrawFromTeacher(const NetworkShape& shape, Eigen::Index count, double noise,
                                      LabelKind kind, RandomStream& random);

}  // namespace replicurve
