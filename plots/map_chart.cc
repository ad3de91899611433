#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/refuse.h"
#include "plots/chart.h"

namespace replicurve {
namespace {

// One side of the grid. Each cell reaches halfway to its neighbours.
class Side {
 public:
  Side(const Table& table, const Layout& layout, const std::string& parameter,
       FigureOptions::Scale scale)
      : settings_(Settings(table, parameter)), centres_(Distinct(settings_)) {
    std::erase(centres_, kOptimised);
    axis_ = ParameterAxis(layout.labels.at(parameter), centres_, scale);
    std::erase_if(centres_, [this](double value) { return !axis_.CanShow(value); });
    if (centres_.size() < 2) Refuse("a heat map needs two values of {} to show", parameter);
    for (std::size_t i = 0; i + 1 < centres_.size(); ++i) {
      edges_.push_back(Between(centres_[i], centres_[i + 1], 0.5));
    }
    edges_.insert(edges_.begin(), Between(centres_[0], centres_[1], -0.5));
    edges_.push_back(Between(centres_.rbegin()[1], centres_.back(), 1.5));
    axis_.low = edges_.front();
    axis_.high = edges_.back();
  }

  [[nodiscard]] const Axis& axis() const { return axis_; }

  [[nodiscard]] bool Shows(std::size_t row) const {
    return axis_.CanShow(settings_[row]) && settings_[row] != kOptimised;
  }

  // The centre of a row's cell, and its two edges.
  [[nodiscard]] std::array<double, 3> Cell(std::size_t row) const {
    const auto index = std::ranges::lower_bound(centres_, settings_[row]) - centres_.begin();
    return {settings_[row], edges_[index], edges_[index + 1]};
  }

 private:
  [[nodiscard]] double Between(double from, double to, double share) const {
    return axis_.log ? from * std::pow(to / from, share) : std::lerp(from, to, share);
  }

  std::vector<double> settings_;
  std::vector<double> centres_;
  std::vector<double> edges_;
  Axis axis_;
};

}  // namespace

MapChart ChartMap(const Table& table, const Layout& layout, const FigureOptions& options) {
  const Side across(table, layout, layout.x, options.x_scale);
  const Side up(table, layout, layout.families.front(), FigureOptions::Scale::kAutomatic);
  const std::vector<double>& values = table.Numbers(layout.y.front());
  MapChart chart{
      .x = across.axis(),
      .y = up.axis(),
      .colour = ResultAxis(layout.labels.at(layout.y.front()), values, options.y_scale, 10)};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!across.Shows(row) || !up.Shows(row) || !std::isfinite(values[row])) {
      ++chart.hidden;
      continue;
    }
    const auto [x, left, right] = across.Cell(row);
    const auto [y, bottom, top] = up.Cell(row);
    chart.cells.push_back({x, y, left, right, bottom, top,
                           std::clamp(values[row], chart.colour.low, chart.colour.high)});
  }
  return chart;
}

}  // namespace replicurve
