#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/parameters/sweep.h"

// The one declaration of every command and option. Checking, help and JSON all follow it.
namespace replicurve {

enum Command : unsigned {
  kPredict = 1U << 0U,
  kValidate = 1U << 1U,
  kSpectrum = 1U << 2U,
  kThreshold = 1U << 3U,
  kPlot = 1U << 4U,
  kForecast = 1U << 5U,
  kNetwork = 1U << 6U,
  kBounds = 1U << 7U,
};

struct CommandSpec {
  Command command;
  std::string_view name;
  std::string_view operands;
  std::string_view help;
  std::string_view example;
};

enum class OptionKind {
  kFlag,
  kText,
  kInput,   // A file that is read, or an array in its place.
  kPath,    // Any other file.
  kChoice,  // One of the words in OptionSpec::value, between bars.
  kNumber,
  kSweep,
};

struct OptionSpec {
  std::string_view name;
  std::string_view value;  // Its placeholder in the help.
  OptionKind kind;
  unsigned commands;
  std::string_view section;
  std::string_view help;
  std::string_view fallback = {};  // The default.
  std::string_view needs = {};     // An option without which this one would be ignored.
  Bounds domain = {};
  std::string_view data_fallback = {};  // The default with --data or --gram, if that is another.

  [[nodiscard]] std::string_view Default(bool reads_data) const {
    return reads_data && !data_fallback.empty() ? data_fallback : fallback;
  }
  [[nodiscard]] std::string_view placeholder() const { return value.size() > 16 ? "NAME" : value; }
  [[nodiscard]] std::string Help() const;  // With the choices and the default.

  // Whether the table is the same whatever it says.
  [[nodiscard]] bool is_incidental() const;

  // Whether it applies to real data, to synthetic sources, or to both.
  [[nodiscard]] bool needs_data() const;
  [[nodiscard]] bool fits_data() const;

  [[nodiscard]] bool is_for_training() const;      // Of `network`, without --bayes.
  [[nodiscard]] bool is_for_error_bounds() const;  // Of `bounds`, without --covariance.
};

inline constexpr std::string_view kSweepHelp =
    "A parameter can sweep: a list 1,2,5, a range FIRST:LAST:COUNT, or log:FIRST:LAST:COUNT.\n"
    "Several sweeps give their grid.\n";

[[nodiscard]] std::span<const CommandSpec> CommandTable();
[[nodiscard]] std::span<const OptionSpec> OptionTable();
[[nodiscard]] std::vector<OptionSpec> OptionsOf(const CommandSpec& command);

// Each throws InputError, suggesting the nearest name, if there is none. Commands may differ in an
// option's range and default, but not in whether it takes a value.
[[nodiscard]] const CommandSpec& FindCommand(std::string_view name);
[[nodiscard]] const OptionSpec& FindOption(std::string_view name, unsigned command = 0);

}  // namespace replicurve
