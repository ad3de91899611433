#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/numbers.h"
#include "io/results/columns.h"
#include "plots/chart.h"

namespace replicurve {
namespace {

using Scale = FigureOptions::Scale;
using Rows = std::vector<std::size_t>;
using Family = std::vector<double>;  // A value for each of Layout::families.

// The setting of a parameter that a curve's word does not use, as Huber's delta for the square
// loss.
constexpr double kUnused = -kInfinity;

constexpr std::size_t kDistinctDashes = 5;

// The rows of each curve, in order along it.
std::map<Family, Rows> Curves(const Table& table, const Layout& layout) {
  Rows order(table.rows());
  std::iota(order.begin(), order.end(), 0);
  if (!layout.along.empty()) {
    const std::vector<double> along = Settings(table, layout.along);
    std::erase_if(order,
                  [&](auto row) { return std::isnan(along[row]) || along[row] == kOptimised; });
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return along[row]; });
  }
  std::vector<std::vector<double>> settings;
  settings.reserve(layout.families.size());
  for (const std::string& name : layout.families) settings.push_back(Settings(table, name));
  const bool has_words = std::ranges::any_of(
      layout.families, [&](const std::string& name) { return !table.Find(name)->words.empty(); });
  std::map<Family, Rows> curves;
  for (const std::size_t row : order) {
    Family family;
    for (const std::vector<double>& setting : settings)
      family.push_back(has_words && std::isnan(setting[row]) ? kUnused : setting[row]);
    if (std::ranges::none_of(family, [](double value) { return std::isnan(value); })) {
      curves[family].push_back(row);
    }
  }
  return curves;
}

std::string SettingLabel(const Column& column, const std::string& name, double setting) {
  if (!column.words.empty())
    return fmt::format("{} = {}", name, WordsOf(column)[static_cast<std::size_t>(setting)]);
  if (column.name == "twin") return setting == 1 ? name : "real inputs";
  if (setting == kOptimised) return "best " + name;
  return fmt::format("{} = {:.{}g}", name, setting, IsWhole(setting) ? 6 : 3);
}

std::vector<std::string> FamilyLabels(const Table& table, const Layout& layout,
                                      const Family& family) {
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < family.size(); ++i) {
    const std::string& name = layout.families[i];
    if (family[i] != kUnused)
      labels.push_back(SettingLabel(*table.Find(name), layout.labels.at(name), family[i]));
  }
  return labels;
}

// Where no theory gives a result, the line joins its simulated means.
std::string LineColumn(const Table& table, const Rows& rows, const std::string& y) {
  const std::string simulated = y + std::string(kSimulatedSuffix);
  const std::vector<double>& theory = table.Numbers(y);
  const bool unknown = std::ranges::all_of(rows, [&](auto row) { return std::isnan(theory[row]); });
  return unknown && table.Find(simulated) != nullptr ? simulated : y;
}

void AddLine(const Table& table, const Rows& rows, const std::string& x, const std::string& y,
             Series& series) {
  const std::vector<double>& xs = table.Numbers(x);
  const std::vector<double>& ys = table.Numbers(LineColumn(table, rows, y));
  const auto answers = [&](std::size_t i) { return i < rows.size() && !std::isinf(ys[rows[i]]); };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    series.line.push_back({xs[rows[i]], ys[rows[i]]});
    // A stretch of infinite values is marked only where it meets the curve.
    if (!answers(i) && (answers(i - 1) || answers(i + 1) || rows.size() == 1))
      series.divergences.push_back(xs[rows[i]]);
  }
}

// A level is a step as wide as its multiplicity, at the value that each of its modes has.
void AddSteps(const Table& table, const std::string& y, Series& series) {
  const std::vector<double>& values = table.Numbers(y);
  const bool counted = table.Find("multiplicity") != nullptr;
  double modes = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double multiplicity = counted ? table.Numbers("multiplicity")[row] : 1;
    const double each = values[row] / (y == "power" ? multiplicity : 1);
    const double shown = each > 0 || y == "cumulative_power" ? each : kNan;
    series.line.push_back({modes + 1, shown});
    modes += multiplicity;
    if (multiplicity > 1) series.line.push_back({modes, shown});
  }
}

// Where the theory diverges the simulated mean estimates nothing, and is left out.
void AddPoints(const Table& table, const Rows& rows, const std::string& x, const std::string& y,
               Series& series) {
  const std::string simulated = y + std::string(kSimulatedSuffix);
  if (table.Find(y + std::string(kErrorSuffix)) == nullptr) return;
  const std::string& shown = table.Find(simulated) != nullptr ? simulated : y;
  series.measured = shown == LineColumn(table, rows, y);
  const std::vector<double>& means = table.Numbers(shown);
  const std::vector<double>& errors = table.Numbers(y + std::string(kErrorSuffix));
  for (const std::size_t row : rows) {
    if (std::isinf(table.Numbers(y)[row])) continue;
    series.points.push_back(
        {table.Numbers(x)[row], means[row], std::isnan(errors[row]) ? 0 : errors[row]});
  }
}

