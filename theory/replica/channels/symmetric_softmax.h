#pragma once

#include <Eigen/Core>

#include "model/labels/many_classes.h"

// The proximal point of softmax_channel.h where V is a multiple v of the identity. It is then the
// root of one equation in one unknown, and costs K operations in place of K^3.
namespace replicurve {

// One number for each class. The first class is the true one.
using ClassOutputs = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::ColMajor, kMostClasses, 1>;

struct SymmetricProximal {
  ClassOutputs displacement;  // R = f - omega = v g
  double shrinkage = 0;       // The trace of -dR / d omega.
  double loss = 0;            // At f.
};

[[nodiscard]] SymmetricProximal SoftmaxProximal(const ClassOutputs& omega, double v);

// The displacement to the nearest outputs at which the true class leads all others by the margin.
[[nodiscard]] ClassOutputs DisplacementToMargin(const ClassOutputs& omega, double margin);

[[nodiscard]] double CrossEntropy(const ClassOutputs& outputs);

}  // namespace replicurve
