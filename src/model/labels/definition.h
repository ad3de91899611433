#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "replicurve/label_law.h"

namespace replicurve {

struct LabelLaw::Definition {
  Sampler draw;  // Empty for a mixture, and for many classes.
  std::optional<ManyClasses> many_classes;

  // The theory's description is one of these four.
  std::function<double(double)> probability;
  std::function<double(double)> link;
  std::function<std::vector<Outcome>(double z, bool smooth)> counts;
  std::shared_ptr<const Expression> scatter;

  std::vector<double> kinks;
  std::vector<Piece> pieces;
  std::vector<NoiseComponent> noise;
  bool thresholds = false;
  std::shared_ptr<const Expression> expression;  // Of the centre, if it has one.
  std::function<double(double y, double z)> likelihood;

  std::optional<Formula> formula;
  LabelLaw (*from_formula)(const Formula&) = nullptr;

  // These follow from the link and its pieces.
  bool even = false;
  bool odd = false;
  bool linear = false;
  bool absolute = false;
  bool censors = false;
};

}  // namespace replicurve
