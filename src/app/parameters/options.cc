#include "app/parameters/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "io/checksum.h"
#include "io/numeric_file.h"
#include "io/results/output_file.h"

namespace replicurve {

Options::Options(Configured configured)
    : request_(std::move(configured.request)),
      earlier_checksums_(std::move(configured.checksums)),
      command_(&FindCommand(request_.command)),
      values_(request_.options) {
  if (command_->command == kPlot) {
    if (operands().empty() && tables().empty())
      Refuse("plot needs a table: a file that another command saved");
    values_.emplace("plot", "terminal");
  } else if (command_->command != kThreshold && !operands().empty()) {
    Refuse("'{}' belongs to no option; write a list without spaces, as 1,2,5", operands().front());
  }
  for (const auto& [name, text] : request_.options) CheckOption(SpecOf(name));
  for (const OptionSpec& spec : OptionTable()) {
    const bool applies =
        reads_data() ? spec.fits_data()
                     : spec.name != "seed" || (command_->command & (kValidate | kNetwork)) != 0;
    if ((spec.commands & command_->command) != 0 && applies &&
        (spec.needs.empty() || Has(std::string(spec.needs))) && !spec.fallback.empty()) {
      values_.emplace(spec.name, spec.Default(reads_data()));
    }
  }
  if (TextOr("loss", "") == "huber") values_.emplace("huber-delta", "1");
  for (const char* unused : {"loss", "ridge"}) {
    if (Has("bayes") && !Given(unused) && command_->command != kNetwork) values_.erase(unused);
  }
  if (Has("checkpoint") || !earlier_checksums_.empty() ||
      ExtensionOf(TextOr("output", "")) == ".json")
    checksums_ = Checksums();
}

void Options::CheckOption(const OptionSpec& spec) const {
  const std::string name(spec.name);
  if ((spec.commands & command_->command) == 0) {
    std::vector<std::string_view> owners;
    for (const CommandSpec& other : CommandTable()) {
      if ((FindOption(name, other.command).commands & other.command) != 0)
        owners.push_back(other.name);
    }
    std::string listed = fmt::to_string(fmt::join(owners, ", "));
    if (owners.size() > 1) listed.replace(listed.rfind(','), 1, " and");
    Refuse("--{} is an option of {}, not of {}", name, listed, command_->name);
  }
  CheckSource(spec);
  if (!spec.needs.empty() && !Has(std::string(spec.needs))) {
    Refuse("--{} needs --{}", name, spec.needs);
  }
  if (spec.kind != OptionKind::kFlag && Text(name).empty() && name != "title") {
    Refuse("--{} needs a value: {}", name, spec.value);
  }
  if (spec.kind == OptionKind::kChoice) {
    const std::vector<std::string> choices = Split(spec.value, '|');
    if (std::ranges::find(choices, Text(name)) == choices.end()) {
      Refuse("--{} takes one of {}; not '{}'", name, fmt::join(choices, ", "), Text(name));
    }
  } else if (spec.kind == OptionKind::kNumber || spec.kind == OptionKind::kSweep) {
    if (SweepOf(name).size() > 1 && spec.kind == OptionKind::kNumber) {
      Refuse("--{} takes one value, not '{}'", name, Text(name));
    }
  }
}

void Options::CheckSource(const OptionSpec& spec) const {
  const Command command = command_->command;
  if (spec.name == "seed" && (command & (kValidate | kForecast | kNetwork)) == 0 &&
      !(command == kPredict ? reads_data() : Has("pool"))) {
    Refuse("--seed needs {}: nothing else in {} is random",
           command == kPredict ? "real data" : "--pool", command_->name);
  }
  if (!reads_data()) {
    if (spec.needs_data())
      Refuse("--{} needs --data{}", spec.name, command == kNetwork ? "" : " or --gram");
  } else if (spec.name.starts_with("target-") && spec.fits_data() && command != kForecast) {
    Refuse("on real data, --{} is an option of forecast", spec.name);
  } else if (!spec.fits_data()) {
    Refuse("--{} does not combine with real data", spec.name);
  }
}

bool Options::reads_data() const {
  return command_->command == kForecast || Has("data") || Has("gram");
}

std::vector<std::filesystem::path> Options::InputFiles() const {
  std::vector<std::filesystem::path> files;
  if (command_->command == kPlot) files.assign(operands().begin(), operands().end());
  if (Has("config")) files.emplace_back(Text("config"));
  for (const auto& [name, text] : values_) {
    if (SpecOf(name).kind != OptionKind::kInput) continue;
    for (const Input& input : InputsOf(name)) {
      if (!input.memory) files.push_back(FileOf(input.name));
    }
  }
  return files;
}

Input Options::Named(const std::string& file) const {
  const auto array = request_.arrays.find(file);
  return array == request_.arrays.end() ? Input(file) : Input(file, array->second);
}

std::vector<Input> Options::InputsOf(const std::string& name) const {
  if (name != "weights") return {InputOf(name)};
  std::vector<Input> inputs;
  for (const std::string& file : Split(Text(name), ',')) inputs.push_back(Named(file));
  return inputs;
}

std::map<std::string, std::string> Options::Checksums() const {
  if (checksums_) return *checksums_;
  std::map<std::string, std::string> checksums;
  for (const auto& [name, text] : values_) {
    if (SpecOf(name).kind != OptionKind::kInput) continue;
    for (const Input& input : InputsOf(name)) {
      if (const std::optional<std::string> checksum = ChecksumOf(input))
        checksums[name] += (checksums[name].empty() ? "" : ",") + *checksum;
    }
  }
  return checksums;
}

std::vector<std::string> Options::ChangedInputs() const {
  std::vector<std::string> changed;
  if (earlier_checksums_.empty()) return changed;
  for (const auto& [name, checksum] : Checksums()) {
    const auto earlier = earlier_checksums_.find(name);
    if (earlier != earlier_checksums_.end() && earlier->second != checksum)
      changed.push_back(Text(name));
  }
  return changed;
}

int Options::threads() const {
  return ThreadsFor(Has("threads") ? static_cast<int>(Number("threads")) : 0);
}

std::string Options::TextOr(const std::string& name, const std::string& fallback) const {
  return Has(name) ? Text(name) : fallback;
}

double Options::Number(const std::string& name) const { return SweepOf(name).Values().front(); }

Sweep Options::SweepOf(const std::string& name) const {
  return {Text(name), name, SpecOf(name).domain};
}

void Options::RefuseWith(const std::string& name, std::initializer_list<const char*> others) const {
  for (const char* other : others) {
    if (Given(name) && Given(other)) Refuse("--{} does not combine with --{}", name, other);
  }
}

std::string Options::OneOf(std::initializer_list<const char*> names) const {
  std::vector<std::string> given;
  for (const char* name : names) {
    if (Has(name)) given.emplace_back(name);
  }
  if (given.empty())
    Refuse("{} needs one of --{}", command_->name, fmt::join(std::span(names), ", --"));
  if (given.size() > 1) Refuse("--{} contradict: give one", fmt::join(given, " and --"));
  return given.front();
}

}  // namespace replicurve
