// Teachers, losses, weights, selections and penalties as formulas, and the laws of noise.

#include <cmath>
#include <numbers>

#include "base/normal.h"
#include "base/numbers.h"
#include "model/labels/noise.h"
#include "replicurve/solver.h"
#include "tests/agreement.h"
#include "tests/data_sets.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

// Every column that both tables have.
void CheckSameTable(const std::string& shared, const std::string& one, const std::string& other) {
  const std::string command = "predict --isotropic 200 --samples 60,500,9000 " + shared + " ";
  const Table expected = Run(command + one).table;
  const Table found = Run(command + other).table;
  REQUIRE(expected.rows() == found.rows());
  CHECK(expected.Find("status")->words == found.Find("status")->words);
  for (const Column& column : expected.columns) {
    if (column.name == "residual" || found.Find(column.name) == nullptr) continue;
    for (std::size_t row = 0; row < column.numbers.size(); ++row) {
      CAPTURE(shared, other, column.name, row);
      CHECK_THAT(found.Numbers(column.name)[row],
                 WithinRel(column.numbers[row], 1e-9) || WithinAbs(column.numbers[row], 1e-11));
    }
  }
}

std::string RefusalOf(const std::string& options) {
  return Refusal([&] { Run("predict --isotropic 50 --samples 200 " + options); });
}

TEST_CASE("A loss as a formula gives the built-in's numbers") {
  for (const char* shared : {"--ridge 0,1e-6,0.1,inf --noise 0.2", "--ridge 1 --temperature 0.5",
                             "--mixture 1 --balance 0.2 --intercept --ridge 0,1", "--l1 1"}) {
    CheckSameTable(shared, "--loss logistic", "--loss-formula log(1+exp(-y*f))");
    CheckSameTable(shared, "--loss hinge", "--loss-formula max(0,1-y*f)");
    CheckSameTable(shared, "--loss huber", "--loss-formula if(abs(y-f)<1,(y-f)^2/2,abs(y-f)-1/2)");
  }
}

// A term of 1e-30 hides a formula's form, so that it takes the general route.
TEST_CASE("The general averages give what the closed forms do") {
  CheckSameTable("--ridge 0,0.01 --flip 0.1", "--loss hinge",
                 "--loss-formula max(0,1-y*f)+1e-30*max(0,-y*f)^3");
  CheckSameTable("--ridge 0,1 --noise 1", "--loss huber",
                 "--loss-formula if(abs(y-f)<1,(y-f)^2/2,abs(y-f)-1/2)+1e-30*y^2");
  CheckSameTable("--loss logistic --ridge 0,1", "--teacher logit",
                 "--teacher-probability expit(z)");
  CheckSameTable("--loss hinge --ridge 0,10 --intercept", "--noise 0.25",
                 "--teacher-formula sign(z+e/2)");
  CheckSameTable("--loss huber --ridge 1", "--noise 0.25", "--teacher-formula z+e/2");
  CheckSameTable("--loss logistic --ridge 1 --noise 0.1", "", "--weight-formula 1+1e-30*tanh(z)");
  CheckSameTable("--teacher relu --loss absolute --intercept --ridge 1", "", "--weight-formula 1");
  CheckSameTable("--density 0.2 --noise 0.1", "--l1 0.3", "--penalty-formula 0.3*abs(w)");
  CheckSameTable("--bayes", "--teacher logit", "--teacher-probability expit(z)");
  CheckSameTable("--bayes --prior binary", "--teacher sign", "--teacher-probability z>0");
  CheckSameTable("--bayes --noise 0.1", "--teacher abs", "--teacher-formula abs(z)+1e-30*z^2");
  CheckSameTable("--bayes", "--teacher relu", "--teacher-formula max(0,z)+1e-30*max(0,z)^2");
}

TEST_CASE("A weight scales the ridge, keeping at random scales the size, and w^2 is a ridge") {
  const std::string model = "predict --power-law 1.2,1.5 --modes 200 --loss logistic --flip 0.1 ";
  const double plain = First("q", model + "--samples 300 --ridge 0.5");
  for (const char* same :
       {"--samples 300 --ridge 2 --weight-formula 4",
        "--samples 1200 --ridge 0.5 --keep-formula 0.25", "--samples 300 --penalty-formula w^2/4"})
    CHECK_THAT(First("q", model + same), WithinRel(plain, 1e-9));
  CHECK_THAT(
      First("kept_samples", model + "--samples 300 --ridge 1 --keep-formula abs(z)<0.3"),
      WithinRel(300 * std::erf(0.3 / std::sqrt(2 * Spectrum::PowerLaw(1.2, 1.5, 200).signal())),
                1e-12));
}

