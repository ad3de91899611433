#include <atomic>

#include "io/results/table_text.h"
#include "tests/testing.h"
#include "tests/trial_jobs.h"

namespace replicurve::testing {
namespace {

std::string CsvOf(const Result& result) {
  std::string text;
  WriteCsv(result.table, [&](std::string_view piece) { text += piece; });
  return text;
}

// Counts the trials that really run.
Monitor Counting(std::atomic<std::size_t>& trials, std::size_t interrupt_after = SIZE_MAX) {
  return {.progress = [&trials](std::size_t done,
                                std::size_t /*total*/) { trials += done > 0 ? 1 : 0; },
          .interrupted = [&trials, interrupt_after] { return trials >= interrupt_after; }};
}

TEST_CASE("A checkpoint resumes and extends every kind of trial") {
  const TemporaryFolder folder;
  for (const std::string& job : TrialJobs()) {
    CAPTURE(job);
    std::filesystem::remove("kept");
    std::atomic<std::size_t> at_once = 0;
    const std::string expected = CsvOf(Run(job + " --trials 8", Counting(at_once)));

    std::atomic<std::size_t> in_parts = 0;
    const std::string kept = job + " --checkpoint kept --trials ";
    CHECK(Run(kept + "5 --threads 1", Counting(in_parts, 3)).failures.size() == 1);
    CHECK(Run(kept + "5", Counting(in_parts)).failures.empty());
    CHECK(CsvOf(Run(kept + "8", Counting(in_parts))) == expected);
    CHECK(CsvOf(Run(kept + "8", Counting(in_parts))) == expected);
    CHECK(in_parts == at_once);
  }
}

TEST_CASE("A checkpoint keeps chains, and the network to be saved") {
  const TemporaryFolder folder;
  const std::string network = "network --gaussian 3 --samples 8 --width 4 --test-samples 20 ";
  const std::string chains = network + "--bayes --temperature 0.5 --draws 20";
  Run(chains + " --checkpoint chains");
  std::atomic<std::size_t> trials = 0;
  CHECK(CsvOf(Run(chains + " --checkpoint chains", Counting(trials))) == CsvOf(Run(chains)));

  Run(network + "--checkpoint kept --save-weights first.npy");
  Run(network + "--checkpoint kept --save-weights again.npy", Counting(trials));
  CHECK(ReadFile("again.npy") == ReadFile("first.npy"));
  CHECK(trials == 0);
}

TEST_CASE("After kill -9 the same command gives the same table") {
  const TemporaryFolder folder;
  const std::string job = "replicurve validate --isotropic 20 --noise 0.1 --samples 10,30";
  Shell(
      job +
      " --trials 1e9 --checkpoint kept & until [ -e kept ]; do sleep 0.05; done; kill -9 $!; wait");
  const std::string refusal = Shell(job + " --trials 1 --checkpoint kept").errors;
  const std::size_t named = refusal.find("--trials ");
  const long held = named == std::string::npos ? 1 : std::stol(refusal.substr(named + 9));
  const std::string longer = job + " --trials " + std::to_string(held + 7);
  const Outcome resumed = Shell(longer + " --checkpoint kept");
  CHECK_THAT(resumed.errors, Mentions("resumed " + std::to_string(held) + " trial"));
  CHECK(resumed.output == Shell(longer).output);
}

TEST_CASE("An interrupted study saves under another name") {
  const TemporaryFolder folder;
  const std::string job = GENERATE("--trials 5", "--bayes --temperature 1 --draws 10");
  WriteFile("t.json", "earlier");
  std::atomic<std::size_t> trials = 0;
  const Result result = Run(
      "network --gaussian 3 --samples 8 --width 4 --test-samples 20 --threads 1 --output t.json " +
          job,
      Counting(trials, 2));
  CHECK_THAT(result.failures.back(), Mentions("interrupted"));
  CHECK(ReadFile("t.json") == "earlier");
  CHECK(ReadTable("t.partial-1.json").rows() == 1);
}

TEST_CASE("A checkpoint that another run is using is refused") {
  const TemporaryFolder folder;
  const std::string job = "validate --isotropic 5 --samples 3 --trials 2 --checkpoint ";
  std::vector<std::string> refusals;
  Run(job + "kept", {.progress = [&](std::size_t /*done*/, std::size_t /*total*/) {
        refusals.push_back(Refusal([&] { Run(job + "./kept"); }));
      }});
  REQUIRE(refusals.size() == 3);
  for (const std::string& refusal : refusals)
    CHECK_THAT(refusal, Mentions("in use by another run"));
  CHECK_THAT(Run(job + "kept").notes.back(), Mentions("resumed 2"));
}

TEST_CASE("A file that is not this problem's checkpoint is refused and kept") {
  const TemporaryFolder folder;
  const std::string job = "validate --spectrum s.csv --samples 5 --checkpoint kept --ridge ";
  WriteFile("s.csv", "1,1,10\n");
  Run(job + "0.001");
  const std::string stored = ReadFile("kept");
  const auto refusal = [&](const std::string& more) { return Refusal([&] { Run(job + more); }); };
  CHECK(refusal("1e-3 --seed 0 --threads 1 --output t.csv") == "accepted");
  CHECK_THAT(refusal("0.002"), Mentions("--ridge 0.001, not 0.002"));
  CHECK_THAT(refusal("0.001 --seed 1"), Mentions("--seed 0, not 1"));
  CHECK_THAT(refusal("0.001 --intercept"), Mentions("without --intercept"));
  CHECK_THAT(refusal("0.001 --trials 19"), Mentions("--trials 20 or more"));
  WriteFile("s.csv", "1,2,10\n");
  CHECK_THAT(refusal("0.001"), Mentions("--spectrum had other contents"));
  CHECK(ReadFile("kept") == stored);

  const auto [contents, cause] =
      GENERATE(table<std::string, std::string>({{"my notes\n", "not a checkpoint"},
                                                {"replicurve checkpoint 12\n", "later version"},
                                                {"", "damaged"}}));
  const std::string other = contents.empty() ? stored.substr(0, stored.size() - 1) : contents;
  WriteFile("kept", other);
  CHECK_THAT(refusal("0.001"), Mentions(cause));
  CHECK(ReadFile("kept") == other);
}

TEST_CASE("Stored checkpoints still resume") {
  const TemporaryFolder folder;
  const auto [file, job] = GENERATE(table<std::string, std::string>(
      {{"validate-1.checkpoint", "validate --isotropic 4 --noise 0.5 --samples 12"},
       {"network-1.checkpoint",
        "network --gaussian 3 --samples 8 --width 2 --epochs 3 --test-samples 20 --precision "
        "double"},
       {"chains-1.checkpoint",
        "network --gaussian 2 --samples 4 --width 2 --test-samples 5 --bayes --temperature 1 "
        "--draws 10"}}));
  WriteFile("kept", ReadFile(Fixture(file)));
  const bool chains = file.starts_with("chains");
  const std::string longer = chains ? job : job + " --trials 6";
  const Result resumed = Run(longer + " --checkpoint kept");
  CHECK_THAT(resumed.notes.back(), Mentions(chains ? "resumed 4" : "resumed 3"));
  const std::string column = chains ? "effective_draws" : "test_mse_sem";
  CHECK_THAT(resumed.table.Numbers(column).front(), WithinRel(First(column, longer), 1e-6));
}

}  // namespace
}  // namespace replicurve::testing
