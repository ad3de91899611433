#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/parameters/config.h"
#include "app/parameters/formula_options.h"
#include "app/parameters/grid.h"
#include "app/parameters/option_table.h"
#include "replicurve/study.h"

namespace replicurve {

struct LoadedData;

// A request that has been checked against the parameters' records, with its defaults filled in.
class Options {
 public:
  explicit Options(Configured configured);  // Throws InputError.

  [[nodiscard]] const CommandSpec& command() const { return *command_; }
  [[nodiscard]] const std::map<std::string, std::string>& values() const { return values_; }
  [[nodiscard]] const std::vector<std::string>& operands() const { return request_.operands; }
  [[nodiscard]] const std::vector<FigureSource>& tables() const { return request_.tables; }
  [[nodiscard]] const std::deque<NamedParameter>& named_parameters() const { return *named_; }
  [[nodiscard]] int threads() const;
  [[nodiscard]] bool reads_data() const;

  // A parameter is given by the request, but it may also have its value by default.
  [[nodiscard]] bool Given(const Parameter& parameter) const;
  [[nodiscard]] bool Has(const Parameter& parameter) const;  // Given, or by default.
  [[nodiscard]] bool HasAny(Parameters parameters) const;

  [[nodiscard]] const std::string& Text(const Parameter& parameter) const;
  [[nodiscard]] std::string TextOr(const Parameter& parameter, const std::string& fallback) const;
  [[nodiscard]] std::vector<std::string> ListOf(const Parameter& parameter) const;  // May be empty.
  [[nodiscard]] double Number(const OneNumber& parameter) const;
  [[nodiscard]] double NumberOr(const OneNumber& parameter, double fallback) const;
  [[nodiscard]] Sweep SweepOf(const Parameter& parameter) const;

  // The sweeps in `outer`, followed by one for each of these parameters that has a value.
  [[nodiscard]] Sweeps SweepsOf(Parameters parameters, Sweeps outer = {}) const;

  // An input without a name if the option is absent. Only --weights has several.
  [[nodiscard]] Input InputOf(const Parameter& file) const { return Named(TextOr(file, "")); }
  [[nodiscard]] std::vector<Input> InputsOf(const Parameter& file) const;
  [[nodiscard]] std::vector<std::filesystem::path> InputFiles() const;

  // Of each input that can be read again, by option. Those for a JSON result or a checkpoint are
  // taken at the start, since a file may change during the work.
  [[nodiscard]] std::map<std::string, std::string> Checksums() const;

  // The inputs that differ from those of the result that --config repeats.
  [[nodiscard]] std::vector<std::string> ChangedInputs() const;

  // Which of these alternatives was given. Throws InputError unless exactly one was.
  [[nodiscard]] const Parameter& OneOf(Parameters alternatives) const;

  // Throws InputError if the parameter was given together with any of the others.
  void RefuseWith(const Parameter& parameter, Parameters others) const;

  // Throws InputError, saying that it needs `what`, if one of these was given and that is not met.
  void RefuseUnless(bool met, Parameters parameters, std::string_view what) const;

  // The same request with this one word for a choice, less the options that the word does not use.
  [[nodiscard]] Options With(const Parameter& choice, const std::string& word) const;

  // Whether this is such a request, whose table is to be joined with others.
  [[nodiscard]] bool is_for_one_word() const { return is_for_one_word_; }

  // The real data, if they have been read once for all the words of a sweep; or null.
  [[nodiscard]] const LoadedData* shared_data() const { return shared_data_.get(); }
  void ShareData(std::shared_ptr<const LoadedData> data) { shared_data_ = std::move(data); }

 private:
  [[nodiscard]] const Parameter& RecordOf(std::string_view name) const {
    return FindOption(name, command_->command);
  }
  [[nodiscard]] bool Takes(const Parameter& parameter) const {
    return (parameter.commands & command_->command) != 0;
  }
  [[nodiscard]] bool Meets(const Condition& condition) const;
  [[nodiscard]] Input Named(const std::string& file) const;
  void CheckCommand(const Parameter& parameter) const;
  void CheckSource(const Parameter& parameter) const;
  void CheckValue(const Parameter& parameter) const;
  void CheckCompanions(const Parameter& parameter) const;
  void AddDefault(const Parameter& parameter);

  Request request_;
  std::map<std::string, std::string> earlier_checksums_;
  std::optional<std::map<std::string, std::string>> checksums_;
  const CommandSpec* command_;
  std::map<std::string, std::string> values_;
  std::shared_ptr<const std::deque<NamedParameter>> named_;
  bool is_for_one_word_ = false;
  std::shared_ptr<const LoadedData> shared_data_;
};

}  // namespace replicurve
