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

using Student = std::variant<Minimiser, Gibbs, Bayes, Flow>;

}  // namespace replicurve
