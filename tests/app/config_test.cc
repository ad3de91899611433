#include "tests/data_sets.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

TEST_CASE("A config file means what its options mean on the command line") {
  const TemporaryFolder folder;
  const std::string config = GENERATE(
      as<std::string>(),
      "isotropic = 50  # D\rsample-ratio = '0.5,2' # n/D\nintercept = true\nbayes = no\n",
      "\xEF\xBB\xBF# A study\r\n\r\n  Isotropic=50\r\n--sample_ratio = \"0.5, 2\"\r\nINTERCEPT = "
      "Yes",
      R"({"isotropic": 50, "sample_ratio": [0.5, 2], "intercept": true, "noise": null})");
  WriteFile("study", config);
  CHECK(Run("predict --config study").table.Numbers("test_mse") ==
        Run("predict --isotropic 50 --sample-ratio 0.5,2 --intercept").table.Numbers("test_mse"));
  CHECK(First("samples", "predict --config study --isotropic 80") == 40);
}

TEST_CASE("A config file can name its command, and its text stays text") {
  const TemporaryFolder folder;
  WriteFile("study", "command = threshold capacity\nplot = terminal\ntitle = Run #2; a = b\n");
  const Outcome outcome = Shell("replicurve --config study --margin 0,1");
  CHECK_THAT(outcome.output, Mentions("capacity,0,2"));
  CHECK_THAT(outcome.errors, Mentions("Run #2; a = b"));
}

TEST_CASE("A bad config file is refused with its cause") {
  const TemporaryFolder folder;
  const auto [config, cause] = GENERATE(table<std::string, std::string>({
      {"", "study is empty"},
      {"ridg = 1", "study: there is no option --ridg; did you mean --ridge"},
      {"noise = 1\nridge: 1", "study, line 2"},
      {"ridge = 1\nRidge = 2", "ridge twice"},
      {"[model]\nridge = 1", "no sections"},
      {"intercept = maybe", "true or false"},
      {"config = study", "another config"},
      {"{\"ridge\": ", "neither options nor a result"},
      {"trials = 3", "an option of validate"},
  }));
  WriteFile("study", config);
  CHECK_THAT(Refusal([] { Run("predict --isotropic 5 --samples 3 --config study"); }),
             Mentions(cause));
}

TEST_CASE("A JSON result repeats itself") {
  const TemporaryFolder folder;
  const std::string data = SavedAs("pilot.csv", GaussianData(120, 4, 0.1, 1));
  for (const std::string& job : std::vector<std::string>{
           "predict --isotropic 20 --samples 10 --loss square",
           "predict --isotropic 20 --samples 10 --loss huber --ridge 1",
           "validate --isotropic 20 --samples 10 --seed 4 --plot f.svg",
           "predict --isotropic 20 --samples 10 --bayes --teacher sign",
           "threshold separability --teacher logit", "spectrum --sphere 4 --kernel rbf --levels 3",
           "bounds --vc-dimension 5 --samples 100", "network --gaussian 3 --samples 9 --bayes",
           "network --gaussian 3 --samples 9 --epochs 2 --save-weights w.npz",
           "forecast --samples 200 " + data}) {
    CAPTURE(job);
    const std::string table = Shell("replicurve " + job).output;
    CHECK(Shell("replicurve " + job + " -o result.json; rm -f f.svg w.npz").status == 0);
    CHECK(Shell("replicurve --config result.json").output == table);
    CHECK_FALSE((std::filesystem::exists("f.svg") || std::filesystem::exists("w.npz")));
  }
  CHECK(Shell("replicurve --config result.json -o result.json").status == 2);
  const Study study({.options = {{"config", "result.json"}, {"output", "again.json"}}});
  const Result result = study.Run();
  std::filesystem::remove("pilot.csv");
  CHECK(study.Save(result));
  SavedAs("pilot.csv", GaussianData(120, 4, 0.1, 2));
  CHECK_THAT(Shell("replicurve --config result.json").errors, Mentions("pilot.csv has changed"));
}

}  // namespace
}  // namespace replicurve::testing
