#include "replicurve/figure.h"

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "base/refuse.h"
#include "io/results/output_file.h"
#include "plots/gnuplot_process.h"
#include "plots/script_file.h"

namespace replicurve {
namespace {

namespace fs = std::filesystem;

// gnuplot's time for a plot command grows faster than its length.
constexpr std::size_t kMostCurves = 1000;

Medium MediumOf(const fs::path& image) {
  const std::string extension = ExtensionOf(image);
  if (extension == ".png") return Medium::kPng;
  if (extension == ".svg") return Medium::kSvg;
  if (extension == ".pdf") return Medium::kPdf;
  Refuse("--plot takes a name ending in .png, .svg or .pdf, or 'terminal'; not '{}'",
         image.string());
}

// These settings give all three formats the same look: 10-point type, and marks of equal size.
std::string Terminal(Medium medium, double width, double height) {
  constexpr double kPngScale = 3;  // Dots per point.
  constexpr double kPoints = 72;
  if (medium == Medium::kPng) {
    return fmt::format(
        "set terminal pngcairo size {0:.0f}, {1:.0f} font 'sans,10' fontscale {3} linewidth {2}\n"
        "mark_size = 1.8\n",
        kPngScale * kPoints * width, kPngScale * kPoints * height, 0.8 * kPngScale,
        0.66 * kPngScale);
  }
  if (medium == Medium::kSvg) {
    return fmt::format(
        "set terminal svg size {:.0f}, {:.0f} font 'sans-serif,12' background 'white'\n"
        "mark_size = 0.6\n",
        96 * width, 96 * height);
  }
  return fmt::format(
      "set terminal pdfcairo size {:.3g}in, {:.3g}in font 'sans,10' fontscale 0.66 linewidth 1.6\n"
      "mark_size = 0.55\n",
      width, height);
}

Script Compose(std::span<const FigureSource> sources, FigureOptions options, Medium medium) {
  using Style = FigureOptions::Style;
  for (const FigureSource& source : sources) {
    if (source.table.rows() == 0) Refuse("the table {} has no rows to draw", source.name);
  }
  if (sources.size() != 1 || medium == Medium::kText) {
    if (options.style == Style::kMap) Refuse("--style map needs one table, and an image file");
    options.style = Style::kCurves;
  }
  if (sources.empty()) Refuse("a figure needs a table");
  if (const Layout layout = LayoutOf(sources.front().table, options); layout.map) {
    return ScriptOf(ChartMap(sources.front().table, layout, options), options.title, medium);
  }
  const CurveChart chart = ChartCurves(sources, options);
  if (chart.series.empty() || chart.series.size() > kMostCurves) {
    Refuse("the figure would have {} curves; it can have 1 to {}", chart.series.size(),
           kMostCurves);
  }
  return ScriptOf(chart, options.title, medium);
}

std::string LocalName(const fs::path& path) { return Quoted("./" + path.filename().string()); }

// Saves the script and its data, the second and third of `files`.
void Save(const Script& script, const std::string& terminal, const std::vector<fs::path>& files) {
  SaveScript(files[2],
             "# theory: x y; simulation: x mean standard-error; "
             "cells: x y left right bottom top value\n",
             script.data);
  SaveScript(files[1],
             fmt::format("# Run gnuplot on this file, in its folder, to draw the figure again.\n"
                         "set encoding utf8\n{}if (!exists('piped')) set output {}\nload {}\n\n{}",
                         terminal, LocalName(files[0]), LocalName(files[2]), script.commands));
}

Drawing DrawingOf(const Script& script) {
  if (script.hidden == 0) return {};
  return {.notes = {fmt::format("the figure leaves out {} value(s) that have no place on its axes: "
                                "nan, inf, a best ridge, or 0 on a log scale",
                                script.hidden)}};
}

class ScratchFolder {
 public:
  ScratchFolder() : name_(fs::temp_directory_path() / "replicurve-XXXXXX") {
    if (mkdtemp(name_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot create " + name_);
    }
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(name_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] fs::path path() const { return name_; }

 private:
  std::string name_;
};

}  // namespace

std::string CurveParameter(const Table& table, const FigureOptions& options) {
  const Layout layout = LayoutOf(table, options);
  return layout.map ? "" : layout.along;
}

std::vector<fs::path> FigureFiles(const fs::path& image) {
  static_cast<void>(MediumOf(image));
  return {image, fs::path(image).replace_extension(".gp"),
          fs::path(image).replace_extension(".gp.dat")};
}

Drawing DrawFigure(std::span<const FigureSource> sources, const FigureOptions& options,
                   const fs::path& image) {
  const std::vector<fs::path> files = FigureFiles(image);
  const Script script = Compose(sources, options, MediumOf(image));
  Drawing drawing = DrawingOf(script);
  for (const fs::path& file : {files[1], files[2]}) {
    if (const std::optional<fs::path> kept = KeepIfEdited(file)) {
      drawing.notes.push_back(fmt::format("{} was not as replicurve left it, and is kept as {}",
                                          file.string(), kept->string()));
    }
  }
  Save(script, Terminal(MediumOf(image), script.width, script.height), files);
  std::string drawn;
  try {
    drawn = RunGnuplot(files[1]);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}. The script is saved as {}", error.what(), files[1].string()));
  }
  OutputFile file(image);
  file.Write(drawn);
  file.Commit();
  return drawing;
}

Drawing DrawAsText(std::span<const FigureSource> sources, const FigureOptions& options, int columns,
                   int lines) {
  const ScratchFolder folder;
  const std::vector<fs::path> files = FigureFiles(folder.path() / "figure.png");
  const Script script = Compose(sources, options, Medium::kText);
  Save(script, fmt::format("set terminal dumb nofeed size {}, {} noenhanced\n", columns, lines),
       files);
  Drawing drawing = DrawingOf(script);
  drawing.text = RunGnuplot(files[1]) + '\n';
  return drawing;
}

}  // namespace replicurve
