// Real ranks, started by mpirun.

#ifdef REPLICURVE_MPIEXEC

#include "tests/testing.h"
#include "tests/trial_jobs.h"

namespace replicurve::testing {
namespace {

Outcome OnThreeRanks(const std::string& command) {
  return Launch("timeout 100 " REPLICURVE_MPIEXEC " -n 3 " + command);
}

long Occurrences(const std::string& text, const std::string& part) {
  long count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

TEST_CASE("Three ranks print the table of one process, once") {
  const TemporaryFolder folder;
  std::vector<std::string> jobs = TrialJobs();
  for (std::string& job : jobs) job += " --trials 41";
  jobs.emplace_back(
      "network --gaussian 3 --samples 8 --width 2,4 --test-samples 20 --bayes --temperature 1 "
      "--draws 200");
  for (const std::string& job : jobs) {
    CAPTURE(job);
    const Outcome alone = Shell("replicurve " + job);
    const Outcome together = OnThreeRanks("replicurve " + job);
    CHECK(together.status == alone.status);
    CHECK(together.output == alone.output);
    CHECK(Occurrences(together.errors, "verdict") == Occurrences(alone.errors, "verdict"));
  }
}

TEST_CASE("Ranks go on from the checkpoint of one process") {
  const TemporaryFolder folder;
  const std::string job = "replicurve validate --isotropic 100 --samples 50,200 --trials ";
  Shell(job + "7 --checkpoint kept");
  CHECK(OnThreeRanks(job + "60 --checkpoint kept").output == Shell(job + "60").output);
  CHECK_THAT(Shell(job + "60 --checkpoint kept").errors, Mentions("resumed 60"));
}

TEST_CASE("Ranks with different commands work apart") {
  const TemporaryFolder folder;
  const std::string job = "replicurve validate --isotropic 10 --samples 5 --seed ";
  CHECK(OnThreeRanks("sh -c '" + job + "$PMIX_RANK -o $PMIX_RANK.csv'").status == 0);
  for (const std::string rank : {"0", "1", "2"})
    CHECK(ReadFile(rank + ".csv") == Shell(job + rank).output);
}

TEST_CASE("Without MPI, a launched script can run several commands") {
  const TemporaryFolder folder;
  const std::string job = "replicurve validate --isotropic 10 --samples 5";
  const Outcome outcome =
      OnThreeRanks("env REPLICURVE_NO_MPI=1 sh -c '" + job + " && " + job + "'");
  CHECK(outcome.status == 0);
  CHECK(Occurrences(outcome.errors, "verdict") == 6);
}

TEST_CASE("The launcher of another MPI is refused") {
  const TemporaryFolder folder;
  const Outcome outcome = Launch("PMI_SIZE=3 replicurve validate --isotropic 10 --samples 5");
  CHECK(outcome.status == 1);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, Mentions("started 3 ranks"));
}

// Only ranks that share their work compare their inputs.
TEST_CASE("Ranks share the chains of a Bayesian network") {
  const TemporaryFolder folder;
  Shell(
      "mkdir 0 1 2; for rank in 0 1 2; do "
      "printf 'x,y\\n0.3,1.2\\n1.9,0.1\\n0.7,2.%s\\n1.1,0.4\\n' $rank >$rank/d.csv; done");
  const Outcome outcome = OnThreeRanks(
      "sh -c 'cd $PMIX_RANK; replicurve network --data d.csv --label y --samples 2 --width 2 "
      "--bayes --temperature 1 --draws 200'");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Mentions("other inputs"));
}

TEST_CASE("An error ends all ranks, and is told once") {
  const TemporaryFolder folder;
  Shell(
      "mkdir 0 1 2; for rank in 0 1 2; do echo 1,1,1$rank >$rank/s.csv; done; echo notes >0/kept");
  const auto [options, cause] = GENERATE(table<std::string, std::string>({
      {"--isotropic 5 --ridg 1", "did you mean"},
      {"--spectrum s.csv", "other inputs"},
      {"--isotropic 5 --checkpoint kept", "not a checkpoint"},
  }));
  const Outcome outcome =
      OnThreeRanks("sh -c 'cd $PMIX_RANK; replicurve validate --samples 3 " + options + "'");
  CHECK(outcome.status == 2);
  CHECK(outcome.output.empty());
  CHECK(Occurrences(outcome.errors, cause) == 1);
}

}  // namespace
}  // namespace replicurve::testing

#endif
