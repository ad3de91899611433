#include "plots/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "plots/legend.h"

namespace replicurve {
namespace {

// Okabe and Ito's colours, which stay distinct under colour blindness, without the faint yellow.
constexpr std::array<std::string_view, kDistinctColours> kColours = {
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"};
constexpr std::array kMarks = {7, 5, 9, 13, 11, 15, 3};  // Filled circle, square, triangle...

constexpr std::string_view kViridis =
    "set palette defined (0 '#440154', 1 '#472d7b', 2 '#3b528b', 3 '#2c728e', 4 '#21918c', \\\n"
    "  5 '#28ae80', 6 '#5ec962', 7 '#addc30', 8 '#fde725')\n";

// Over a few decades, powers of ten alone would be too few ticks.
std::string LogTicks(std::string_view name, const Axis& axis, Medium medium) {
  const double decades = std::log10(axis.high) - std::log10(axis.low);
  const bool plain = axis.low > 2e-4 && axis.high < 1e5;
  if (decades > 2.2) {
    const bool as_powers = medium != Medium::kText && !(plain && decades < 3);
    return fmt::format("set format {} '{}'\n", name, as_powers ? "10^{%T}" : "%g");
  }
  const std::vector<double> steps = decades > 1.5   ? std::vector<double>{1, 2, 5}
                                    : decades > 0.9 ? std::vector<double>{1, 2, 3, 5}
                                    : decades > 0.4 ? std::vector<double>{1, 1.5, 2, 3, 5, 7}
                                                    : std::vector<double>{};
  if (steps.empty()) return fmt::format("set {}tics nologscale autofreq\n", name);
  std::vector<double> ticks;
  for (int decade = 0; decade < 4; ++decade) {
    for (const double step : steps) {
      const double tick = step * std::pow(10, std::floor(std::log10(axis.low)) + decade);
      if (tick >= axis.low && tick <= axis.high) ticks.push_back(tick);
    }
  }
  return fmt::format("set {}tics ({:.1e})\n", name, fmt::join(ticks, ", "));
}

std::string AxisCommands(std::string_view name, const Axis& axis, Medium medium) {
  return fmt::format("set {0}label {1} noenhanced\nset {0}range [{2:.10g}:{3:.10g}]\n", name,
                     Quoted(axis.label), axis.low, axis.high) +
         (axis.log ? fmt::format("set logscale {}\n", name) + LogTicks(name, axis, medium) : "");
}

std::string Frame(const Axis& x, const Axis& y, const std::string& title, Medium medium) {
  std::string commands =
      title.empty() ? "" : fmt::format("set title {} noenhanced\n", Quoted(title));
  commands += medium == Medium::kText ? "set tics nomirror scale 0\nset format '%g'\n"
                                      : "set border linewidth 0.8\nset tics scale 0.8, 0.4\n";
  return commands + AxisCommands("x", x, medium) + AxisCommands("y", y, medium);
}

std::string Colour(std::size_t index, std::size_t colours) {
  if (colours <= kColours.size()) return fmt::format("linecolor rgb '{}'", kColours[index]);
  constexpr double kLastDarkEnough = 0.9;
  return fmt::format("linecolor palette frac {:.4f}", kLastDarkEnough * static_cast<double>(index) /
                                                          static_cast<double>(colours - 1));
}

template <std::size_t Size>
std::string AddData(Script& script, std::string name,
                    const std::vector<std::array<double, Size>>& rows) {
  DataBlock& block = script.data.emplace_back(DataBlock{.name = std::move(name)});
  for (const auto& row : rows) block.rows.emplace_back(row.begin(), row.end());
  return block.name;
}

// In the terminal each series has its own character. If it also has points, its line is dotted.
std::string TextStyle(std::size_t index, bool is_line, bool has_points) {
  constexpr std::string_view kCharacters = "o*x+#@%&";
  const char character = is_line && has_points ? '.' : kCharacters[index % kCharacters.size()];
  return fmt::format("with points pointtype '{}'", character);
}

void ExplainStyles(const CurveChart& chart, const Legend& legend,
                   std::vector<std::string>& entries) {
  const std::string colour = chart.colours == 1 ? Colour(0, 1) : "linecolor rgb '#555555'";
  for (std::size_t i = 0; i < chart.dash_labels.size(); ++i) {
    entries.push_back(fmt::format("keyentry with lines linewidth 1.6 dashtype {} {} title {}",
                                  i + 1, colour, Quoted(chart.dash_labels[i])));
  }
  if (!legend.explains_marks) return;
  entries.push_back(fmt::format("keyentry with lines linewidth 1.6 {} title 'theory'", colour));
  entries.push_back(fmt::format(
      "keyentry with points pointtype 7 pointsize mark_size {} title 'simulation'", colour));
}

void AddForecast(const Series& series, std::size_t index, const std::string& colour, Medium medium,
                 Script& script, std::vector<std::string>& lines) {
  if (!series.band.empty() && medium != Medium::kText) {
    lines.push_back(fmt::format(
        "{} using 1:2:3 with filledcurves {} fillstyle transparent solid 0.15 noborder notitle",
        AddData(script, fmt::format("$interval_{}", index + 1), series.band), colour));
  }
  if (series.extrapolation.empty()) return;
  lines.push_back(fmt::format(
      "{} using 1:2 {} notitle",
      AddData(script, fmt::format("$extrapolation_{}", index + 1), series.extrapolation),
      medium == Medium::kText ? "with points pointtype '-'"
                              : "with lines linewidth 1.6 dashtype (10, 6) " + colour));
}

std::string RuleCommands(const Rule& rule) {
  const std::string from =
      fmt::format(fmt::runtime(rule.vertical ? "{}, graph 0" : "graph 0, first {}"), rule.position);
  const std::string to =
      fmt::format(fmt::runtime(rule.vertical ? "{}, graph 1" : "graph 1, first {}"), rule.position);
  std::string commands = fmt::format(
      "set arrow from {} to {} nohead back dashtype 3 linecolor rgb '#777777'\n", from, to);
  if (rule.label.empty()) return commands;
  return commands +
         fmt::format("set label {} at {} offset 0.7, 0.6 textcolor rgb '#555555' front\n",
                     Quoted(rule.label), from);
}

std::vector<std::string> Clauses(const CurveChart& chart, const Legend& legend, Medium medium,
                                 Script& script) {
  std::vector<std::string> lines;
  std::vector<std::string> points;
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    const Series& series = chart.series[i];
    const bool simulated = !series.points.empty();
    const std::string colour =
        series.envelope ? "linecolor rgb 'black'" : Colour(series.colour, chart.colours);
    const int mark = kMarks[(series.colour + series.dash) % kMarks.size()];
    std::string line_style =
        fmt::format("with lines linewidth 1.6 dashtype {} {}", series.dash + 1, colour);
    if (series.marked) line_style = fmt::format("with points pointtype {} {}", mark, colour);
    std::string point_style =
        fmt::format("with yerrorbars pointtype {} pointsize mark_size {}", mark, colour);
    std::string line_title = legend.titles[i];
    std::string point_title;
    if (medium == Medium::kText) {
      line_style = TextStyle(i, true, simulated);
      point_style = TextStyle(i, false, simulated);
      if (simulated) std::swap(line_title, point_title);
    } else if (!line_title.empty()) {  // One entry shows both the line and the mark.
      const std::string both = fmt::format(
          "with linespoints linewidth 1.6 dashtype {} pointtype {} pointsize mark_size {}",
          series.dash + 1, mark, colour);
      entries.push_back(fmt::format("keyentry {} title {}", simulated ? both : line_style,
                                    Quoted(std::exchange(line_title, ""))));
    }
    AddForecast(series, i, colour, medium, script, lines);
    lines.push_back(fmt::format("{} using 1:2 {}{} title {}",
                                AddData(script, fmt::format("$theory_{}", i + 1), series.line),
                                series.on_right ? "axes x1y2 " : "", line_style,
                                Quoted(line_title)));
    if (!simulated) continue;
    points.push_back(
        fmt::format("{} using {} {} title {}",
                    AddData(script, fmt::format("$simulation_{}", i + 1), series.points),
                    medium == Medium::kText ? "1:2" : "1:2:3", point_style, Quoted(point_title)));
  }
  if (medium != Medium::kText) ExplainStyles(chart, legend, entries);
  for (const auto* later : {&points, &entries})
    lines.insert(lines.end(), later->begin(), later->end());
  return lines;
}

}  // namespace

// In double quotes gnuplot runs backquoted commands, and single quotes cannot hold every text. So
// all but harmless characters are octal escapes, and so is a digit that would extend one.
std::string Quoted(std::string_view text) {
  constexpr std::string_view kHarmless = " .,:=+-()/_";
  std::string quoted = "\"";
  bool after_escape = false;
  for (const char c : text) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    const bool digit = c >= '0' && c <= '9';
    after_escape = digit ? after_escape : !letter && kHarmless.find(c) == std::string_view::npos;
    quoted +=
        after_escape ? fmt::format("\\{:03o}", static_cast<unsigned char>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

Script ScriptOf(const CurveChart& chart, const std::string& title, Medium medium) {
  Legend legend = LegendOf(chart);
  Script script{.commands = Frame(chart.x, chart.y, title, medium), .hidden = chart.hidden};
  if (medium == Medium::kText && legend.place != "off") legend.place = "below";
  if (legend.place.starts_with("outside")) {
    constexpr double kInchesPerCharacter = 0.07;
    const std::size_t longest = std::ranges::max(legend.titles, {}, &std::string::size).size();
    script.width +=
        0.5 + kInchesPerCharacter * static_cast<double>(std::clamp(longest, 10UL, 80UL));
  }
  script.commands +=
      legend.place == "off"
          ? "unset key\n"
          : fmt::format("set key {} Left reverse samplen 2 spacing 1.15 noenhanced\n",
                        legend.place);
  script.commands +=
      "set errorbars 0.6\nset pointintervalbox 0.01\n";  // With 0, a PDF hides short bars.
  if (chart.right)
    script.commands +=
        AxisCommands("y2", *chart.right, medium) + "set y2tics\nset ytics nomirror\n";
  if (chart.colours > kColours.size())
    script.commands += std::string(kViridis) + "unset colorbox\n";

  std::vector<double> divergences;
  for (const Series& series : chart.series) {
    divergences.insert(divergences.end(), series.divergences.begin(), series.divergences.end());
  }
  for (const double x : Distinct(divergences)) {
    if (chart.x.CanShow(x)) script.commands += RuleCommands({.vertical = true, .position = x});
  }
  for (const Rule& rule : chart.rules) {
    const Axis& axis = rule.vertical ? chart.x : chart.y;
    if (axis.low <= rule.position && rule.position <= axis.high)
      script.commands += RuleCommands(rule);
  }
  const std::vector<std::string> clauses = Clauses(chart, legend, medium, script);
  script.commands += fmt::format("plot \\\n  {}\n", fmt::join(clauses, ", \\\n  "));
  return script;
}

Script ScriptOf(const MapChart& chart, const std::string& title, Medium medium) {
  Script script{
      .commands = Frame(chart.x, chart.y, title, medium), .height = 3.6, .hidden = chart.hidden};
  // A border of the cell's own colour hides the seams that vector viewers draw between cells.
  script.commands += fmt::format(
      "{}{}set tics out nomirror\nset style fill solid 1 border\n"
      "plot {} using 1:2:3:4:5:6:7 with boxxyerror linecolor palette linewidth 0.5 notitle\n",
      AxisCommands("cb", chart.colour, medium), kViridis, AddData(script, "$cells", chart.cells));
  return script;
}

}  // namespace replicurve