// The references are from plain tensor quadrature of the same equations.
TEST_CASE("Models of one's own have their reference values") {
  const std::string rare =
      "predict --isotropic 300 --samples 900 --ridge 0.1 --loss logistic --intercept "
      "--teacher-formula sign(z-1) --weight-formula if(y>0,up,1) --set up=";
  CHECK_THAT(First("intercept", rare + "1"), WithinRel(-2.84612908, 1e-8));
  CHECK_THAT(First("test_sensitivity", rare + "5"), WithinRel(0.6960310039, 1e-8));
  CHECK_THAT(First("q",
                   "predict --power-law 0.8,1.2 --modes 300 --samples 600 --ridge 0.5 --intercept "
                   "--loss-formula hypot(1,y-f)-1 --teacher-formula z+(z^2-1)/4"),
             WithinRel(4.496240732, 1e-8));
  CHECK_THAT(First("q",
                   "predict --isotropic 300 --signal 0.25 --samples 1200 --ridge 1 "
                   "--loss-formula exp(f)-y*f --teacher-rate exp(z)"),
             WithinRel(0.3068021463, 1e-8));
  CHECK_THAT(First("q",
                   "predict --isotropic 300 --samples 3000 --ridge 0.05 --loss logistic "
                   "--keep-formula abs(z)<0.5"),
             WithinRel(15.04255503, 1e-8));
}

TEST_CASE("Sur and Candes' logistic regression has their bias and variance") {
  // For D / n = 0.1 and a signal of 5, they print alpha = 1.1678 and sigma = 3.3466.
  const Table table =
      Run("predict --isotropic 100 --signal 5 --teacher logit --loss logistic --sample-ratio 10")
          .table;
  CHECK_THAT(table.Numbers("coefficient_bias")[0], WithinRel(1.1678, 2e-3));
  CHECK_THAT(std::sqrt(table.Numbers("coefficient_variance")[0] / 0.1), WithinRel(3.3466, 2e-3));
}

TEST_CASE("Thresholds take formulas") {
  // 1 / E (E[z^2 - 1 | y])^2 (Mondelli and Montanari).
  const double edge = 0.6744897501960817;
  CHECK_THAT(First("sample_ratio",
                   "threshold weak-recovery --teacher-formula sign(abs(z)-0.6744897501960817)"),
             WithinRel(1 / Square(4 * edge * NormalDensity(edge)), 1e-8));
  CHECK_THAT(First("sample_ratio", "threshold weak-recovery --teacher-formula z^2"),
             WithinRel(0.5, 1e-8));
  CHECK_THAT(First("sample_ratio", "threshold algorithmic --teacher-formula z^2"),
             WithinRel(First("sample_ratio", "threshold algorithmic --teacher abs"), 1e-8));
  CHECK_THAT(
      First("sample_ratio", "threshold separability --teacher-probability 0.5 --keep-formula 0.25"),
      WithinRel(8, 1e-9));
  CHECK(std::isinf(
      First("sample_ratio", "threshold separability --teacher-formula sign(z-1) --intercept")));
}

TEST_CASE("Each law of noise has its distribution function and its variance") {
  const auto below = [](const Teacher& teacher, double x) {
    double sum = 0;
    for (const auto& [share, variance] : OutputNoise(teacher, 1))
      sum += share * NormalCdf(x / std::sqrt(variance));
    return sum;
  };
  const Teacher laplace{.noise_law = NoiseLaw::kLaplace};
  const Teacher cauchy{.noise_law = NoiseLaw::kStudent, .noise_dof = 1};
  const Teacher student{.noise_law = NoiseLaw::kStudent, .noise_dof = 3};
  for (const double x : {0.1, 1.0, 7.0}) {
    CHECK_THAT(below(laplace, -x), WithinAbs(std::exp(-std::numbers::sqrt2 * x) / 2, 1e-11));
    CHECK_THAT(below(cauchy, x), WithinAbs(0.5 + std::atan(x) / std::numbers::pi, 1e-11));
    CHECK_THAT(below(student, x),
               WithinAbs(0.5 + (std::atan(x) + x / (1 + x * x)) / std::numbers::pi, 1e-11));
  }
  for (const double dof : {2.01, 3.0, 40.0})
    CHECK_THAT(VarianceOf(OutputNoise({.noise_law = NoiseLaw::kStudent, .noise_dof = dof}, 2)),
               WithinRel(2, 1e-11));
  CHECK_THAT(VarianceOf(OutputNoise(laplace, 2)), WithinRel(2, 1e-11));
}

