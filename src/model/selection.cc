#include "replicurve/selection.h"

#include "model/formulas/expression.h"

namespace replicurve {
namespace {

SharedExpression OfSample(const std::optional<Formula>& formula, std::string_view part) {
  return formula ? std::make_shared<const Expression>(Expression(*formula, {"y", "z"}, part))
                 : nullptr;
}

bool Uses(const SharedExpression& expression, int variable) {
  return expression && expression->Uses(variable);
}

}  // namespace

Selection::Selection(const std::optional<Formula>& weight, const std::optional<Formula>& keep)
    : weight_(OfSample(weight, "weight")), keep_(OfSample(keep, "keep")) {}

Selection Selection::With(std::string_view name, double value) const {
  Selection changed = *this;
  if (weight_ && weight_->formula().IsChangedBy(name, value))
    changed.weight_ = OfSample(weight_->formula().With(name, value), "weight");
  if (keep_ && keep_->formula().IsChangedBy(name, value))
    changed.keep_ = OfSample(keep_->formula().With(name, value), "keep");
  return changed;
}

double Selection::Weight(double y, double z) const {
  return weight_ ? weight_->NonNegative(y, z) : 1;
}

double Selection::Keep(double y, double z) const {
  const double chance = keep_ ? keep_->Probability(y, z) : 1;
  return chance > 0 && Weight(y, z) > 0 ? chance : 0;
}

bool Selection::uses_label() const { return Uses(weight_, 0) || Uses(keep_, 0); }
bool Selection::uses_output() const { return Uses(weight_, 1) || Uses(keep_, 1); }

}  // namespace replicurve
