#pragma once

#include "theory/replica/channels/channel.h"

namespace replicurve {

// Averages over f with the weight exp(-[loss(f) + (f - omega)^2 / (2 v)] / T). The site's own
// quadrature weight is left to the caller.
[[nodiscard]] Site ThermalSite(const Loss& loss, double omega, const Jet& v, double target,
                               double temperature);

}  // namespace replicurve
