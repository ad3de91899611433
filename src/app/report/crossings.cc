#include "app/report/crossings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>

#include "base/distinct.h"
#include "io/results/columns.h"
#include "plots/layout.h"

namespace replicurve {
namespace {

// A student leads where it is ahead by this many standard errors of the difference.
constexpr double kLeadInErrors = 2;

// A theory has no standard error. On real data it is good to about a percent, and on a spectrum to
// its solver's digits.
constexpr double kPrecisionOnData = 0.01;
constexpr double kPrecisionOnSpectra = 1e-6;

constexpr double kErrorsInInterval = 2 * 1.645;  // The width of a forecast's 90% interval.
constexpr std::size_t kMostComparisons = 12;

struct Reading {
  double error;  // The score, turned so that lower is better.
  double standard_error;
};

// The column by which students are compared.
class Yardstick {
 public:
  Yardstick(const Table& table, const std::string& name)
      : name_(name),
        rises_(std::ranges::any_of(
            std::array{"_auc", "_r2", "_sensitivity", "_specificity", "_recall"},
            [&](std::string_view end) { return name.ends_with(end); })),
        simulated_(table.Find(name + std::string(kSimulatedSuffix))),
        values_(simulated_ != nullptr ? simulated_->numbers : table.Numbers(name)),
        errors_(table.Find(name + std::string(kErrorSuffix))),
        lows_(table.Find(name + std::string(kLowSuffix))),
        highs_(table.Find(name + std::string(kHighSuffix))),
        precision_(table.Find("method") != nullptr ? kPrecisionOnData : kPrecisionOnSpectra) {}

  [[nodiscard]] Reading At(std::size_t row) const {
    const double error = rises_ ? 1 - values_[row] : values_[row];
    double scatter = errors_ != nullptr ? errors_->numbers[row] : 0;
    if (lows_ != nullptr && highs_ != nullptr)
      scatter = (highs_->numbers[row] - lows_->numbers[row]) / kErrorsInInterval;
    const bool is_theory = simulated_ == nullptr && !(scatter > 0);
    return {error, is_theory ? precision_ * std::abs(error) / kLeadInErrors : scatter};
  }

  // As "test_mse", and "lower".
  [[nodiscard]] std::string name() const {
    return simulated_ != nullptr ? simulated_->name : name_;
  }
  [[nodiscard]] std::string_view better() const { return rises_ ? "higher" : "lower"; }

 private:
  std::string name_;
  bool rises_;
  const Column* simulated_;
  const std::vector<double>& values_;
  const Column* errors_;
  const Column* lows_;
  const Column* highs_;
  double precision_;
};

struct LearningCurve {
  // Between its sizes, a curve is straight in ln n.
  [[nodiscard]] Reading At(double samples) const {
    const auto above = readings.lower_bound(samples);
    if (above->first == samples) return above->second;
    const auto& [size, below] = *std::prev(above);
    const double share = std::log(samples / size) / std::log(above->first / size);
    return {std::lerp(below.error, above->second.error, share),
            std::lerp(below.standard_error, above->second.standard_error, share)};
  }
  [[nodiscard]] double first() const { return readings.begin()->first; }
  [[nodiscard]] double last() const { return readings.rbegin()->first; }

  std::string student;
  std::map<double, Reading> readings;  // By size.
};

// The students that share all the other parameters.
struct Contest {
  std::string setting;
  std::vector<LearningCurve> curves;
};

bool NamesStudent(const Column& column) {
  return !column.words.empty() && (column.name == "loss" || column.name == "kernel");
}

// A parameter that only some students have, such as a length scale, is part of their names.
std::vector<Contest> ContestsIn(const Table& table, const Yardstick& yardstick) {
  std::vector<std::string> students(table.rows());
  std::vector<std::string> details(table.rows());
  std::vector<std::string> settings(table.rows());
  const auto append = [](std::string& text, const char* separator, const std::string& part) {
    text += (text.empty() ? "" : separator) + part;
  };
  for (const Column& column : table.columns) {
    if (column.role != Column::Role::kParameter) continue;
    const std::vector<double> values = Settings(table, column.name);
    if (Distinct(values).size() < 2) continue;
    const bool shared = std::ranges::none_of(values, [](double x) { return std::isnan(x); });
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (std::isnan(values[row])) continue;
      const std::string value = !column.words.empty()       ? column.words[row]
                                : values[row] == kOptimised ? "best"
                                                            : fmt::format("{:g}", values[row]);
      if (NamesStudent(column)) {
        append(students[row], " with ", fmt::format("the {} {}", value, column.name));
      } else {
        append((shared ? settings : details)[row], ", ", column.name + " = " + value);
      }
    }
  }
  std::vector<Contest> contests;
  const std::vector<double>& sizes = table.Numbers("samples");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Reading reading = yardstick.At(row);
    if (!std::isfinite(reading.error + reading.standard_error + std::log(sizes[row]))) continue;
    auto contest = std::ranges::find(contests, settings[row], &Contest::setting);
    if (contest == contests.end()) contest = contests.insert(contest, {settings[row]});
    std::vector<LearningCurve>& curves = contest->curves;
    const std::string student = students[row] + (details[row].empty() ? "" : " at " + details[row]);
    auto curve = std::ranges::find(curves, student, &LearningCurve::student);
    if (curve == curves.end()) curve = curves.insert(curve, {student});
    if (std::max(contests.size(), curves.size() - 1) > kMostComparisons) return {};
    curve->readings.emplace(sizes[row], reading);
  }
  return contests;
}

