#include "theory/replica/response.h"

#include <cmath>

namespace replicurve {

void Response::Add(double weight, const Response& other) {
  using R = Response;
  for (Jet R::*sum : {&R::shrinkage, &R::squared, &R::moment, &R::signal, &R::intercept,
                      &R::susceptibility, &R::shortfall})
    this->*sum += weight * other.*sum;
  for (double R::*sum : {&R::mass, &R::shrinkage_squared, &R::loss, &R::free_loss, &R::negative,
                         &R::squared_error, &R::displaced, &R::doubt})
    this->*sum += weight * other.*sum;
}

Response::Gauge Response::Gauges() const {
  return {mass, shrinkage.a, squared.a, signal.a, intercept.a, loss, negative, squared_error};
}

// A sum that may cancel is measured against a bound on it.
Response::Gauge Response::Scales() const {
  const double force = std::sqrt(mass * squared.a);
  return {mass,      shrinkage.a,
          squared.a, std::abs(signal.a) + shrinkage.a + force,
          force,     std::abs(loss) + 1e-6 * mass,
          mass,      squared_error};
}

}  // namespace replicurve
