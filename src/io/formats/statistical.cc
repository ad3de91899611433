// The files of SPSS, Stata and SAS, read with ReadStat.

#include <readstat.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <sstream>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "io/formats/c_library.h"
#include "io/formats/dates.h"
#include "io/formats/formats.h"

namespace replicurve {
namespace {

struct ReadStat : SharedLibrary {
  ReadStat() : SharedLibrary(REPLICURVE_LIBREADSTAT, "SPSS, Stata and SAS files") {}

  REPLICURVE_IMPORT(readstat_parser_init);
  REPLICURVE_IMPORT(readstat_parser_free);
  REPLICURVE_IMPORT(readstat_set_io_ctx);
  REPLICURVE_IMPORT(readstat_error_message);
  REPLICURVE_IMPORT(readstat_type_class);
  REPLICURVE_IMPORT(readstat_value_is_missing);
  REPLICURVE_IMPORT(readstat_double_value);
  REPLICURVE_IMPORT(readstat_string_value);
};

// How a program counts time: from an epoch, in a unit that the variable's display format implies.
struct Calendar {
  struct Unit {
    double seconds;
    std::string_view formats;  // How they start, in lower case, between blanks.
  };

  std::chrono::sys_days epoch;
  std::array<Unit, 2> units;  // The first that matches holds.
};

constexpr Calendar kSpssCalendar = {std::chrono::year(1582) / 10 / 14,
                                    {{{1, "date adate edate jdate sdate moyr qyr wkyr ymdhms"}}}};
constexpr Calendar kStataCalendar = {std::chrono::year(1960) / 1 / 1,
                                     {{{1e-3, "%tc %-tc"}, {kSecondsInDay, "%td %-td %d %-d"}}}};
constexpr Calendar kSasCalendar = {
    std::chrono::year(1960) / 1 / 1,
    {{{1, "datetime dateampm dtdate mdyampm nldatm e8601dt e8601dz b8601dt b8601dz is8601dt"},
      {kSecondsInDay,
       "date ddmmyy mmddyy mmyy monyy yymm yymon yyq julian weekdat worddat nldate e8601da b8601da "
       "is8601da"}}}};

struct Package {
  const char* parse;  // ReadStat's function.
  const Calendar& calendar;
};

constexpr std::string_view kTransportMark = "HEADER RECORD*******";

std::optional<Package> PackageOf(std::string_view bytes) {
  const auto has = [bytes](std::size_t at, std::string_view mark) {
    return bytes.size() > at && bytes.substr(at).starts_with(mark);
  };
  // Before Stata 13, a file starts with its version, its byte order and a 1.
  const bool old_stata = (has(1, "\1\1") || has(1, "\2\1")) && bytes[0] >= 104 && bytes[0] <= 115;
  if (old_stata || has(0, "<stata_dta>")) return Package{"readstat_parse_dta", kStataCalendar};
  if (has(0, "$FL2") || has(0, "$FL3")) return Package{"readstat_parse_sav", kSpssCalendar};
  if (has(40, "ASCII SPSS PORT FILE")) return Package{"readstat_parse_por", kSpssCalendar};
  if (has(12, "\xc2\xea\x81\x60")) return Package{"readstat_parse_sas7bdat", kSasCalendar};
  if (has(0, kTransportMark)) return Package{"readstat_parse_xport", kSasCalendar};
  return {};
}

// A transport file does not count its rows, so ReadStat notices neither that its last record of 80
// bytes is cut, nor that a second data set follows the first.
void CheckTransport(std::string_view bytes, const std::string& name) {
  const std::string member = std::string(kTransportMark) + "MEMB";
  if (bytes.size() % 80 != 0) Refuse("{} is truncated", name);
  if (bytes.find(member) != bytes.rfind(member))
    Refuse("{} holds several data sets; export the one that you need", name);
}

// Lets ReadStat read from memory, so that pipes and gzipped files work.
struct MemoryStream {
  static readstat_off_t Seek(readstat_off_t offset, readstat_io_flags_t whence, void* stream) {
    auto& self = *static_cast<MemoryStream*>(stream);
    const std::size_t origin = whence == READSTAT_SEEK_SET   ? 0
                               : whence == READSTAT_SEEK_CUR ? self.position
                                                             : self.bytes.size();
    const std::size_t target = origin + static_cast<std::size_t>(offset);
    if (target > self.bytes.size()) return -1;
    self.position = target;
    return static_cast<readstat_off_t>(target);
  }

