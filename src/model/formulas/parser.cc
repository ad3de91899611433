// The grammar, from the loosest rule to the tightest:
//
//   comparison = sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
//   sum        = product {("+" | "-") product}
//   product    = signed {("*" | "/") signed}
//   signed     = ("+" | "-") signed | atom [("^" | "**") signed]
//   atom       = number | name | name "(" comparison {"," comparison} ")" | "(" comparison ")"
//
// As in mathematics, -u^2 is -(u^2), and a < z < b means both.

#include "model/formulas/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>
#include <string>

#include "base/refuse.h"

namespace replicurve {
namespace {

using Arguments = std::span<const int>;

struct NamedFunction {
  std::string_view name;
  std::size_t arity;
  int (*build)(StepBuilder&, Arguments);
};

template <Operation Which>
int Plain(StepBuilder& steps, Arguments x) {
  return steps.Apply(Which, x.front(), x.back());
}

int SignOf(StepBuilder& steps, Arguments x) {
  const int zero = steps.Constant(0);
  return steps.Apply(Operation::kSubtract, steps.Exceeds(x[0], zero), steps.Exceeds(zero, x[0]));
}

constexpr auto kFunctions = std::to_array<NamedFunction>({
    {"if", 3, [](StepBuilder& s, Arguments x) { return s.If(x[0], x[1], x[2]); }},
    {"abs", 1, [](StepBuilder& s, Arguments x) { return s.Abs(x[0]); }},
    {"sign", 1, SignOf},
    {"min", 2, [](StepBuilder& s, Arguments x) { return s.If(s.Exceeds(x[0], x[1]), x[1], x[0]); }},
    {"max", 2, [](StepBuilder& s, Arguments x) { return s.If(s.Exceeds(x[0], x[1]), x[0], x[1]); }},
    {"sqrt", 1, Plain<Operation::kSqrt>},
    {"hypot", 2, Plain<Operation::kHypot>},
    {"exp", 1, Plain<Operation::kExp>},
    {"log", 1, Plain<Operation::kLog>},
    {"log1p", 1, Plain<Operation::kLog1p>},
    {"tanh", 1, Plain<Operation::kTanh>},
    {"cosh", 1, Plain<Operation::kCosh>},
    {"sinh", 1, Plain<Operation::kSinh>},
    {"erf", 1, Plain<Operation::kErf>},
    {"sin", 1, Plain<Operation::kSin>},
    {"cos", 1, Plain<Operation::kCos>},
    {"expit", 1, Plain<Operation::kExpit>},
});

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool IsPrintable(char c) { return c >= ' ' && c <= '~'; }

// NOLINTBEGIN(misc-no-recursion): Signed limits the depth.
class Parser {
 public:
  Parser(const Formula& formula, std::span<const std::string_view> variables, std::string_view part)
      : formula_(formula), variables_(variables), part_(part) {
    Advance();
  }

  std::vector<Step> Whole() {
    const int result = Comparison();
    if (token_ == ")") Fail(place_, "this bracket closes nothing");
    if (token_ == "=") Fail(place_, "give only the right side of an equation; equality is ==");
    if (!token_.empty()) Expected("an operator such as * or +");
    return steps_.Finish(result);
  }

 private:
  [[noreturn]] void Fail(int place, std::string_view fault) const {
    RefuseFormula(formula_, part_, place, fault);
  }

  [[noreturn]] void Expected(std::string_view what) const {
    if (token_.empty()) Fail(place_, fmt::format("it ends where it needs {}", what));
    if (!IsPrintable(token_.front())) Fail(place_, "this is not a plain ASCII character");
    Fail(place_, fmt::format("it needs {} here, not '{}'", what, token_));
  }

  void Advance() {
    const std::string_view text = formula_.text();
    const std::size_t start =
        std::min(text.find_first_not_of(" \t\r\n", place_ + token_.size()), text.size());
    place_ = static_cast<int>(start);
    token_ = start < text.size() ? FirstToken(text.substr(start)) : "";
  }

  bool Take(std::string_view token) {
    if (token_ != token) return false;
    Advance();
    return true;
  }

  int Compare(std::string_view relation, int a, int b) {
    const int above =
        relation == "<" || relation == ">=" ? steps_.Constant(0) : steps_.Exceeds(a, b);
    const int below =
        relation == ">" || relation == "<=" ? steps_.Constant(0) : steps_.Exceeds(b, a);
    const int strict = steps_.Apply(Operation::kAdd, above, below);
    const bool is_strict = relation == "<" || relation == ">" || relation == "!=";
    return is_strict ? strict : steps_.Apply(Operation::kSubtract, steps_.Constant(1), strict);
  }

  int Comparison() {
    constexpr std::array<std::string_view, 6> kRelations = {"<", "<=", ">", ">=", "==", "!="};
    int left = Sum();
    int result = left;
    for (bool first = true; std::ranges::count(kRelations, token_) > 0; first = false) {
      const auto [relation, place] = std::pair(token_, place_);
      Advance();
      const int right = Sum();
      steps_.MoveTo(place);
      const int holds = Compare(relation, std::exchange(left, right), right);
      result = first ? holds : steps_.Apply(Operation::kMultiply, result, holds);
    }
    return result;
  }

  // The current token is the operator, and `operand` reads what follows it.
  int Binary(Operation operation, int left, int (Parser::*operand)()) {
    const int place = place_;
    Advance();
    const int right = (this->*operand)();
    steps_.MoveTo(place);
    return steps_.Apply(operation, left, right);
  }

