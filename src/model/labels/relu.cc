#include <algorithm>

#include "model/labels/list.h"

namespace replicurve {

// A rectified linear unit. Half of its labels are 0, and tell only the sign of z.
LabelLaw ReluLabels() {
  return LabelLaw::Real([](double z) { return std::max(z, 0.0); }, /*kinks=*/{0});
}

}  // namespace replicurve
