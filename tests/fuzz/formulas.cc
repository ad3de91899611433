// Any text, as any kind of formula, either makes its part or is refused. scripts/fuzz runs this.

#include <cstdint>
#include <string>

#include "replicurve/error.h"
#include "replicurve/problem.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace replicurve;
  if (size == 0) return 0;
  const Formula formula(std::string(bytes + 1, bytes + size), {{"a", 0.5}});
  try {
    switch (bytes[0] % 6) {
      case 0:
        static_cast<void>(Loss::FromFormula(formula).AtLabel(2).Prox(0.3, 1));
        break;
      case 1:
        static_cast<void>(Loss::FromFormula(formula).OnMargins().AsConstraint().AtLabel(-1));
        break;
      case 2:
        static_cast<void>(LabelLaw::FromFormula(formula).Draw(0.3, 0.8));
        break;
      case 3:
        static_cast<void>(LabelLaw::FromRate(formula).Outcomes(0.3));
        break;
      case 4:
        static_cast<void>(Penalty::FromFormula(formula));
        break;
      default:
        static_cast<void>(Selection(formula, formula).Keep(1, 0.3));
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
