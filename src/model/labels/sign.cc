#include "model/labels/list.h"

namespace replicurve {

// The perceptron; with noise, the probit model.
LabelLaw SignLabels() {
  return LabelLaw::Classes([](double z, double /*chance*/) { return z > 0 ? 1.0 : -1.0; });
}

}  // namespace replicurve
