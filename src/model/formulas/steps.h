#pragma once

#include <cstdint>
#include <vector>

// A formula as a list of steps, each of which takes the results of earlier ones.
namespace replicurve {

enum class Operation : std::uint8_t {
  kConstant,
  kVariable,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,       // To a constant.
  kIsPositive,  // 1 if a > 0, otherwise 0. Every kink and jump of a formula is one of these.
  kIf,          // b if a is not 0, otherwise c.
  kHypot,
  kSqrt,
  kExp,
  kLog,
  kLog1p,
  kSoftplus,  // ln(1 + exp a)
  kLogCosh,
  kLogErfc,  // ln(1 - erf a)
  kExpit,    // 1 / (1 + exp(-a))
  kTanh,
  kCosh,
  kSinh,
  kErf,
  kSin,
  kCos,
};

struct Step {
  Operation operation = Operation::kConstant;
  int a = 0;  // The positions of its arguments in the list. One that it lacks repeats a.
  int b = 0;
  int c = 0;
  double number = 0;  // A constant's value.
  int index = 0;      // Which variable it is, or which of the kIsPositive steps.
  int place = 0;      // In the text, from 0.

  [[nodiscard]] bool is_leaf() const {
    return operation == Operation::kConstant || operation == Operation::kVariable;
  }
};

// Builds such a list. It folds constants, computes nothing twice, and rewrites the usual logarithms
// of exponentials so that they neither overflow nor cancel. Each function returns the position of
// its result.
class StepBuilder {
 public:
  void MoveTo(int place) { place_ = place; }  // In the text, for the steps that follow.

  int Constant(double value);
  int Variable(int index);
  int Apply(Operation operation, int a) { return Apply(operation, a, a); }
  int Apply(Operation operation, int a, int b);
  int If(int condition, int then, int otherwise);

  int Negative(int a) { return Apply(Operation::kSubtract, Constant(0), a); }
  int Exceeds(int a, int b);
  int Abs(int a) { return If(Apply(Operation::kIsPositive, a), a, Negative(a)); }

  // Only the steps that this result needs. It is the last.
  [[nodiscard]] std::vector<Step> Finish(int result) const;

 private:
  [[nodiscard]] bool Is(int step, Operation operation) const {
    return steps_[step].operation == operation;
  }
  [[nodiscard]] bool Is(int step, double number) const {
    return Is(step, Operation::kConstant) && steps_[step].number == number;
  }
  [[nodiscard]] bool IsExponential(int step) const;
  int Add(Step step);
  int Power(int base, int exponent);
  int Log(int a);
  int LogOfSum(int log_a, int log_b);

  std::vector<Step> steps_;
  int place_ = 0;
};

}  // namespace replicurve
