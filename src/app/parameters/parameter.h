#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/parameters/sweep.h"
#include "replicurve/problem.h"

// The record of a parameter. Its option, help, checks, column, axis label and place in the problem
// all follow from it. The records are in records/, by subject.
namespace replicurve {

struct Parameter;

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

// The commands that take a parameter are a union of these.
inline constexpr unsigned kCurveCommands = kPredict | kValidate;
inline constexpr unsigned kSources = kCurveCommands | kSpectrum;
inline constexpr unsigned kLabelled = kCurveCommands | kThreshold;
inline constexpr unsigned kReal = kSources | kForecast;
inline constexpr unsigned kReaders = kReal | kNetwork;
inline constexpr unsigned kTables = kReaders | kThreshold | kBounds;
inline constexpr unsigned kEveryCommand = kTables | kPlot;

struct Word {
  std::string_view name;
  std::string_view help;
};

// Words between bars, or a function that lists them with their help.
class WordList {
 public:
  using Lister = std::vector<Word> (*)();

  constexpr WordList(const char* text = "") : text_(text) {}
  constexpr WordList(Lister lister) : lister_(lister) {}

  [[nodiscard]] std::string Text() const;
  [[nodiscard]] std::vector<std::string> List(bool with_help = false) const;
  [[nodiscard]] bool Contains(std::string_view word) const;

 private:
  const char* text_ = "";
  Lister lister_ = nullptr;
};

// Says that a parameter is used only with some words of a choice, as --degree with --kernel poly.
struct Condition {
  const Parameter* choice = nullptr;
  WordList words;
  bool or_without = false;  // It is also used where that choice is not made.
};

struct ParameterDetails {
  std::string_view label;  // On an axis or in a legend, if that is not its name.
  Bounds range;
  std::string_view fallback;         // The default.
  std::string_view data_fallback;    // The default with --data or --gram, if that is another.
  const Parameter* needs = nullptr;  // Without that one, this one would be ignored.
  bool mutual = false;               // That one needs this one too.
  Condition only_for;
  bool on_data = false;  // It applies to real data, although forecast and network do not take it.

  // Its place in the problem, if any, is one of these. A hyperparameter can be searched for.
  void (*place)(Problem&, double) = nullptr;
  std::optional<Hyperparameter> hyperparameter;
};

struct Parameter : ParameterDetails {
  // The last is that of a parameter of --set, which is not an option.
  enum class Kind {
    kFlag,
    kText,
    kFormula,
    kInput,
    kPath,
    kChoice,
    kSweptChoice,
    kNumber,
    kSwept,
    kNamed
  };

  // The same parameter, as other commands describe it.
  [[nodiscard]] constexpr Parameter In(unsigned other_commands, WordList other_value,
                                       std::string_view other_help,
                                       ParameterDetails details = {}) const {
    details.label = label;
    details.place = place;
    details.hyperparameter = hyperparameter;
    return {details, kind, name, other_value, other_commands, other_help};
  }

  bool operator==(const Parameter& other) const {
    return name == other.name && (kind == Kind::kNamed) == (other.kind == Kind::kNamed);
  }

  [[nodiscard]] bool is_choice() const {
    return kind == Kind::kChoice || kind == Kind::kSweptChoice;
  }
  [[nodiscard]] bool is_numeric() const { return kind == Kind::kNumber || kind == Kind::kSwept; }
  [[nodiscard]] bool has_place() const { return place != nullptr || hyperparameter.has_value(); }
  void Place(Problem& problem, double number) const {
    hyperparameter ? problem.Set(*hyperparameter, number) : place(problem, number);
  }

  [[nodiscard]] std::string_view Default(bool reads_data) const {
    return reads_data && !data_fallback.empty() ? data_fallback : fallback;
  }
  [[nodiscard]] std::string Identifier() const;  // Its column and its keyword, with _ for -.
  [[nodiscard]] std::string Placeholder() const;
  [[nodiscard]] std::string Help() const;  // With the choices and the default.

  Kind kind;
  std::string_view name;
  WordList value;  // The choices, or what stands for the value in the help.
  unsigned commands;
  std::string_view help;
  std::string_view section;  // Of the help. The option table fills it in.
};

// A record has the type of its kind, so that a flag cannot be read as a number.
template <Parameter::Kind Of>
struct ParameterOf : Parameter {
  constexpr ParameterOf(std::string_view its_name, WordList its_value, unsigned its_commands,
                        std::string_view its_help, ParameterDetails details = {})
      : Parameter{details, Of, its_name, its_value, its_commands, its_help} {}
};

using Flag = ParameterOf<Parameter::Kind::kFlag>;
using FreeText = ParameterOf<Parameter::Kind::kText>;
using FormulaText = ParameterOf<Parameter::Kind::kFormula>;
using InputFile = ParameterOf<Parameter::Kind::kInput>;  // Or an array in its place.
using OtherFile = ParameterOf<Parameter::Kind::kPath>;
using Choice = ParameterOf<Parameter::Kind::kChoice>;            // One word.
using SweptChoice = ParameterOf<Parameter::Kind::kSweptChoice>;  // A list of words.
using OneNumber = ParameterOf<Parameter::Kind::kNumber>;
using Swept = ParameterOf<Parameter::Kind::kSwept>;  // A list of numbers and ranges.

using Parameters = std::initializer_list<std::reference_wrapper<const Parameter>>;

// Ranges that many parameters share.
inline constexpr Bounds kPositive = {.least = 1e-100};
inline constexpr Bounds kShare = {.most = 1};
constexpr Bounds CountUpTo(double most) { return {.least = 1, .most = most, .whole = true}; }

}  // namespace replicurve