  static ssize_t Read(void* buffer, std::size_t size, void* stream) {
    auto& self = *static_cast<MemoryStream*>(stream);
    const std::size_t count = self.bytes.copy(static_cast<char*>(buffer), size, self.position);
    self.position += count;
    return static_cast<ssize_t>(count);
  }

  std::string_view bytes;
  std::size_t position = 0;
};

using ValueLabels = std::map<double, std::string>;

struct Variable {
  readstat_variable_t about;
  std::string label_set;
  std::vector<double> numbers;       // NaN where one is missing.
  std::vector<std::string> strings;  // In their place, if the variable is one of text.

  std::optional<double> seconds_in_unit;  // Of a date.
  const ValueLabels* categories = nullptr;
};

class StatisticalReader {
 public:
  StatisticalReader(std::string_view bytes, const std::string& name)
      : package_(*PackageOf(bytes)), name_(name) {
    MemoryStream stream{bytes};
    const std::unique_ptr<readstat_parser_t, decltype(readstat_.readstat_parser_free)> parser(
        readstat_.readstat_parser_init(), readstat_.readstat_parser_free);
    parser->io->open = [](const char*, void*) { return 0; };
    parser->io->close = [](void*) { return 0; };
    parser->io->update = [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; };
    parser->io->seek = MemoryStream::Seek;
    parser->io->read = MemoryStream::Read;
    readstat_.readstat_set_io_ctx(parser.get(), &stream);
    parser->handlers.variable = [](int, readstat_variable_t* about, const char* labels,
                                   void* self) {
      return Callback(self, &StatisticalReader::AddVariable, about, labels);
    };
    parser->handlers.value = [](int, readstat_variable_t* about, readstat_value_t value,
                                void* self) {
      return Callback(self, &StatisticalReader::AddValue, about, value);
    };
    parser->handlers.value_label = [](const char* set, readstat_value_t value, const char* label,
                                      void* self) {
      return Callback(self, &StatisticalReader::AddLabel, set, value, label);
    };
    const readstat_error_t error =
        readstat_.Find<decltype(readstat_parse_sav)>(package_.parse)(parser.get(), "", this);
    guard_.Rethrow();
    if (error != READSTAT_OK)
      Refuse("{} is truncated or damaged: {}", name, readstat_.readstat_error_message(error));
  }

  Sheet ToSheet() && {
    if (cells_ == 0) Refuse("{} has no rows of data", name_);
    Sheet sheet{.name = name_, .width = variables_.size()};
    const std::size_t rows = cells_ / sheet.width;
    for (Variable& variable : variables_) {
      if (std::max(variable.numbers.size(), variable.strings.size()) != rows)
        Refuse("{} is truncated or damaged", name_);
      sheet.header.push_back(Lowercase(Trimmed(variable.about.name)));
      variable.seconds_in_unit = SecondsInUnit(variable);
      variable.categories = CategoriesOf(variable);
    }
    for (std::size_t row = 0; row < rows; ++row) {
      for (const Variable& variable : variables_) WriteCell(variable, row, sheet);
    }
    return sheet;
  }

 private:
  template <typename Method, typename... Arguments>
  static int Callback(void* reader, Method method, Arguments... arguments) {
    auto& self = *static_cast<StatisticalReader*>(reader);
    return self.guard_.Run([&] { (self.*method)(arguments...); }) ? READSTAT_HANDLER_OK
                                                                  : READSTAT_HANDLER_ABORT;
  }

  [[nodiscard]] bool IsText(readstat_type_t type) const {
    return readstat_.readstat_type_class(type) == READSTAT_TYPE_CLASS_STRING;
  }

