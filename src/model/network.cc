#include "model/network.h"

#include <cmath>

#include "base/numbers.h"
#include "model/kernels/activation.h"

namespace replicurve {

double NetworkShape::Scale(std::size_t layer) const {
  const ActivationMoments moments = MomentsOf(activation, 1);
  const double input_square = layer == 0 ? 1 : moments.variance + Square(moments.mean);
  return 1 / std::sqrt(input_square * static_cast<double>(sizes[layer]));
}

}  // namespace replicurve