  int Sum() {
    int sum = Product();
    while (token_ == "+" || token_ == "-")
      sum = Binary(token_ == "+" ? Operation::kAdd : Operation::kSubtract, sum, &Parser::Product);
    return sum;
  }

  int Product() {
    int product = Signed();
    while (token_ == "*" || token_ == "/") {
      product = Binary(token_ == "*" ? Operation::kMultiply : Operation::kDivide, product,
                       &Parser::Signed);
    }
    return product;
  }

  int Signed() {
    if (++depth_ > Formula::kDeepest)
      Fail(place_, fmt::format("it is nested more than {} deep", Formula::kDeepest));
    int result = Take("-") ? steps_.Negative(Signed()) : Take("+") ? Signed() : Atom();
    if (token_ == "^" || token_ == "**")
      result = Binary(Operation::kPower, result, &Parser::Signed);
    --depth_;
    return result;
  }

  int Atom() {
    const auto [token, place] = std::pair(token_, place_);
    if (Take("(")) {
      const int inner = Comparison();
      Close(place);
      return inner;
    }
    if (token.empty() ||
        !(IsLetter(token.front()) || IsDigit(token.front()) || token.front() == '.'))
      Expected("a number, a name or a bracket");
    Advance();
    steps_.MoveTo(place);
    if (IsLetter(token.front())) return token_ == "(" ? Call(token, place) : Name(token, place);
    double number = 0;
    if (std::from_chars(token.data(), token.data() + token.size(), number).ec != std::errc())
      Fail(place, fmt::format("'{}' is not a number that double precision holds", token));
    return steps_.Constant(number);
  }

  void Close(int opened_at) {
    if (token_.empty()) Fail(opened_at, "this bracket is never closed");
    if (!Take(")")) Expected("an operator or ')'");
  }

  int Call(std::string_view name, int place) {
    const auto* function = std::ranges::find(kFunctions, name, &NamedFunction::name);
    if (function == kFunctions.end()) {
      std::vector<std::string_view> names(kFunctions.size());
      std::ranges::transform(kFunctions, names.begin(), &NamedFunction::name);
      Fail(place, fmt::format("there is no function '{}', only {}; a product needs its *", name,
                              fmt::join(names, ", ")));
    }
    const int opened_at = place_;
    Advance();
    std::vector<int> arguments = {Comparison()};
    while (Take(",")) arguments.push_back(Comparison());
    Close(opened_at);
    if (arguments.size() != function->arity) {
      Fail(place,
           fmt::format("{} takes {} argument(s), not {}", name, function->arity, arguments.size()));
    }
    steps_.MoveTo(place);
    return function->build(steps_, arguments);
  }

  int Name(std::string_view name, int place) {
    const auto parameter = formula_.parameters().find(name);
    const bool is_parameter = parameter != formula_.parameters().end();
    if (const auto variable = std::ranges::find(variables_, name); variable != variables_.end()) {
      if (is_parameter) Fail(place, fmt::format("{} is a variable, and cannot be set", name));
      return steps_.Variable(static_cast<int>(variable - variables_.begin()));
    }
    if (name == "pi") return steps_.Constant(std::numbers::pi);
    if (!IsFreeName(name)) Fail(place, fmt::format("the function {} needs its brackets", name));
    if (!is_parameter) {
      Fail(place, fmt::format("the name '{0}' is unknown; it is a formula in {1}, and --set "
                              "{0}=VALUES would give it a parameter",
                              name, fmt::join(variables_, " and ")));
    }
    return steps_.Constant(parameter->second);
  }

  const Formula& formula_;
  std::span<const std::string_view> variables_;
  std::string_view part_;
  StepBuilder steps_;
  std::string_view token_;  // Empty at the end.
  int place_ = 0;           // Of the token.
  int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string_view FirstToken(std::string_view text) {
  if (IsLetter(text.front())) {
    return {text.begin(),
            std::ranges::find_if_not(text, [](char c) { return IsLetter(c) || IsDigit(c); })};
  }
  if (IsDigit(text.front()) || text.front() == '.') {
    double number = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    return text.substr(0, std::max<std::size_t>(end - text.data(), 1));
  }
  for (const std::string_view pair : {"<=", ">=", "==", "!=", "**"}) {
    if (text.starts_with(pair)) return text.substr(0, 2);
  }
  return text.substr(0, 1);
}

bool IsFreeName(std::string_view name) {
  return !name.empty() && IsLetter(name.front()) && FirstToken(name) == name && name != "pi" &&
         std::ranges::count(kFunctions, name, &NamedFunction::name) == 0;
}

std::vector<Step> Parse(const Formula& formula, std::span<const std::string_view> variables,
                        std::string_view part) {
  if (formula.text().size() > Formula::kLongest) {
    Refuse("the {} formula has {} characters, and the limit is {}", part, formula.text().size(),
           Formula::kLongest);
  }
  return Parser(formula, variables, part).Whole();
}

void RefuseFormula(const Formula& formula, std::string_view part, int place,
                   std::string_view fault) {
  std::string text = formula.text();
  for (char& c : text) c = IsPrintable(c) ? c : c == '\t' || c == '\n' || c == '\r' ? ' ' : '?';
  Refuse("the {} formula, at character {}: {}\n  {}\n  {:>{}}", part, place + 1, fault, text, '^',
         place + 1);
}

}  // namespace replicurve
