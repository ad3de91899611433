#include <cmath>
#include <numbers>
#include <random>

#include "model/formulas/kinks.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

Expression InXY(const std::string& text) {
  return {Formula(text, {{"a", 2.5}}), {"x", "y"}, "test"};
}

std::vector<double> KinksOf(const std::string& text) {
  return FindKinks(InXY(text), Path::Along(0, 3));
}

}  // namespace

TEST_CASE("Formulas read as mathematics does") {
  const std::vector<std::pair<std::string, double>> cases = {
      {"1 + 2*x - y/4", 4.25},
      {"-x^2", -4},
      {"2^-x", 0.25},
      {"x^y^2", 512},
      {"x**3 - 8/x/2", 6},
      {"a*1e-1 + .5", 0.75},
      {"(x<y) + 2*(x>=2) + 4*(x==y) + 8*(x!=y) + 16*(y<=x)", 11},
      {"1<x<y", 1},
      {"1<y<x", 0},
      {"if(x>y, log(-1), max(x, y) - min(x, y))", 1},
      {"sign(-x) + sign(x-2) + abs(x-y)", 0},
      {"hypot(y, 2*x) + sqrt(2*x) + cos(pi)", 6},
      {"log(3+exp(x)) - 4/(exp(y)+2)", std::log(3 + std::exp(2)) - 4 / (std::exp(3) + 2)},
      {"log((exp(x)+exp(y))/2)", std::log((std::exp(2) + std::exp(3)) / 2)},
      {"log(1-expit(x)) + log(cosh(y))", std::log(std::cosh(3) / (1 + std::exp(2)))},
      {"exp(x)/(a+exp(x))", std::exp(2) / (2.5 + std::exp(2))},
      {"((x-y)^2)^0.75", 1}};
  for (const auto& [text, value] : cases) {
    CAPTURE(text);
    CHECK_THAT(InXY(text)(2, 3), WithinAbs(value, 1e-12));
  }
}

TEST_CASE("A formula's derivatives match finite differences") {
  for (const char* text : {"x^a*y/(1+x*x)", "a^x + sqrt(x)*log(x) - log1p(x)", "tanh(x)*erf(y*x)",
                           "sin(x)*cos(2*x) + cosh(x)/sinh(x)", "hypot(x^2, 1-x)", "expit(x*x)",
                           "log(1+exp(-y*x))", "abs(1-x)^1.5"}) {
    const Expression function = InXY(text);
    for (const double x : {0.3, 1.9}) {
      constexpr double kStep = 1e-5;
      const SecondJet here = function.Derivatives(0, {x, 0.7});
      const SecondJet before = function.Derivatives(0, {x - kStep, 0.7});
      const SecondJet after = function.Derivatives(0, {x + kStep, 0.7});
      CAPTURE(text, x);
      CHECK_THAT(here.value, WithinRel(function(x, 0.7), 1e-14));
      CHECK_THAT(here.slope, WithinRel((after.value - before.value) / (2 * kStep), 1e-7));
      CHECK_THAT(here.curvature, WithinRel((after.slope - before.slope) / (2 * kStep), 1e-7));
    }
  }
}

TEST_CASE("The logistic loss as a formula keeps its digits in both tails") {
  CHECK_THAT(InXY("log(2+exp(x)+3*exp(-x))")(1e4), WithinRel(1e4, 1e-15));
  for (const char* text : {"log(1+exp(-x))", "log1p(exp(-x))", "-log(1/(1+exp(-x)))"}) {
    CAPTURE(text);
    CHECK(InXY(text)(-1e4) == 1e4);
    CHECK_THAT(InXY(text)(100), WithinRel(std::exp(-100), 1e-14));
    CHECK_THAT(InXY(text).Derivatives(0, {-100, 0}).curvature, WithinRel(std::exp(-100), 1e-14));
  }
}

TEST_CASE("A formula's kinks are found") {
  CHECK(KinksOf("exp(x) + abs(y)").empty());
  CHECK(KinksOf("sign(abs(x - y) - a)") == std::vector{0.5, 3.0, 5.5});
  CHECK(KinksOf("max(0, 1 - x/1e6)") == std::vector{1e6});
  const std::vector<double> close = KinksOf("(x - y)^2 < 1e-8");
  REQUIRE(close.size() == 2);
  CHECK_THAT(close[0], WithinRel(3 - 1e-4, 1e-14));
  CHECK_THAT(close[1], WithinRel(3 + 1e-4, 1e-14));
  CHECK_THAT(KinksOf("min(exp(x), y)").at(0), WithinRel(std::log(3), 1e-15));
}

TEST_CASE("A formula's form tells its degree, and whether it is one of a difference") {
  CHECK(InXY("if(abs(y-x)<a, (y-x)^2/2, a*abs(y-x))").Degree({1, 0}) == 2);
  CHECK(InXY("sign(x)*exp(y)").Degree({1, 0}) == 0);
  CHECK(std::isinf(InXY("x + 1e-30/(1+x^2)").Degree({1, 0})));
  CHECK(InXY("if(y>x, 2*y - x*2, hypot(1, (x-y)/a))").DependsOnDifference());
  CHECK(!InXY("abs(x-y) + (y>100)").DependsOnDifference());
}

TEST_CASE("A bad formula's message points at the place") {
  const std::vector<std::array<std::string, 3>> cases = {
      {"1 + * x", "character 5", "needs a number"},
      {"2x", "character 2", "needs an operator"},
      {"1 + (x", "character 5", "never closed"},
      {"x)", "character 2", "closes nothing"},
      {"x +", "character 4", "ends where"},
      {"", "character 1", "ends where"},
      {"x*gamma", "character 3", "'gamma' is unknown"},
      {"system(x)", "character 1", "no function 'system'"},
      {"1+max(x)", "character 3", "takes 2"},
      {"exp*x", "character 1", "needs its brackets"},
      {"1e999", "character 1", "double precision"},
      {"y = x", "character 3", "right side"},
      {"x \xe2\x88\x92 1", "character 3", "ASCII"},
      {"1 + log(x - y)", "character 5", "not finite at x = 2, y = 3"},
      {std::string(100, '(') + "x", "character 41", "nested"},
      {std::string(1001, 'x'), "1001 characters", "limit"}};
  for (const auto& one : cases) {
    CHECK_THAT(Refusal([&] { static_cast<void>(InXY(one[0])(2, 3)); }),
               Mentions(one[1]) && Mentions(one[2]));
  }
}

TEST_CASE("Random text is a formula or is refused") {
  const std::vector<std::string> tokens = {"x",   "y",    "2",    "0",    "(", ")", "+",
                                           "-",   "*",    "/",    "^",    "<", ",", "abs(",
                                           "if(", "log(", "exp(", "max(", "."};
  std::mt19937 random(1);  // NOLINT(*-random-generator-seed,cert-msc*)
  int accepted = 0;
  for (int i = 0; i < 20000; ++i) {
    std::string text;
    for (auto length = 1 + random() % 8; length > 0; --length)
      text += tokens[random() % tokens.size()];
    const std::string outcome = Refusal([&] { static_cast<void>(KinksOf(text)); });
    accepted += outcome == "accepted" ? 1 : 0;
    if (outcome != "accepted") REQUIRE_THAT(outcome, Mentions("at character"));
  }
  CHECK(accepted > 500);
}

}  // namespace replicurve::testing
