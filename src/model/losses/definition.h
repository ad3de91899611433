#pragma once

#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "base/numbers.h"
#include "replicurve/loss.h"

namespace replicurve {

// Exactly one of `smooth`, `pieces` and `at_label` is set.
struct Loss::Definition {
  std::string name;
  Argument argument;
  std::function<Value(double)> smooth;  // Between its knots.
  std::vector<Piece> pieces;
  std::function<Loss(double y)> at_label;
  std::function<double(double y, double u)> value_at;  // Optional, beside `at_label`.
  double end = kInfinity;  // Of the last piece. A constraint is infinite outside its pieces.
  double logit_scale = 0;
  std::vector<Knot> knots;
  std::optional<Formula> formula;
  std::shared_future<Loss> on_margins;  // Of a formula, made once when it is first asked for.
  bool bends_anywhere = false;
  bool for_classes = false;
  bool predicts_label = false;

  // These follow from the above.
  std::optional<Interval> minimisers;
  bool convex = true;
  bool kinked = false;
  bool even = false;
  bool is_square = false;

  [[nodiscard]] double EndOf(std::size_t piece) const {
    return piece + 1 < pieces.size() ? pieces[piece + 1].start : end;
  }

  [[nodiscard]] Value At(double u) const {
    if (smooth) return smooth(u);
    auto piece = pieces.begin();
    while (piece + 1 != pieces.end() && piece[1].start <= u) ++piece;
    return piece->AtOffset(u - piece->centre);
  }

  [[nodiscard]] Proximal SmoothProx(double point, double step) const;
  [[nodiscard]] Proximal PiecewiseProx(double point, double step) const;
  [[nodiscard]] Interval FindMinimisers() const;
  void InspectKnots();
  void InspectShape();  // What a loss for one label alone can do without.
};

}  // namespace replicurve