void AddBand(const Table& table, const Rows& rows, const std::string& x, const std::string& y,
             Series& series) {
  if (table.Find(y + std::string(kLowSuffix)) == nullptr) return;
  const std::vector<double>& lows = table.Numbers(y + std::string(kLowSuffix));
  const std::vector<double>& highs = table.Numbers(y + std::string(kHighSuffix));
  for (const std::size_t row : rows) {
    if (std::isfinite(lows[row] + highs[row]))
      series.band.push_back({table.Numbers(x)[row], lows[row], highs[row]});
  }
}

// The two parts share the last point within the pilot.
void SplitAtPilot(double pilot, Series& series) {
  const auto beyond =
      std::ranges::find_if(series.line, [pilot](const auto& point) { return point[0] > pilot; });
  if (beyond == series.line.end() || series.marked) return;
  series.extrapolation.assign(beyond == series.line.begin() ? beyond : beyond - 1,
                              series.line.end());
  series.line.erase(beyond == series.line.begin() ? beyond + 1 : beyond, series.line.end());
}

// How many curves share each value of the first parameter, if dashes can tell that many apart.
std::size_t DashesFor(const std::map<Family, Rows>& curves) {
  for (const auto& [family, rows] : curves) {
    if (std::ranges::count(family, kUnused) > 0) return 1;  // The curves are not a full grid.
  }
  const double first = curves.begin()->first.front();
  const auto count = static_cast<std::size_t>(
      std::ranges::count(curves, first, [](const auto& curve) { return curve.first.front(); }));
  return count <= kDistinctDashes ? count : 1;
}

class CurveCollector {
 public:
  CurveCollector(const FigureOptions& options, bool several_tables)
      : options_(options), several_tables_(several_tables) {}

  void Add(const FigureSource& source) {
    layout_ = LayoutOf(source.table, options_);
    const std::map<Family, Rows> smooth =
        source.smooth.rows() > 0 ? Curves(source.smooth, layout_) : std::map<Family, Rows>();
    const std::map<Family, Rows> curves = Curves(source.table, layout_);
    const bool long_family = !several_tables_ && curves.size() > kDistinctColours;
    const std::size_t dashes = long_family && layout_.y.size() == 1 ? DashesFor(curves) : 1;
    chart_.hidden += source.table.rows();
    for (const auto& [family, rows] : curves) {
      chart_.hidden -= rows.size();
      for (std::size_t i = 0; i < layout_.y.size(); ++i) {
        Series& series =
            dashes > 1 ? StartDashed(source.table, family, dashes)
                       : Start(source, family, i, long_family && family == Family{kOptimised});
        const std::string& y = layout_.y[i];
        if (layout_.x.empty()) {
          AddSteps(source.table, y, series);
        } else {
          AddLine(source.table, rows, layout_.x, y, series);
          AddPoints(source.table, rows, layout_.x, y, series);
          AddBand(source.table, rows, layout_.x, y, series);
        }
        series.on_right = y == "cumulative_power" && i > 0;
        if (series.on_right) {
          chart_.right = Axis{layout_.labels.at(y), false, 0,
                              1.05 * std::max(std::ranges::max(source.table.Numbers(y)), 1e-300)};
          continue;
        }
        MarkLimit(source.table, series);
        NoteExtent(series);
        if (const auto finer = smooth.find(family); finer != smooth.end()) {
          series.line.clear();
          series.divergences.clear();
          AddLine(source.smooth, finer->second, layout_.x, y, series);
        }
        series.marked = series.line.size() == 1 && series.points.empty();
        if (source.table.Find(y)->role == Column::Role::kBound && chart_.rules.empty())
          chart_.rules.push_back({"vacuous", false, 1});
        MarkForecast(source.table, y, series);
      }
    }
  }

  CurveChart Finish() && {
    const bool spectrum = layout_.x.empty();
    const auto or_log = [spectrum](Scale scale) {
      return spectrum && scale == Scale::kAutomatic ? Scale::kLog : scale;
    };
    const bool forecast =
        std::ranges::any_of(chart_.rules, &Rule::vertical) && options_.x_scale == Scale::kAutomatic;
    chart_.x = ParameterAxis(spectrum ? "mode" : layout_.labels.at(layout_.x), xs_,
                             forecast ? Scale::kLog : or_log(options_.x_scale));
    NotePeaks();
    chart_.y = ResultAxis(chart_.right ? layout_.labels.at(layout_.y.front()) : layout_.y_label,
                          ys_, or_log(options_.y_scale), chart_.x.log ? 4 : 100);
    for (const auto& [x, y] : asked_)
      chart_.hidden += chart_.x.CanShow(x) && (chart_.y.CanShow(y) || std::isinf(y)) ? 0 : 1;
    AddMargin(chart_.x, 0.02);
    AddMargin(chart_.y, 0.06);
    for (Series& series : chart_.series) {
      for (auto& [x, y] : series.line) {
        if (!chart_.x.CanShow(x) || !(series.on_right || chart_.y.CanShow(y))) y = kNan;
      }
    }
    return std::move(chart_);
  }

