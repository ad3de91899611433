#pragma once

#include <Eigen/Core>

#include "replicurve/loss.h"
#include "theory/labels/field_density.h"

// A training point whose argument would be omega without it ends up at
//
//   f = argmin loss(f) + (f - omega)^2 / (2 v),
//
// or at a temperature T is drawn with the weight exp(-that / T). Its displacement R = E f - omega
// and its shrinkage S = -dR / d omega stay finite as v diverges, unlike the conjugate parameters
// v^ = n E S / v and q^ = n E R^2 / v^2.
namespace replicurve {

// Points that share a loss of one argument u. The loss and the density are functions of u less a
// common origin.
struct Population {
  Loss loss;
  FieldDensity density;
  double zero = 0;        // Where u = 0, and a class changes.
  double target = 0;      // Where the fit is perfect.
  double weight = 1;      // Multiplies the loss in training.
  double importance = 1;  // Below 1, its averages need so much less accuracy.
};

// Averages over the points, in which one that is not kept counts as 0.
struct Response {
  Jet shrinkage;  // S
  Jet squared;    // R^2
  Jet moment;     // omega R
  Jet signal;     // dR / dz
  Jet intercept;  // The mean force on b, times v.

  // For a piecewise loss. Near interpolation these are too small to get by a subtraction.
  Jet susceptibility;  // df / d omega = 1 - S
  Jet shortfall;       // (omega - target)^2 - R^2

  double mass = 0;  // The share that is kept, if the quadrature is right.
  double shrinkage_squared = 0;
  double loss = 0;
  double free_loss = 0;      // The weighted loss; at a temperature, less T times the entropy.
  double negative = 0;       // The share with f < 0.
  double squared_error = 0;  // Of f from its target.
  double displaced = 0;      // The share with R != 0: the support vectors.
  double doubt = 0;          // On new points, 1 - the student's confidence.

  // For adaptive.h.
  using Gauge = Eigen::Array<double, 8, 1>;
  void Add(double weight, const Response& other);
  [[nodiscard]] Gauge Gauges() const;
  [[nodiscard]] Gauge Scales() const;
};

}  // namespace replicurve