TEST_CASE("Models of one's own agree with training") {
  CheckAgainstSimulation(
      std::string("--isotropic 150 ") +
      GENERATE(
          "--teacher-formula sign(z-1) --noise 0.2 --loss logistic --intercept --ridge 0,1 "
          "--weight-formula if(y>0,up,1) --set up=1,5 --samples 2500",
          "--loss hinge --keep-formula exp(-z^2) --weight-formula 1+abs(z) --ridge 1 --samples 900",
          "--mixture 1 --balance 0.2 --intercept --keep-formula if(y>0,1,0.5) --ridge 1 "
          "--loss-formula log(1+exp(-y*f*if(y>0,0.5,1))) --samples 900",
          "--signal 0.25 --teacher-rate exp(z) --loss-formula exp(f)-y*f --intercept --samples 900",
          "--teacher-formula z+abs(z)*e --loss-formula max(0.8*(y-f),0.2*(f-y)) --intercept "
          "--ridge 1 --samples 600",
          "--teacher-formula exp(z/2+e/3) --loss-formula f+y*exp(-f) --ridge 1 --samples 600",
          "--noise 1 --loss-formula abs(y-f)^1.5 --ridge 1 --temperature 0,0.3 --samples 400",
          "--noise 0.3 --density 0.3 --penalty-formula abs(w)^1.5+max(0,-w) --samples 300",
          "--noise 1 --noise-law laplace --loss absolute --ridge 1 --samples 600",
          "--noise 1 --noise-law student-t --noise-dof 5 --loss logistic --ridge 1 --samples 600",
          "--teacher-formula sign(z-1) --bayes --samples 600",
          "--teacher-formula z^3-z --noise 0.05 --bayes --samples 600"));
}

TEST_CASE("Under noise without a variance, only the excess error is finite") {
  const Table table =
      Run("validate --isotropic 150 --noise 1 --noise-law student-t --noise-dof 1 --loss huber "
          "--ridge best --samples 900")
          .table;
  CHECK(std::isinf(table.Numbers("test_mse")[0]));
  CHECK(std::isinf(table.Numbers("test_loss")[0]));
  CHECK(std::abs(table.Numbers("excess_mse_z")[0]) < 4);
  CHECK(std::isinf(First("excess_mse",
                         "predict --isotropic 100 --noise 1 --noise-law student-t --noise-dof 2 "
                         "--loss huber --samples 50")));
}

TEST_CASE("A model of one's own reaches its limits") {
  // The hinge loss gives up on a rare and noisy class.
  const Table trivial = Run("predict --isotropic 150 --teacher-formula sign(z-3) --noise 8 "
                            "--loss hinge --intercept "
                            "--ridge 0.1 --samples 3000")
                            .table;
  CHECK(trivial.Numbers("q")[0] == 0);
  CHECK_THAT(trivial.Numbers("test_error_rate")[0], WithinRel(NormalCdf(-1), 1e-10));
  const std::string exact =
      "predict --isotropic 50 --samples 200 --intercept --teacher-formula exp(2*z+1) "
      "--loss-formula exp(f)-y*f";
  CHECK_THAT(First("q", exact), WithinRel(4, 1e-10));
  CHECK_THAT(First("intercept", exact), WithinRel(1, 1e-10));
  CHECK(Run("predict --isotropic 50 --samples 55 --teacher-rate exp(z) --loss-formula exp(f)-y*f")
            .table.Find("status")
            ->words[0] == "diverges");
}

TEST_CASE("A parameter of --set sweeps, gets a column, and can be best") {
  const Table swept = Run("predict --isotropic 50 --samples 200 --noise 1 --loss-formula "
                          "max(q*(y-f),(q-1)*(y-f))+b "
                          "--set q=0.2,0.5,b=-1 --intercept")
                          .table;
  CHECK(swept.Numbers("set_q") == std::vector{0.2, 0.5});
  CHECK(swept.Numbers("b") == std::vector{-1.0, -1.0});

  const std::string model = "predict --isotropic 50 --samples 80 --noise 0.3 ";
  CHECK_THAT(First("a", model + "--penalty-formula a*w^2/2 --set a=best"), WithinRel(0.3, 1e-5));
  CHECK_THAT(First("a", model + "--penalty-formula -a*w^2/2 --set a=best"), WithinRel(-0.3, 1e-5));
  // This one is invalid below 1, and best a little above. The next is invalid at 1.
  const std::string robust =
      "predict --isotropic 100 --samples 500 --noise 0.5 --noise-law laplace ";
  CHECK(First("excess_mse", robust + "--loss-formula abs(y-f)^p --set p=best") <=
        First("excess_mse", robust + "--loss-formula abs(y-f)^1.25"));
  CHECK_THAT(First("t", robust + "--loss-formula max(t*(y-f),(t-1)*(y-f)) --set t=best"),
             WithinRel(0.5, 1e-4));
  // Under Gaussian noise and at the best ridge, no loss beats the square.
  CHECK_THAT(First("p", model + "--loss-formula abs(y-f)^p --set p=best --ridge best"),
             WithinRel(2, 1e-3));
}

