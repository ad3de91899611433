// The built program, as a shell sees it.

#include "tests/testing.h"

namespace replicurve::testing {
namespace {

namespace fs = std::filesystem;

std::string Predict(const std::string& more) {
  return "replicurve predict --isotropic 100 --noise 0.25 --samples 50,100,200 " + more;
}

TEST_CASE("The table goes to standard output, and all else to standard error") {
  const TemporaryFolder folder;
  const Outcome outcome = Shell("replicurve validate --isotropic 20 --samples 10 --plot terminal");
  CHECK(outcome.status == 0);
  CHECK(outcome.output.starts_with("samples,ridge,test_mse,test_mse_sim,test_mse_sem,test_mse_z,"));
  CHECK(std::ranges::count(outcome.output, '\n') == 2);
  CHECK_THAT(outcome.errors, Mentions("verdict: ") && Mentions("training samples"));
}

TEST_CASE("The exit status tells bad input from other failures") {
  const TemporaryFolder folder;
  const auto [command, status, message] = GENERATE(table<std::string, int, std::string>({
      {Predict(""), 0, ""},
      {"replicurve", 2, "give a command"},
      {Predict("--ridg 1"), 2, "did you mean --ridge"},
      {Predict("--ridge"), 2, "--ridge"},
      {Predict("--ridge --signal 2"), 2, "--ridge"},
      {Predict("--ridge -1"), 2, "not '-1'"},
      {Predict("-ridge 1"), 2, "-ridge"},
      {Predict("--noise 1"), 2, "given twice"},
      {Predict(">/dev/full"), 1, "No space left"},
      {"replicurve predict --power-law 20,2 --samples 1e20", 1, "out-of-range"},
  }));
  const Outcome outcome = Shell(command);
  CAPTURE(command);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.errors, Mentions(message));
}

TEST_CASE("Help lists a command's own options") {
  const TemporaryFolder folder;
  CHECK_THAT(Shell("replicurve validate --help").output,
             Mentions("--trials") && Mentions("log:FIRST"));
  CHECK_THAT(Shell("replicurve predict -h").output, Mentions("--ridge") && !Mentions("--trials"));
  CHECK_THAT(Shell("replicurve --version").output, Mentions(std::string(Version())));
}

TEST_CASE("An output never replaces an input") {
  const TemporaryFolder folder;
  WriteFile("s.csv", "1,1\n");
  fs::create_symlink("s.csv", "link.gp");
  CHECK(Shell("replicurve spectrum --spectrum s.csv -o ./s.csv").status == 2);
  CHECK(Shell("replicurve spectrum --spectrum s.csv --plot link.png").status == 2);
  CHECK(ReadFile("s.csv") == "1,1\n");
}

TEST_CASE("A failed write keeps the earlier file and the new table") {
  const TemporaryFolder folder;
  WriteFile("t.csv", "earlier");
  const Outcome outcome =
      Shell("trap '' XFSZ; (ulimit -f 0; " + Predict("-o t.csv 2>&1; echo status $?) | cat"));
  CHECK_THAT(outcome.output,
             Mentions("cannot write t.csv") && Mentions("diverges") && Mentions("status 1"));
  CHECK(ReadFile("t.csv") == "earlier");
}

TEST_CASE("Without a working gnuplot the table and the script are still saved") {
  const TemporaryFolder folder;
  if (GENERATE(false, true)) {
    fs::permissions(WriteFile("gnuplot", "#!/bin/sh\necho half; echo broken >&2; exit 1\n"),
                    fs::perms::owner_all);
  }
  const Outcome outcome = Shell("PATH=${PATH%%:*}:$PWD; " + Predict("-o t.csv --plot f.png"));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Mentions("gnuplot") && Mentions("f.gp"));
  CHECK(std::ranges::count(outcome.errors, '\n') == 1);
  CHECK((fs::exists("t.csv") && fs::exists("f.gp") && fs::exists("f.gp.dat")));
  CHECK_FALSE(fs::exists("f.png"));
}

TEST_CASE("Ctrl-C reports the trials finished so far") {
  const TemporaryFolder folder;
  const Outcome outcome = Shell(
      "timeout --foreground --preserve-status -s INT 2 replicurve validate --isotropic 20 "
      "--samples 10 --trials 1e12");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.output, Mentions("test_mse_sim"));
  CHECK_THAT(outcome.errors, Mentions("interrupted after"));
}

}  // namespace
}  // namespace replicurve::testing
