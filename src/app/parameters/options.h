#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/parameters/config.h"
#include "app/parameters/option_table.h"
#include "replicurve/study.h"

namespace replicurve {

// A request that has been checked against the option table, with its defaults filled in.
class Options {
 public:
  explicit Options(Configured configured);  // Throws InputError.

  [[nodiscard]] const CommandSpec& command() const { return *command_; }
  [[nodiscard]] const std::map<std::string, std::string>& values() const { return values_; }
  [[nodiscard]] const std::vector<std::string>& operands() const { return request_.operands; }
  [[nodiscard]] const std::vector<FigureSource>& tables() const { return request_.tables; }
  [[nodiscard]] std::vector<std::filesystem::path> InputFiles() const;
  [[nodiscard]] int threads() const;
  [[nodiscard]] bool reads_data() const;

  [[nodiscard]] bool Has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] bool Given(const std::string& name) const {
    return request_.options.contains(name);
  }  // Not by default.
  [[nodiscard]] const std::string& Text(const std::string& name) const { return values_.at(name); }
  [[nodiscard]] std::string TextOr(const std::string& name, const std::string& fallback) const;
  [[nodiscard]] double Number(const std::string& name) const;
  [[nodiscard]] Sweep SweepOf(const std::string& name) const;

  // An input without a name if the option is absent. Only --weights has several.
  [[nodiscard]] Input InputOf(const std::string& name) const { return Named(TextOr(name, "")); }
  [[nodiscard]] std::vector<Input> InputsOf(const std::string& name) const;

  // Of each input that can be read again, by option. Those for a JSON result or a checkpoint are
  // taken at the start, since a file may change during the work.
  [[nodiscard]] std::map<std::string, std::string> Checksums() const;

  // The inputs that differ from those of the result that --config repeats.
  [[nodiscard]] std::vector<std::string> ChangedInputs() const;

  // Which of these alternatives was given. Throws InputError unless exactly one was.
  [[nodiscard]] std::string OneOf(std::initializer_list<const char*> names) const;

  // Throws InputError if `name` was given together with any of the others.
  void RefuseWith(const std::string& name, std::initializer_list<const char*> others) const;

 private:
  [[nodiscard]] const OptionSpec& SpecOf(const std::string& name) const {
    return FindOption(name, command_->command);
  }
  [[nodiscard]] Input Named(const std::string& file) const;
  void CheckOption(const OptionSpec& spec) const;
  void CheckSource(const OptionSpec& spec) const;

  Request request_;
  std::map<std::string, std::string> earlier_checksums_;
  std::optional<std::map<std::string, std::string>> checksums_;
  const CommandSpec* command_;
  std::map<std::string, std::string> values_;
};

}  // namespace replicurve
