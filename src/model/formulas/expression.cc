#include "model/formulas/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/refuse.h"
#include "model/formulas/parser.h"

namespace replicurve {
namespace {

constexpr double kRangeRounding = 1e-14;

std::array<SecondJet, 2> Seeded(int variable, const Expression::Inputs& at) {
  return {{{at[0], variable == 0 ? 1.0 : 0.0, 0}, {at[1], variable == 1 ? 1.0 : 0.0, 0}}};
}

}  // namespace

Expression::Expression(Formula formula, std::initializer_list<std::string_view> variables,
                       std::string_view part)
    : formula_(std::move(formula)),
      variables_(variables),
      part_(part),
      steps_(Parse(formula_, variables_, part)) {
  constexpr int kMostComparisons = std::numeric_limits<Branch>::digits;
  if (std::ssize(steps_) > kMostSteps ||
      std::ranges::count(steps_, Operation::kIsPositive, &Step::operation) > kMostComparisons) {
    Refuse("the {} formula has more than {} operations, or more than {} kinks and comparisons",
           part, kMostSteps, kMostComparisons);
  }
}

bool Expression::Uses(int variable) const {
  return std::ranges::any_of(steps_, [variable](const Step& step) {
    return step.operation == Operation::kVariable && step.index == variable;
  });
}

double Expression::operator()(double first, double second) const {
  const auto value = Evaluate<double>({first, second});
  if (!std::isfinite(value)) RefuseNotFinite({first, second});
  return value;
}

double Expression::NonNegative(double first, double second) const {
  const double value = (*this)(first, second);
  if (value < -kRangeRounding)
    RefuseAt({first, second}, fmt::format("is negative, {:.4g},", value));
  return std::max(value, 0.0);
}

double Expression::Probability(double first, double second) const {
  const double value = (*this)(first, second);
  if (value < -kRangeRounding || value > 1 + kRangeRounding)
    RefuseAt({first, second}, fmt::format("is {:.6g}, a probability outside [0, 1],", value));
  return std::clamp(value, 0.0, 1.0);
}

SecondJet Expression::Derivatives(int variable, const Inputs& at) const {
  return Evaluate(Seeded(variable, at));
}

SecondJet Expression::Derivatives(int variable, const Inputs& at, Branch branch) const {
  std::array<SecondJet, kMostSteps> results;  // NOLINT(*-member-init)
  return Run(Seeded(variable, at), last(), results.data(), &branch);
}

Expression::Branch Expression::BranchAt(const Inputs& at) const {
  std::array<double, kMostSteps> results;  // NOLINT(*-member-init)
  Run(at, last(), results.data(), nullptr);
  Branch branch = 0;
  for (int i = 0; i <= last(); ++i) {
    if (steps_[i].operation == Operation::kIsPositive && results[i] == 1)
      branch |= Branch{1} << static_cast<unsigned>(steps_[i].index);
  }
  return branch;
}

std::vector<double> Expression::Degrees(const Inputs& of_variables) const {
  std::vector<double> degrees(steps_.size());
  const auto degree_of = [&](const Step& step) -> double {
    using enum Operation;
    const double a = degrees[step.a];
    const double b = degrees[step.b];
    const double exponent = steps_[step.b].number;
    switch (step.operation) {
      case kConstant:
      case kIsPositive:
        return 0;
      case kVariable:
        return of_variables[step.index];
      case kAdd:
      case kSubtract:
        return std::max(a, b);
      case kMultiply:
        return a + b;
      case kDivide:
        return b == 0 ? a : kInfinity;
      case kPower:
        return a == 0 || (IsWhole(exponent) && exponent > 0) ? a * exponent : kInfinity;
      case kIf:
        return std::max(b, degrees[step.c]);
      default:
        return a + b == 0 ? 0 : kInfinity;
    }
  };
  std::ranges::transform(steps_, degrees.begin(), degree_of);
  return degrees;
}

// If both variables grow by x, each step grows by its rate times x. The rate is NaN for any other
// kind of change.
bool Expression::DependsOnDifference() const {
  std::vector<double> rates(steps_.size());
  const auto rate_of = [&](const Step& step) -> double {
    using enum Operation;
    const double a = rates[step.a];
    const double b = rates[step.b];
    const auto constant = [&](int i) { return steps_[i].operation == kConstant; };
    if (step.is_leaf()) return step.operation == kVariable ? 1 : 0;
    if (step.operation == kAdd || step.operation == kSubtract) return Compute(step.operation, a, b);
    if (step.operation == kIf) return a == 0 && b == rates[step.c] ? b : kNan;
    if (step.operation == kMultiply && constant(step.a)) return steps_[step.a].number * b;
    if ((step.operation == kMultiply || step.operation == kDivide) && constant(step.b))
      return Compute(step.operation, a, steps_[step.b].number);
    return a == 0 && b == 0 ? 0 : kNan;
  };
  std::ranges::transform(steps_, rates.begin(), rate_of);
  return rates.back() == 0;
}

std::string Expression::Describe(const Inputs& at) const {
  std::vector<std::string> values;
  for (int i = 0; i < std::ssize(variables_); ++i) {
    if (Uses(i)) values.push_back(fmt::format("{} = {:.4g}", variables_[i], at[i] + 0.0));
  }
  return values.empty() ? "everywhere" : fmt::format("at {}", fmt::join(values, ", "));
}

void Expression::RefuseAt(const Inputs& at, std::string_view fault) const {
  std::string text = formula_.text();
  std::ranges::replace_if(
      text, [](char c) { return c < ' '; }, ' ');
  Refuse("the {} formula '{}' {} {}", part_, text, fault, Describe(at));
}

// The cause is a step that is not finite, although what it takes is.
void Expression::RefuseNotFinite(const Inputs& at) const {
  std::vector<double> results(steps_.size());
  Run(at, last(), results.data(), nullptr);
  int cause = last();
  while (!steps_[cause].is_leaf()) {
    const Step& step = steps_[cause];
    const bool other_branch = step.operation == Operation::kIf && results[step.a] == 0;
    const int second = other_branch ? step.c : step.b;
    if (std::isfinite(results[step.a]) && std::isfinite(results[second])) break;
    cause = std::isfinite(results[step.a]) ? second : step.a;
  }
  RefuseFormula(
      formula_, part_, steps_[cause].place,
      fmt::format("{} is not finite {}", std::isfinite(results[cause]) ? "its derivative" : "this",
                  Describe(at)));
}

}  // namespace replicurve