  void AddVariable(readstat_variable_t* about, const char* label_set) {
    variables_.push_back({*about, label_set != nullptr ? label_set : ""});
  }

  // Besides empty cells, Stata's .a to .z and the codes that an SPSS file declares are missing.
  void AddValue(readstat_variable_t* about, readstat_value_t value) {
    if (static_cast<std::size_t>(about->index) >= variables_.size()) Refuse("{} is damaged", name_);
    Variable& variable = variables_[about->index];
    RequireMemory(3 * sizeof(double) * static_cast<double>(++cells_), name_);
    const bool missing = readstat_.readstat_value_is_missing(value, about) != 0;
    if (IsText(about->type)) {
      const char* text = missing ? nullptr : readstat_.readstat_string_value(value);
      variable.strings.emplace_back(text != nullptr ? text : "");
    } else {
      variable.numbers.push_back(missing ? kNan : readstat_.readstat_double_value(value));
    }
  }

  void AddLabel(const char* set, readstat_value_t value, const char* label) {
    if (IsText(value.type) || readstat_.readstat_value_is_missing(value, nullptr) != 0) return;
    const double code = readstat_.readstat_double_value(value);
    if (!std::isnan(code)) label_sets_[set][code] = label;
  }

  [[nodiscard]] std::optional<double> SecondsInUnit(const Variable& variable) const {
    const std::string format = Lowercase(variable.about.format);
    for (const auto& [seconds, formats] : package_.calendar.units) {
      std::istringstream starts{std::string(formats)};
      for (std::string start; starts >> start;) {
        if (format.starts_with(start)) return seconds;
      }
    }
    return {};
  }

  // Codes stand for categories if every one has a label, unless SPSS declares them ordered. Labels
  // on only some values, such as the ends of a scale, leave them amounts.
  const ValueLabels* CategoriesOf(Variable& variable) const {
    const auto found = label_sets_.find(variable.label_set);
    const readstat_measure_t measure = variable.about.measure;
    if (found == label_sets_.end() || IsText(variable.about.type) ||
        measure == READSTAT_MEASURE_ORDINAL || measure == READSTAT_MEASURE_SCALE)
      return nullptr;
    const ValueLabels& labels = found->second;
    const auto is_answer = [&](const auto& label) {
      const readstat_value_t code{.v = {.double_value = label.first}, .type = READSTAT_TYPE_DOUBLE};
      return readstat_.readstat_value_is_missing(code, &variable.about) == 0;
    };
    const auto is_labelled = [&](double code) { return std::isnan(code) || labels.contains(code); };
    if (!NeedWords(std::ranges::count_if(labels, is_answer))) return nullptr;
    return std::ranges::all_of(variable.numbers, is_labelled) ? &labels : nullptr;
  }

  void WriteCell(const Variable& variable, std::size_t row, Sheet& sheet) const {
    if (!variable.strings.empty()) return sheet.AddText(variable.strings[row]);
    const double number = variable.numbers[row];
    if (std::isnan(number)) return sheet.AddWord("");
    if (variable.categories != nullptr) return sheet.AddWord(variable.categories->at(number));
    if (variable.seconds_in_unit)
      return sheet.AddWord(DateText(package_.calendar.epoch, number * *variable.seconds_in_unit));
    sheet.AddNumber(number);
  }

  const ReadStat& readstat_ = Loaded<ReadStat>();
  Package package_;
  const std::string& name_;
  CallbackGuard guard_;
  std::vector<Variable> variables_;
  std::map<std::string, ValueLabels> label_sets_;
  std::size_t cells_ = 0;
};

}  // namespace

bool IsStatistical(std::string_view bytes) { return PackageOf(bytes).has_value(); }

Sheet ParseStatistical(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with(kTransportMark)) CheckTransport(bytes, name);
  // ReadStat does not notice if the value labels, which come last, are cut off.
  if (bytes.starts_with("<stata_dta>") && bytes.rfind("</stata_dta>") == std::string_view::npos)
    Refuse("{} is truncated", name);
  return StatisticalReader(bytes, name).ToSheet();
}

}  // namespace replicurve
