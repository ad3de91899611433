#include "model/formulas/steps.h"

#include <algorithm>
#include <tuple>

#include "model/formulas/arithmetic.h"

namespace replicurve {

// Constants are compared by value, so a NaN is never shared, and keeps its own place.
int StepBuilder::Add(Step step) {
  const auto key = [](const Step& one) {
    return std::tuple(one.operation, one.a, one.b, one.c, one.number, one.index);
  };
  const auto same = std::ranges::find(steps_, key(step), key);
  if (same != steps_.end()) return static_cast<int>(same - steps_.begin());
  step.place = place_;
  steps_.push_back(step);
  return static_cast<int>(steps_.size()) - 1;
}

int StepBuilder::Constant(double value) { return Add({.number = value}); }

int StepBuilder::Variable(int index) {
  return Add({.operation = Operation::kVariable, .index = index});
}

// NOLINTNEXTLINE(misc-no-recursion): each rewrite is on smaller parts.
int StepBuilder::Apply(Operation operation, int a, int b) {
  using enum Operation;
  if (Is(a, kConstant) && Is(b, kConstant))
    return Constant(Compute(operation, steps_[a].number, steps_[b].number));
  const Step first = steps_[a];
  const Step second = steps_[b];
  switch (operation) {
    case kAdd:
      if (Is(a, 0.0)) return b;
      [[fallthrough]];
    case kSubtract:
      if (Is(b, 0.0)) return a;
      break;
    case kMultiply:
      if (Is(a, 0.0) || Is(b, 0.0)) return Constant(0);
      break;
    case kDivide:
      // a / (c + exp x) = a expit(ln c - x) / c
      if (second.operation != kAdd) break;
      for (const auto& [c, power] : {std::pair(second.a, second.b), {second.b, second.a}}) {
        if (!Is(c, kConstant) || !IsExponential(c) || !Is(power, kExp)) continue;
        if (a == power) return Apply(kExpit, Apply(kSubtract, steps_[power].a, Log(c)));
        return Apply(kMultiply, Apply(kDivide, a, c),
                     Apply(kExpit, Apply(kSubtract, Log(c), steps_[power].a)));
      }
      break;
    case kPower:
      return Power(a, b);
    case kHypot:
      if (Is(a, 0.0) || Is(b, 0.0)) return Abs(Is(a, 0.0) ? b : a);
      break;
    case kSqrt:
      if (first.operation == kMultiply && first.a == first.b) return Abs(first.a);
      break;
    case kLog:
      return Log(a);
    case kLog1p:
      if (first.operation == kExp) return Apply(kSoftplus, first.a);
      break;
    default:
      break;
  }
  return Add({operation, a, b, a});
}

// NOLINTNEXTLINE(misc-no-recursion)
int StepBuilder::Power(int base, int exponent) {
  using enum Operation;
  const Step below = steps_[base];
  if (!Is(exponent, kConstant)) return Apply(kExp, Apply(kMultiply, exponent, Log(base)));
  const double power = steps_[exponent].number;
  if (power == 0) return Constant(1);
  if (power == 1) return base;
  if (power == 2) return Apply(kMultiply, base, base);
  if (below.operation == kMultiply && below.a == below.b && !IsWhole(power))
    return Power(Abs(below.a), Constant(2 * power));
  return Add({kPower, base, exponent, base});
}

// Whether it is positive by its form, with a logarithm that costs no digits.
// NOLINTNEXTLINE(misc-no-recursion)
bool StepBuilder::IsExponential(int step) const {
  using enum Operation;
  const auto [operation, a, b, c, number, index, place] = steps_[step];
  if (operation == kAdd || operation == kMultiply || operation == kDivide)
    return a != b && IsExponential(a) && IsExponential(b);
  return operation == kExp || operation == kExpit || (operation == kConstant && number > 0);
}

// NOLINTNEXTLINE(misc-no-recursion)
int StepBuilder::Log(int a) {
  using enum Operation;
  const Step inner = steps_[a];
  switch (inner.operation) {
    case kConstant:
      return Constant(std::log(inner.number));
    case kExp:
      return inner.a;
    case kExpit:
      return Negative(Apply(kSoftplus, Negative(inner.a)));
    case kCosh:
      return Apply(kLogCosh, inner.a);
    case kAdd:
      for (const auto& [one, erf] : {std::pair(inner.a, inner.b), {inner.b, inner.a}}) {
        if (Is(one, 1.0) && Is(erf, kErf)) return Apply(kLogErfc, Negative(steps_[erf].a));
      }
      if (!IsExponential(inner.a) || !IsExponential(inner.b)) break;
      return Is(inner.b, kConstant) ? LogOfSum(Log(inner.b), Log(inner.a))
                                    : LogOfSum(Log(inner.a), Log(inner.b));
    case kSubtract:
      if (Is(inner.a, 1.0) && Is(inner.b, kErf)) return Apply(kLogErfc, steps_[inner.b].a);
      if (!Is(inner.a, 1.0) || !Is(inner.b, kExpit)) break;
      return Negative(Apply(kSoftplus, steps_[inner.b].a));
    case kMultiply:
      if (inner.a == inner.b || (!IsExponential(inner.a) && !IsExponential(inner.b))) break;
      return Apply(kAdd, Log(inner.a), Log(inner.b));
    case kDivide:
      if (!IsExponential(inner.a) && !IsExponential(inner.b)) break;
      return Apply(kSubtract, Log(inner.a), Log(inner.b));
    default:
      break;
  }
  return Add({kLog, a, a, a});
}

// NOLINTNEXTLINE(misc-no-recursion)
int StepBuilder::LogOfSum(int log_a, int log_b) {
  using enum Operation;
  return Apply(kAdd, log_a, Apply(kSoftplus, Apply(kSubtract, log_b, log_a)));
}

int StepBuilder::If(int condition, int then, int otherwise) {
  if (Is(condition, Operation::kConstant)) return Is(condition, 0.0) ? otherwise : then;
  return Add({Operation::kIf, condition, then, otherwise});
}

int StepBuilder::Exceeds(int a, int b) {
  return Apply(Operation::kIsPositive, Apply(Operation::kSubtract, a, b));
}

std::vector<Step> StepBuilder::Finish(int result) const {
  std::vector<char> needed(result + 1);
  needed[result] = 1;
  for (int i = result; i >= 0; --i) {
    const Step& step = steps_[i];
    if (needed[i] != 0 && !step.is_leaf()) needed[step.a] = needed[step.b] = needed[step.c] = 1;
  }
  std::vector<Step> kept;
  std::vector<int> moved_to(result + 1);
  int switches = 0;
  for (int i = 0; i <= result; ++i) {
    if (needed[i] == 0) continue;
    moved_to[i] = static_cast<int>(kept.size());
    Step& step = kept.emplace_back(steps_[i]);
    for (int* argument : {&step.a, &step.b, &step.c}) *argument = moved_to[*argument];
    if (step.operation == Operation::kIsPositive) step.index = switches++;
  }
  return kept;
}

}  // namespace replicurve
