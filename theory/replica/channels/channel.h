#pragma once

#include "theory/replica/populations.h"

// The half of the saddle point that knows the loss and the labels (Loureiro et al. 2021).
//
// A training point whose argument would be omega without it ends up at
//
//   f = argmin loss(f) + (f - omega)^2 / (2 v),
//
// or at a temperature T is drawn with the weight exp(-that / T). Its displacement R = E f - omega
// and its shrinkage S = -dR / d omega stay finite as v diverges, unlike the conjugate parameters
// v^ = n E S / v and q^ = n E R^2 / v^2.
namespace replicurve {

// Averages over the training points.
struct Response {
  Jet shrinkage;  // S
  Jet squared;    // R^2
  Jet moment;     // omega R
  Jet signal;     // dR / dz
  Jet intercept;  // The mean force on b, times v.

  // For a piecewise loss. Near interpolation these are too small to get by a subtraction.
  Jet susceptibility;  // df / d omega = 1 - S
  Jet shortfall;       // (omega - target)^2 - R^2

  double mass = 0;  // 1, if the quadrature is right.
  double shrinkage_squared = 0;
  double loss = 0;
  double free_loss = 0;      // The loss; at a temperature, less T times the entropy.
  double negative = 0;       // The share with f < 0.
  double squared_error = 0;  // Of f from its target.
  double displaced = 0;      // The share with R != 0: the support vectors.
};

// One node of the quadrature over omega.
struct FieldNode {
  Jet omega;
  Jet weight;
  Jet displacement;
  Jet shrinkage;
  double loss = 0;
  double free_loss = 0;
  double negative = 0;
  double squared_error = 0;
};

// Returns the node's share of the points.
Jet Accumulate(const FieldDensity& density, const FieldNode& node, Response& response);

// Each adds a population's part of the averages.
void Respond(const Population& population, const Jet& v, Response& response);
void RespondThermally(const Population& population, const Jet& v, double temperature,
                      Response& response);

// Averages over f with the weight exp(-[loss(f) + (f - omega)^2 / (2 v)] / T). The node's own
// quadrature weight is left to the caller.
[[nodiscard]] FieldNode ThermalNode(const Loss& loss, double omega, const Jet& v, double target,
                                    double temperature);

// Where a smooth loss bends: the logistic one has its singularities at a distance of pi.
[[nodiscard]] Feature SmoothLossBend();

}  // namespace replicurve
