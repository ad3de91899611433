#pragma once

#include <variant>

// What a student does with its training set.
namespace replicurve {

// Takes the minimum of the objective.
struct Minimiser {};

// Draws its weights once, with the density exp(-objective / temperature).
struct Gibbs {
  double temperature = 1;
};

// Knows how the labels are made, and takes the posterior mean. It has no objective.
struct Bayes {};

// Follows the gradient of the objective per sample, from w = 0 until `time`.
struct Flow {
  double time = 1;
};

// Stochastic gradient descent from w = u = 0. Each step draws a batch from the training set, with
// replacement, and takes the gradient g of the objective per sample on it:
//
//   u <- momentum u + g,      w <- w - step_size u.
//
// With infinitely many samples every batch is new, which is one pass.
struct Sgd {
  double step_size = 1;
  double steps = 1;  // May be infinite.
  double batch = 1;
  double momentum = 0;
  double average = 1;  // The student is the mean of so many last iterates, or of all if fewer.
};

using Student = std::variant<Minimiser, Gibbs, Bayes, Flow, Sgd>;

}  // namespace replicurve
