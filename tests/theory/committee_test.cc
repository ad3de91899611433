#include "replicurve/committee.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/testing.h"
#include "theory/committee/arcsine.h"

namespace replicurve::testing {
namespace {

CommitteeSolution CommitteeAt(const CommitteeMachine& machine, double sample_ratio) {
  return SolveCommittee(machine, std::vector{sample_ratio}).front();
}

// Plain SGD on all D weights of two units, with a trained readout and batches of two. The teacher
// is the first two coordinates. Returns the specialisation and the error on one new point.
std::array<double, 2> TrainWholeCommittee(int dimension, int batches, std::mt19937_64& engine) {
  std::normal_distribution<double> normal;
  const auto unit = [](double field) { return std::erf(field / std::numbers::sqrt2); };
  Eigen::MatrixXd w = Eigen::MatrixXd::Zero(2, dimension);  // Over sqrt(D).
  w.leftCols(4) << 0.1, 0.05, 0.5, 0, 0.05, 0.1, 0, std::sqrt(0.5);
  Eigen::Vector2d v(1, 1);
  Eigen::RowVectorXd x(dimension);
  const auto draw = [&] {
    for (double& coordinate : x) coordinate = normal(engine);
    return v(0) * unit(w.row(0).dot(x)) + v(1) * unit(w.row(1).dot(x)) - unit(x(0)) - unit(x(1));
  };
  for (int batch = 0; batch < batches; ++batch) {
    Eigen::MatrixXd next_w = w;
    Eigen::Vector2d next_v = v;
    for (int sample = 0; sample < 2; ++sample) {
      const double residual = draw();
      const double push = 3.0 / 2 / dimension * (residual - 0.5 * normal(engine));
      for (int i = 0; i < 2; ++i) {
        const double field = w.row(i).dot(x);
        const double slope = std::sqrt(2 / std::numbers::pi) * std::exp(-field * field / 2);
        next_w.row(i) -= push * v(i) * slope * x;
        next_v(i) -= push * unit(field);
      }
    }
    w = next_w;
    v = next_v;
  }
  return {(w.col(0) - w.col(1)).squaredNorm() / w.squaredNorm(), std::pow(draw(), 2)};
}

TEST_CASE("The committee's arcsine is the standard one") {
  double worst = 0;
  for (int i = 1; i <= 20000; ++i) {
    for (const double x : {i / 20000.0, -std::pow(0.99, i), 1 - std::pow(0.999, i)})
      worst = std::max(worst, std::abs(Arcsine(x) / std::asin(x) - 1));
  }
  CHECK(worst < 1e-15);
  CHECK(std::isnan(Arcsine(1.001)));
}

TEST_CASE("Without a first overlap, a committee stays on Saad and Solla's plateau") {
  const int k = GENERATE(2, 3, 7);
  const CommitteeSolution found =
      CommitteeAt({.student_units = k, .teacher_units = k, .step = 1e-7, .overlap = 0}, 1e15);
  REQUIRE(found.status == Status::kOk);
  CHECK_THAT(found.excess_mse,
             WithinRel(k / 3.0 - 2 * k * k / std::numbers::pi * std::asin(0.5 / k), 1e-5));
  CHECK_THAT(found.order.q(0, 1), WithinRel(1.0 / (2 * k - 1), 1e-5));
  CHECK_THAT(found.order.r(1, 0), WithinRel(1 / std::sqrt(k * (2 * k - 1)), 1e-5));
  CHECK(found.specialisation == 0);
}

TEST_CASE("A specialised committee reaches the floor of its noise") {
  const int k = GENERATE(1, 2, 5);
  const CommitteeSolution found =
      CommitteeAt({.student_units = k, .teacher_units = k, .noise = 0.3, .step = 1e-5}, 1e12);
  CHECK_THAT(found.excess_mse,
             WithinRel(0.3 * 1e-5 * k / (std::numbers::pi * std::numbers::sqrt3), 1e-4));
  CHECK_THAT(found.specialisation, WithinAbs(k > 1 ? 1 : 0, 1e-3));
}

TEST_CASE("One unit learns below a critical step, and runs away above another") {
  const auto at_step = [](double step) {
    return CommitteeAt({.student_units = 1, .teacher_units = 1, .step = step}, 1e6);
  };
  const double critical = std::numbers::pi * std::sqrt(5.0 / 3);
  CHECK(at_step(0.999 * critical).excess_mse == 0);
  CHECK(at_step(1.001 * critical).excess_mse > 1e-4);
  CHECK(at_step(8.5).status == Status::kOk);
  CHECK(at_step(10).status == Status::kDiverges);

  const Result result =
      Run("predict --isotropic 100 --committee 2 --sgd 30 --sample-ratio 0,9,1e9");
  CHECK(result.table.Find("status")->words ==
        std::vector<std::string>{"ok", "diverges", "diverges"});
  CHECK(result.failures.empty());
}

TEST_CASE("Large weights are no divergence where they settle, or belong to spare units") {
  for (const CommitteeMachine& machine :
       {CommitteeMachine{.student_units = 1, .teacher_units = 40, .step = 0.1},
        CommitteeMachine{.student_units = 4, .teacher_units = 2, .noise = 0.1, .step = 0.5}}) {
    const CommitteeSolution found = CommitteeAt(machine, 1e5);
    CHECK(found.status == Status::kOk);
    CHECK(found.order.q.maxCoeff() > 20);
  }
}

// The values are from bench/committee_baseline.py, at the tolerance 1e-12.
TEST_CASE("Committees follow another integration of the equations") {
  CHECK_THAT(CommitteeAt({}, 75).test_mse, WithinRel(0.0063113315264, 1e-8));
  CHECK_THAT(CommitteeAt({.teacher_units = 4, .noise = 0.1, .step = 0.7}, 200).test_mse,
             WithinRel(0.22041412446, 1e-8));
  CHECK_THAT(CommitteeAt({.student_units = 5, .step = 0.4, .train_readout = true}, 3000).test_mse,
             WithinRel(2.5979790343e-05, 1e-7));
}

TEST_CASE(
    "A committee's curve does not depend on its other points, nor on the batch at fixed h/b") {
  std::mt19937_64 engine(GENERATE(range(0, 12)));
  const auto below = [&](int end) { return static_cast<int>(engine() % end); };
  CommitteeMachine machine{.student_units = 1 + below(4),
                           .teacher_units = 1 + below(4),
                           .activation = below(2) == 0 ? Activation::kErf : Activation::kScaledErf,
                           .noise = 0.05 * below(3),
                           .step = 0.1 * (1 + below(8)),
                           .train_readout = below(2) == 0};
  const std::vector<double> ratios = {1e6, 3, 0, 150, 3, 2000};
  const std::vector<CommitteeSolution> curve = SolveCommittee(machine, ratios);
  machine.step *= 8;
  machine.batch = 8;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const auto& [status, test_mse, excess_mse, specialisation, order] = curve[i];
    REQUIRE(status == Status::kOk);
    const double alone = CommitteeAt(machine, ratios[i]).excess_mse;
    CHECK_THAT(excess_mse, WithinRel(alone, 1e-6) || WithinAbs(alone, 1e-12));
    CHECK(test_mse == machine.noise + excess_mse);
    CHECK((order.q.diagonal() - order.r.rowwise().squaredNorm()).minCoeff() > -1e-12);
  }
}

TEST_CASE("Simulated committees agree with the theory") {
  const std::string model = GENERATE(
      "--committee 2 --sgd 1", "--committee 2 --teacher-units 3 --noise 0.05 --sgd 3 --batch 4",
      "--committee 3 --teacher-units 2 --train-readout --activation erf --sgd 0.5");
  const Result result =
      Run("validate --isotropic 500 --sample-ratio 0,2,20,70 --trials 8 " + model);
  CAPTURE(model);
  CHECK_THAT(result.verdict, !Mentions("disagreement") && !Mentions("inconclusive"));
  const auto at = [&](const char* column, int row) { return result.table.Numbers(column)[row]; };
  for (int row = 0; row < 4; ++row) {
    CHECK_THAT(at("test_mse_sim", row),
               WithinAbs(at("test_mse", row), 5 * at("test_mse_sem", row)));
    CHECK_THAT(at("specialisation_sim", row), WithinAbs(at("specialisation", row), 0.06));
  }
}

TEST_CASE("Training a committee in its span is plain SGD, even in few dimensions") {
  const int dimension = GENERATE(4, 20);
  std::mt19937_64 engine(1);
  Estimate specialisation;
  Estimate excess;
  for (int trial = 0; trial < 3000; ++trial) {
    const auto found = TrainWholeCommittee(dimension, 15, engine);
    specialisation.Add(found[0]);
    excess.Add(found[1]);
  }
  const CommitteeExperiment experiment{
      {.noise = 0.25, .step = 3, .batch = 2, .train_readout = true}, 1.0 * dimension, {30}};
  const CommitteeMeasurement found =
      SimulateCommittees({&experiment, 1}, {.trials = 300}).measurements[0][0];
  for (const auto& [ours, plain] :
       {std::pair(found.specialisation, specialisation), {found.excess_mse, excess}}) {
    CHECK_THAT(ours.mean(), WithinAbs(plain.mean(), 4 * std::hypot(ours.standard_error(),
                                                                   plain.standard_error())));
  }
}

TEST_CASE("A committee's trials resume from a checkpoint, on any number of threads") {
  const TemporaryFolder folder;
  const std::string study = "validate --isotropic 50 --committee 2,3 --sgd 1 --samples 400,100 ";
  const Table whole = Run(study + "--trials 6 --threads 1").table;
  Run(study + "--trials 2 --checkpoint kept");
  const Table resumed = Run(study + "--trials 6 --threads 3 --checkpoint kept").table;
  CHECK(resumed.Numbers("test_mse_sim") == whole.Numbers("test_mse_sim"));
  CHECK(resumed.Numbers("specialisation_sem") == whole.Numbers("specialisation_sem"));
}

TEST_CASE("A committee's table has its order parameters on request") {
  const Table table = Run("predict --isotropic 10 --committee 1,2 --teacher-units 3 --sgd 1 "
                          "--samples 0 --overlap 0.6 --train-readout --order-parameters")
                          .table;
  CHECK_THAT(table.Numbers("r_1_3")[0], WithinRel(0.2, 1e-15));
  CHECK_THAT(table.Numbers("q_2_2")[1], WithinRel(0.09 + 0.36 + 0.09 + 0.5, 1e-15));
  CHECK(std::isnan(table.Numbers("v_2")[0]));
}

TEST_CASE("What a committee lacks is refused with the reason") {
  const auto [options, reason] = GENERATE(table<std::string, std::string>({
      {"predict --sample-ratio 1 --activation relu", "four-dimensional"},
      {"predict --sample-ratio 1 --ridge 1", "--ridge does not combine with --committee"},
      {"predict --steps 5", "--sample-ratio or --samples"},
      {"predict --sample-ratio 1 --overlap 1e-12", "rounding"},
      {"predict --sample-ratio 1 --teacher-units 41", "1 to 40"},
      {"predict --sample-ratio inf", "1e+15"},
      {"validate --sample-ratio 1e12", "at most 1e+10"},
      {"validate --sample-ratio 1 --teacher-units 9", "dimension of at least 11"},
  }));
  const std::string command = options + " --isotropic 10 --committee 2 --sgd 1";
  CHECK_THAT(Refusal([&] { Run(command); }), Mentions(reason));
}

}  // namespace
}  // namespace replicurve::testing
