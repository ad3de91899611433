#pragma once

#include "replicurve/label_law.h"

// The laws of labels that have names. A new one is a file in this folder, with a function that
// returns its LabelLaw, and a line here. The macro lets that line both declare and list it.
// NOLINTBEGIN(*-macro-usage)
#define REPLICURVE_LABEL_LAWS(LAW)                                     \
  LAW(LinearLabels, "linear", "y = z")                                 \
  LAW(SignLabels, "sign", "y = sign z")                                \
  LAW(LogitLabels, "logit", "y = +1 with probability 1/(1 + exp(-z))") \
  LAW(ReluLabels, "relu", "y = max(0, z)")                             \
  LAW(AbsLabels, "abs", "y = |z|")                                     \
  LAW(ArgmaxLabels, "argmax", "y = the largest of --classes K fields z")

namespace replicurve {

#define REPLICURVE_DECLARE(function, name, help) LabelLaw function();
REPLICURVE_LABEL_LAWS(REPLICURVE_DECLARE)
#undef REPLICURVE_DECLARE
// NOLINTEND(*-macro-usage)

}  // namespace replicurve
