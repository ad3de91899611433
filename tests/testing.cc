#include "tests/testing.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "app/parameters/option_table.h"
#include "replicurve/error.h"

namespace replicurve::testing {

namespace fs = std::filesystem;

std::string Refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

Result Run(const std::string& command_line, const Monitor& monitor) {
  std::istringstream words(command_line);
  Request request;
  words >> request.command;
  for (std::string word; words >> word;) {
    if (word.starts_with("--")) {
      std::string& value = request.options[word.substr(2)];
      if (FindOption(word.substr(2)).kind != Parameter::Kind::kFlag) words >> value;
    } else {
      request.operands.push_back(word);
    }
  }
  const Study study(request);
  Result result = study.Run(monitor);
  study.Save(result);
  study.Draw(result);
  return result;
}

double First(const std::string& column, const std::string& command_line) {
  return Run(command_line).table.Numbers(column).front();
}

TemporaryFolder::TemporaryFolder()
    : previous_(fs::current_path()),
      path_(fs::temp_directory_path() / ("replicurve-test-" + std::to_string(getpid()))) {
  fs::create_directory(path_);
  fs::current_path(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
  fs::remove_all(path_, ignored);
}

std::string WriteFile(const std::string& name, const std::string& bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string Fixture(const std::string& name) { return REPLICURVE_SOURCE_DIR "/tests/data/" + name; }

Outcome Shell(const std::string& command) {
  const std::string folder = fs::path(REPLICURVE_PROGRAM).parent_path();
  const std::string line = "PATH='" + folder + "':$PATH; (" + command + "\n) >.output 2>.errors";
  const int status = std::system(line.c_str());  // NOLINT(concurrency-mt-unsafe)
  return {WEXITSTATUS(status), ReadFile(".output"), ReadFile(".errors")};
}

// Open MPI keeps memory until it exits, and looks for network cards unless told what to use.
Outcome Launch(const std::string& command) {
  return Shell(
      "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
      "ASAN_OPTIONS=detect_leaks=0 "
      "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
      "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader; " +
      command);
}

}  // namespace replicurve::testing
