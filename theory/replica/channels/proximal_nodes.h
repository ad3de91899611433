#pragma once

#include <functional>

#include "theory/replica/channels/channel.h"

// Quadrature over the proximal map of any convex function of one number, with any kinks and bends.
namespace replicurve {

struct ProximalNode {
  FieldNode field;
  double f;
  double susceptibility;  // df / d omega = 1 - S, without the subtraction.
};

// The derivatives of a node's Jets are taken at a fixed f.
void ForEachProximalNode(const Population& population, const Jet& v,
                         const std::function<void(const ProximalNode&)>& visit);

}  // namespace replicurve
