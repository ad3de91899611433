#include <cmath>

#include "model/labels/list.h"

namespace replicurve {

// Phase retrieval: the label loses the sign of z.
LabelLaw AbsLabels() {
  return LabelLaw::Real([](double z) { return std::abs(z); }, /*kinks=*/{0});
}

}  // namespace replicurve
