#pragma once

#include "validation/train/convex_student.h"
#include "validation/train/coordinates.h"
#include "validation/train/test_set.h"
#include "validation/train/trainer.h"

namespace replicurve {

// Samples exp(-objective / temperature) with two chains. They have converged once their means of
// the energy and of the overlaps agree: Gelman and Rubin's ratio is below 1.05.
[[nodiscard]] Outcome TrainGibbsStudent(const Problem& problem, const Targets& labels,
                                        const GaussianFeatures& features,
                                        const Coordinates& coordinates, const TestSet& test_set,
                                        RandomStream& random, const StopPoint& stop_point);

// The same at ridge 0, for a loss with one minimiser and data that it can fit. A draw is then
// infinite in the directions that the data leave free, and no better than a guess.
[[nodiscard]] Outcome SampleUnderFlatPrior(const Problem& problem, const Targets& labels,
                                           ConvexStudent& convex,
                                           const ConvexStudent::Measurer& measure,
                                           RandomStream& random);

}  // namespace replicurve