// How far the first of two students is ahead at one size.
struct Advantage {
  double samples;
  double margin;
  bool clear;
};

// At the sizes of either curve, as far as both reach.
std::vector<Advantage> LeadsOf(const LearningCurve& one, const LearningCurve& other) {
  std::vector<double> sizes;
  for (const LearningCurve* curve : {&one, &other}) {
    for (const auto& [size, reading] : curve->readings) {
      if (size >= std::max(one.first(), other.first()) &&
          size <= std::min(one.last(), other.last()))
        sizes.push_back(size);
    }
  }
  SortDistinct(sizes);
  std::vector<Advantage> leads;
  for (const double size : sizes) {
    const Reading a = one.At(size);
    const Reading b = other.At(size);
    const double margin = b.error - a.error;
    leads.push_back(
        {size, margin,
         std::abs(margin) > kLeadInErrors * std::hypot(a.standard_error, b.standard_error)});
  }
  return leads;
}

// Between two clear leads of opposite sign, chance may change the sign several times. The crossing
// is then midway in ln n between the first and the last.
double CrossingWithin(std::span<const Advantage> leads) {
  std::vector<double> zeros;
  for (std::size_t i = 1; i < leads.size(); ++i) {
    const Advantage& before = leads[i - 1];
    if ((before.margin > 0) == (leads[i].margin > 0)) continue;
    zeros.push_back(std::lerp(std::log(before.samples), std::log(leads[i].samples),
                              before.margin / (before.margin - leads[i].margin)));
  }
  const double size = std::exp((zeros.front() + zeros.back()) / 2);
  const double unit = std::pow(10, std::floor(std::log10(size)) - 1);
  return std::round(size / unit) * unit;  // Two digits.
}

std::string SizesFrom(const Advantage& first, const Advantage& last) {
  return &first == &last
             ? fmt::format("at {:.0f} samples", first.samples)
             : fmt::format("from {:.0f} to {:.0f} samples", first.samples, last.samples);
}

std::optional<std::string> Compare(const LearningCurve& one, const LearningCurve& other,
                                   const Yardstick& yardstick) {
  const std::vector<Advantage> leads = LeadsOf(one, other);
  if (leads.size() < 2) return {};
  std::vector<const Advantage*> clear;
  std::vector<double> crossings;
  for (const Advantage& lead : leads) {
    if (!lead.clear) continue;
    if (!clear.empty() && (clear.back()->margin > 0) != (lead.margin > 0))
      crossings.push_back(CrossingWithin({clear.back(), &lead + 1}));
    clear.push_back(&lead);
  }
  if (clear.empty()) {
    return fmt::format("{} and {} cannot be told apart by their {}, {}", one.student, other.student,
                       yardstick.name(), SizesFrom(leads.front(), leads.back()));
  }
  const bool one_starts = clear.front()->margin > 0;
  const std::string& early = (one_starts ? one : other).student;
  const std::string& late = (one_starts ? other : one).student;
  const std::string has =
      fmt::format("{} has a {} {}", early, yardstick.better(), yardstick.name());
  if (crossings.size() == 1)
    return fmt::format("the curves cross at about {:.9g} samples: {} below that size, and {} above",
                       crossings.front(), has, late);
  if (!crossings.empty())
    return fmt::format(
        "the curves cross at about {:.9g} samples: {} at first, and then takes turns with {}",
        fmt::join(crossings, " and "), has, late);
  if (clear.size() == leads.size())
    return fmt::format("{} than {} throughout, {}", has, late,
                       SizesFrom(leads.front(), leads.back()));
  return fmt::format(
      "{} than {} wherever the two can be told apart, which is {}at {} of {} sizes, {}", has, late,
      2 * clear.size() < leads.size() ? "only " : "", clear.size(), leads.size(),
      SizesFrom(*clear.front(), *clear.back()));
}

// The values of different losses cannot be compared.
bool CanCompare(const Table& table, std::string_view name) {
  const Column* column = table.Find(name);
  return column != nullptr && column->words.empty() && name.starts_with("test_") &&
         (name != "test_loss" || table.Find("loss") == nullptr);
}

}  // namespace

std::vector<std::string> NotesOnCrossings(const Table& table, std::string_view wanted) {
  if (std::ranges::none_of(table.columns, NamesStudent) || table.view.y.empty()) return {};
  const std::string name(CanCompare(table, wanted) ? wanted : table.view.y.front());
  if (!CanCompare(table, name)) return {};
  const Yardstick yardstick(table, name);
  std::vector<Contest> contests = ContestsIn(table, yardstick);
  std::vector<std::string> notes;
  for (auto& [setting, curves] : contests) {
    // Of over three students, each is set beside the one that ends best.
    constexpr std::size_t kMostInPairs = 3;
    std::ranges::stable_sort(
        curves, {}, [](const LearningCurve& curve) { return curve.At(curve.last()).error; });
    for (std::size_t i = 0; i < (curves.size() > kMostInPairs ? 1 : curves.size()); ++i) {
      for (std::size_t j = i + 1; j < curves.size(); ++j) {
        if (const auto note = Compare(curves[i], curves[j], yardstick))
          notes.push_back(setting.empty() ? *note : fmt::format("{} ({})", *note, setting));
      }
    }
  }
  if (notes.size() > kMostComparisons) notes.clear();
  return notes;
}

}  // namespace replicurve
