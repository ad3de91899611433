#include "model/labels/list.h"

#include <algorithm>
#include <array>

#include "base/refuse.h"

namespace replicurve {

std::span<const NamedLabelLaw> LabelLaws() {
// NOLINTNEXTLINE(*-macro-usage)
#define REPLICURVE_LIST(function, name, help) NamedLabelLaw{name, help, function()},
  static const std::array laws = {REPLICURVE_LABEL_LAWS(REPLICURVE_LIST)};
#undef REPLICURVE_LIST
  return laws;
}

LabelLaw LabelLaw::Named(std::string_view name) {
  const auto found = std::ranges::find(LabelLaws(), name, &NamedLabelLaw::name);
  if (found == LabelLaws().end()) Refuse("there is no teacher '{}'", name);
  return found->law;
}

}  // namespace replicurve
