#include "study/curve_table.h"

#include <algorithm>
#include <utility>

#include "io/columns.h"
#include "study/quantities.h"

namespace replicurve {
namespace {

// An exact fit leaves a squared error of about this share of the labels' variance, at worst.
constexpr double kSquaredRounding = 1e-16;

class TableBuilder {
 public:
  TableBuilder(const Prediction& prediction, const Measured* measured)
      : prediction_(prediction),
        measured_(measured),
        rows_per_point_(std::max<std::size_t>(prediction.levels.size(), 1)),
        rows_(prediction.points.size() * rows_per_point_) {}

  CurveTable Build() && {
    AddParameters();
    if (prediction_.levels.empty()) {
      for (const Quantity& quantity : kQuantities) AddQuantity(quantity);
    } else {
      AddLevels();
    }
    if (measured_ != nullptr) {
      AddNumbers("trials",
                 [&](std::size_t /*row*/) { return static_cast<double>(measured_->trials); });
    }
    AddWords("status", [&](std::size_t row) { return Name(PointOf(row).theory.status); });
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::size_t IndexOf(std::size_t row) const {
    return rows_per_point_ == 1 ? row : row / rows_per_point_;
  }
  [[nodiscard]] const Point& PointOf(std::size_t row) const {
    return prediction_.points[IndexOf(row)];
  }
  [[nodiscard]] const Level& LevelOf(std::size_t row) const {
    return prediction_.watched[IndexOf(row) / prediction_.block_size][row % rows_per_point_];
  }

  template <typename Cell>
  void AddNumbers(std::string name, const Cell& cell) {
    Column& column = result_.table.columns.emplace_back(Column{.name = std::move(name)});
    column.numbers.reserve(rows_);
    for (std::size_t row = 0; row < rows_; ++row) column.numbers.push_back(cell(row));
  }

  template <typename Cell>
  void AddWords(std::string name, const Cell& cell) {
    Column& column = result_.table.columns.emplace_back(Column{.name = std::move(name)});
    column.words.reserve(rows_);
    for (std::size_t row = 0; row < rows_; ++row) column.words.emplace_back(cell(row));
  }

  void AddParameters() {
    AddNumbers("samples", [&](std::size_t row) { return PointOf(row).problem.samples; });
    AddNumbers("ridge", [&](std::size_t row) { return PointOf(row).problem.ridge; });
    const std::vector<Grid::Axis>& axes = prediction_.grid.axes();
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      const auto value = [&](std::size_t row) { return axis->At(IndexOf(row)); };
      if (axis->column == "ridge") {
        if (std::ranges::count(axis->values, kBest) == 0) continue;
        AddWords("ridge_choice",
                 [&](std::size_t row) { return value(row) == kBest ? "best" : "given"; });
      } else if (axis->column != "samples" &&
                 (axis->values.size() > 1 || axis == axes.rbegin() || axis->column == "scale")) {
        AddNumbers(axis->column, value);
      }
    }
  }

  void AddQuantity(const Quantity& quantity) {
    AddNumbers(std::string(quantity.column),
               [&](std::size_t row) { return PointOf(row).theory.*quantity.theory; });
    if (measured_ == nullptr || quantity.measured == nullptr) return;
    AddSimulated(quantity.column, [&](std::size_t row) {
      return std::pair(measured_->points[row].*quantity.measured,
                       PointOf(row).theory.*quantity.shift_scale);
    });
  }

  void AddLevels() {
    const auto error = [&](std::size_t row) {
      return ErrorInLevel(LevelOf(row), PointOf(row).problem, PointOf(row).theory);
    };
    const auto total = [&](std::size_t row) { return error(row).bias + error(row).variance; };
    AddNumbers("mode", [&](std::size_t row) {
      return static_cast<double>(prediction_.levels[row % rows_per_point_] + 1);
    });
    AddNumbers("eigenvalue", [&](std::size_t row) { return LevelOf(row).eigenvalue; });
    AddNumbers("power", [&](std::size_t row) { return LevelOf(row).power; });
    AddNumbers("multiplicity", [&](std::size_t row) { return LevelOf(row).multiplicity; });
    AddNumbers("learned", [&](std::size_t row) { return error(row).learned; });
    AddNumbers("mode_bias", [&](std::size_t row) { return error(row).bias; });
    AddNumbers("mode_variance", [&](std::size_t row) { return error(row).variance; });
    AddNumbers("mode_mse", total);
    if (measured_ == nullptr) return;
    AddSimulated("mode_mse", [&](std::size_t row) {
      return std::pair(measured_->points[IndexOf(row)].level_mse[row % rows_per_point_],
                       total(row));
    });
  }

  // Follows the theory's column with the simulation's. `cell` gives its estimate and shift scale.
  template <typename Cell>
  void AddSimulated(std::string_view name, const Cell& cell) {
    const std::size_t first = result_.comparisons.size();
    const Grid::Axis* scales = prediction_.grid.Find("scale");
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::size_t point = IndexOf(row);
      const double scale = scales == nullptr ? 1 : scales->At(point);
      const std::size_t scale_offset =
          scales == nullptr ? 0 : scales->PositionAt(point) * scales->stride;
      const auto [estimate, shift_scale] = cell(row);
      result_.comparisons.push_back({.column = name,
                                     .point = point,
                                     .unscaled = first + row - scale_offset * rows_per_point_,
                                     .scale = scale,
                                     .theory = result_.table.columns.back().numbers[row],
                                     .measured = estimate,
                                     .rounding = kSquaredRounding * PointOf(row).label_variance,
                                     .shift_scale = shift_scale,
                                     .spare_samples = scale * PointOf(row).theory.spare_samples});
    }
    const auto compared = std::span(result_.comparisons).subspan(first);
    const std::string stem(name);
    AddNumbers(stem + std::string(kSimulatedSuffix),
               [&](std::size_t row) { return compared[row].measured.mean(); });
    AddNumbers(stem + std::string(kErrorSuffix),
               [&](std::size_t row) { return compared[row].measured.standard_error(); });
    AddNumbers(stem + std::string(kScoreSuffix),
               [&](std::size_t row) { return compared[row].Score(); });
  }

  const Prediction& prediction_;
  const Measured* measured_;
  std::size_t rows_per_point_;
  std::size_t rows_;
  CurveTable result_;
};

}  // namespace

CurveTable Tabulate(const Prediction& prediction, const Measured* measured) {
  return TableBuilder(prediction, measured).Build();
}

}  // namespace replicurve