TEST_CASE("A saved study keeps its parameters") {
  const TemporaryFolder folder;
  REQUIRE(Shell("replicurve predict --isotropic 50 --samples 200 --teacher-formula 'a*z+b' --set "
                "a=1:3:5 --set b=1 -o saved.json")
              .status == 0);
  CHECK(ReadTable("saved.json").Find("a")->role == Column::Role::kParameter);
  CHECK(Run("predict --config saved.json --set b=2").table.Numbers("a").size() == 5);
}

TEST_CASE(
    "Where real features would learn an offset or a turn of the labels, a row is approximate") {
  const auto status = [](const std::string& options) {
    return Run("predict --ridge 0.1 --samples 500 " + options).table.Find("status")->words[0];
  };
  for (const std::string source :
       {"--sphere 100 --kernel rbf ", "--isotropic 150 --width 400 --activation relu "}) {
    for (const char* model :
         {"--teacher-formula sign(z-0.5) --loss logistic", "--noise 0.3 --keep-formula z>0",
          "--loss logistic --weight-formula if(y>0,3,1)",
          "--noise 1 --loss-formula max(y-f,3*(f-y))"}) {
      CHECK(status(source + model) == "approximate");
      CHECK(status(source + model + " --intercept") == "ok");
    }
    CHECK(status(source +
                 "--teacher-probability expit(3*z) --loss logistic --keep-formula abs(z)<1") ==
          "ok");
  }
  CHECK(status("--sphere 20 --kernel rbf --teacher-formula sign(abs(z)-0.67) --loss logistic "
               "--intercept") == "approximate");
}

TEST_CASE("A loss formula trains on real data as the built-in does") {
  const TemporaryFolder folder;
  SavedAs("classes.csv", GaussianClasses(120, 5, 0.1, 1));
  const std::string command = "predict --data classes.csv --label y --samples 60 --ridge 1 ";
  CHECK_THAT(First("test_error_rate", command + "--loss-formula log(1+exp(-a*y*f)) --set a=1"),
             WithinRel(First("test_error_rate", command + "--loss logistic"), 1e-9));
}

TEST_CASE("A bad model is refused with its cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--loss-formula log(1+(y-f)^2)", "not convex at"},
      {"--loss-formula min((y-f)^2,1)", "not convex at"},
      {"--loss-formula (y-expit(f))^2 --ridge 1", "not convex at"},
      {"--loss-formula -y*f --ridge 1", "no minimum"},
      {"--loss-formula exp(f)-y*f --ridge 1", "no minimum: it is still falling at y = -"},
      {"--loss-formula y^2", "does not depend on the student's output"},
      {"--loss-formula f-y*log(f) --teacher-rate exp(z) --ridge 1", "not finite"},
      {"--loss-formula hypot(1,y*f)-y*f", "only as a power"},
      {"--teacher-formula log(z)", "character 1: this is not finite at z = "},
      {"--teacher-formula 1/(z^2-0.3)", "not finite"},
      {"--teacher-probability 0.5+z/4 --loss logistic", "outside [0, 1]"},
      {"--teacher-rate z", "is negative"},
      {"--weight-formula z", "is negative"},
      {"--keep-formula 2", "outside [0, 1]"},
      {"--keep-formula z>20", "leave no samples"},
      {"--penalty-formula sqrt(abs(w))", "not convex"},
      {"--penalty-formula w!=0", "not convex"},
      {"--penalty-formula 5*(abs(w)>0)", "not convex"},
      {"--penalty-formula w^2 --temperature 1", "a penalty formula at a temperature"},
      {"--loss-formula max(0,-y*f) --ridge 1", "learns nothing"},
      {"--noise 1 --noise-law student-t --noise-dof 4.1 --loss-formula (y-f)^4",
       "degrees of freedom"},
      {"--noise 1 --noise-law laplace --loss-formula cosh(y-f)", "grows too fast"},
      {"--noise 1 --noise-law laplace --teacher-formula exp(z)", "grow too fast"},
      {"--penalty-formula abs(w) --l1 1", "does not combine"},
      {"--teacher sign --teacher-formula z", "does not combine"},
      {"--mixture 1 --weight-formula abs(z)", "no teacher's output"},
      {"--bayes --keep-formula 0.5", "kept samples"},
      {"--noise 1 --noise-law student-t --noise-dof 2", "infinite variance"},
      {"--teacher-formula z+a", "'a' is unknown"},
      {"--teacher-formula z --set a=1", "no formula uses"},
      {"--teacher-formula z --set z=1", "is a variable"},
      {"--teacher-formula z --set exp=1", "no function has"},
      {"--teacher-formula a*z --set a=1,a=2", "twice"},
      {"--teacher-formula a*z --set a", "NAME=VALUES"}};
  for (const auto& [options, cause] : cases) {
    CAPTURE(options);
    CHECK_THAT(RefusalOf(options), Mentions(cause));
  }
}

}  // namespace
}  // namespace replicurve::testing
