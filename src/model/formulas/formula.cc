#include "replicurve/formula.h"

#include "model/formulas/parser.h"

namespace replicurve {

bool Formula::Uses(std::string_view name) const {
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view token = FirstToken(rest);
    if (token == name) return true;
    rest.remove_prefix(token.size());
  }
  return false;
}

bool Formula::IsChangedBy(std::string_view name, double value) const {
  const auto known = parameters_.find(name);
  return (known == parameters_.end() || known->second != value) && Uses(name);
}

Formula Formula::With(std::string_view name, double value) const {
  Formula changed = *this;
  changed.parameters_[std::string(name)] = value;
  return changed;
}

}  // namespace replicurve
