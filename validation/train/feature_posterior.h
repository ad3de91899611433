#pragma once

#include "replicurve/simulation.h"
#include "validation/data/real_inputs.h"
#include "validation/train/trainer.h"

namespace replicurve {

// The Bayes-optimal students of an experiment on one draw of its random features. They see the
// features of the points, and never their inputs. They know the features' weights and the prior on
// the teacher's, and take the features to be Gaussian.
//
// The points are from `inputs`. The first are for training, one for each of the `draws`, and the
// others for the test.
[[nodiscard]] Students TrainBayesOnFeatures(const Experiment& experiment,
                                            const GaussianFeatures& inputs, const Points& points,
                                            const LabelDraws& draws, const LabelDraws& test_draws,
                                            RandomStream& random, const StopPoint& stop_point);

}  // namespace replicurve