 private:
  // Each family or table has a colour, and each quantity a dash. If there is only one family and
  // table, the quantities take the colours. Classes that dashes cannot tell apart go unnamed.
  Series& Start(const FigureSource& source, const Family& family, std::size_t quantity,
                bool envelope) {
    std::vector<std::string> labels = FamilyLabels(source.table, layout_, family);
    if (several_tables_) labels.insert(labels.begin(), source.name);
    const bool alone = labels.empty();
    const bool crowded =
        !alone && layout_.y.size() > kDistinctDashes && RecalledClass(layout_.y.back());
    if (crowded && quantity > 0) labels.clear();
    if (layout_.y.size() > 1 && !crowded)
      labels.emplace_back(layout_.labels.at(layout_.y[quantity]));
    if (!envelope && (alone || quantity == 0)) ++chart_.colours;
    return chart_.series.emplace_back(Series{.label = fmt::format("{}", fmt::join(labels, ", ")),
                                             .colour = envelope ? 0 : chart_.colours - 1,
                                             .dash = alone || crowded ? 0 : quantity,
                                             .envelope = envelope});
  }

  // Colour for the first parameter, and dashes for the others.
  Series& StartDashed(const Table& table, const Family& family, std::size_t dashes) {
    const std::vector<std::string> labels = FamilyLabels(table, layout_, family);
    const std::size_t dash = chart_.series.size() % dashes;
    if (dash == 0) ++chart_.colours;
    if (chart_.colours == 1)
      chart_.dash_labels.push_back(
          fmt::format("{}", fmt::join(labels.begin() + 1, labels.end(), ", ")));
    return chart_.series.emplace_back(Series{
        .label = dash == 0 ? labels.front() : "", .colour = chart_.colours - 1, .dash = dash});
  }

  // The value at an infinite size becomes a level line.
  void MarkLimit(const Table& table, Series& series) {
    if (layout_.x.empty() || table.Find(layout_.x)->role != Column::Role::kSize ||
        series.line.size() < 2)
      return;
    const auto [size, limit] = series.line.back();
    if (!std::isinf(size) || !std::isfinite(limit)) return;
    series.line.pop_back();
    chart_.rules.push_back({chart_.rules.empty() ? "limit" : "", false, limit});
    if (limit != 0) ys_.push_back(limit);  // A limit of 0 would rule out a log axis.
  }

  void MarkForecast(const Table& table, const std::string& y, Series& series) {
    const Column* pilots = table.Find(Column::Role::kPilot);
    if (pilots == nullptr || layout_.x.empty() ||
        table.Find(layout_.x)->role != Column::Role::kSize)
      return;
    const auto mark = [&](const Rule& rule) {
      if (std::ranges::count(chart_.rules, rule) == 0) chart_.rules.push_back(rule);
      (rule.vertical ? xs_ : ys_).push_back(rule.position);
    };
    const double pilot = pilots->numbers.at(0);
    SplitAtPilot(pilot, series);
    mark({"pilot", true, pilot});
    const Column* targets = y.starts_with("test") ? table.Find("target" + y.substr(4)) : nullptr;
    for (const double target :
         targets != nullptr ? Distinct(targets->numbers) : std::vector<double>())
      mark({"target", false, target});
  }

  // The axes follow the rows that were asked for, so that a pole between two does not stretch them.
  void NoteExtent(const Series& series) {
    for (const auto& [x, y] : series.line) {
      if (!layout_.x.empty()) asked_.push_back({x, y});
      xs_.push_back(x);
      ys_.push_back(y);
    }
    for (const auto& [x, mean, error] : series.points) {
      ys_.push_back(mean + error);
      ys_.push_back(std::max(mean - error, mean / 2));
    }
    for (const auto& [x, low, high] : series.band) ys_.insert(ys_.end(), {low, high});
  }

  // A finite peak or dip between two rows is shown whole.
  void NotePeaks() {
    const Axis asked = ResultAxis("", ys_, Scale::kLinear, 0);
    for (const Series& series : chart_.series) {
      if (series.on_right) continue;
      double lowest = kInfinity;
      double highest = -kInfinity;
      for (const auto& [x, y] : series.line) {
        lowest = std::fmin(lowest, y);
        highest = std::fmax(highest, y);
      }
      if (highest < 1.5 * asked.high) ys_.push_back(highest);
      if (lowest > asked.low / 1.5) ys_.push_back(lowest);
    }
  }

  const FigureOptions& options_;
  bool several_tables_;
  Layout layout_;  // Of the latest table.
  CurveChart chart_;
  std::vector<std::array<double, 2>> asked_;
  std::vector<double> xs_;
  std::vector<double> ys_;
};

}  // namespace

CurveChart ChartCurves(std::span<const FigureSource> sources, const FigureOptions& options) {
  CurveCollector collector(options, sources.size() > 1);
  for (const FigureSource& source : sources) collector.Add(source);
  return std::move(collector).Finish();
}

}  // namespace replicurve
