#include "app/commands/curves/table.h"

#include <algorithm>
#include <array>
#include <utility>

#include "app/report/captions.h"
#include "app/report/default_view.h"
#include "io/results/columns.h"
#include "theory/ridge/square_loss.h"

namespace replicurve {
namespace {

constexpr std::array<std::string_view, 4> kBranchNames = {"unique", "uninformed", "intermediate",
                                                          "informed"};

// Message passing stays on the uninformed branch, so it cannot check a better one.
bool IsHardPhase(const Solution& theory) {
  return theory.branch != Branch::kUnique && theory.branch != Branch::kUninformed;
}

class TableBuilder {
 public:
  TableBuilder(Prediction prediction, const Measured* measured)
      : prediction_(std::move(prediction)),
        measured_(measured),
        rows_per_point_(std::max<std::size_t>(prediction_.levels.size(), 1)),
        rows_(prediction_.grid.size() * rows_per_point_) {}

  CurveTable Build() && {
    const bool searches_width = !prediction_.widths.empty();
    AddParameters();
    if (prediction_.levels.empty()) {
      for (std::size_t i = 0; i < prediction_.columns.size(); ++i) AddResult(i);
      AddRecalls();
    } else {
      AddLevels();
    }
    if (!prediction_.laws.empty()) {
      AddNumbers("asymptotic_exponent",
                 [&](std::size_t row) { return prediction_.laws[row].exponent; });
      AddWords("regime", [&](std::size_t row) { return prediction_.laws[row].regime; });
    }
    if (!prediction_.sgd.empty() && searches_width) AddFrontier();
    if (prediction_.fixed.bayes()) {
      AddWords("branch", [&](std::size_t row) {
        return kBranchNames[static_cast<std::size_t>(prediction_.branches[row])];
      });
    }
    if (measured_ != nullptr) {
      AddNumbers("trials",
                 [&](std::size_t /*row*/) { return static_cast<double>(measured_->trials); });
      AddNumbers("unconverged", [&](std::size_t row) {
        return static_cast<double>(measured_->points[IndexOf(row)].unconverged);
      });
    }
    AddWords("status", [&](std::size_t row) {
      const Status status = prediction_.statuses[IndexOf(row)];
      const bool hard =
          measured_ != nullptr && status == Status::kOk && IsHardPhase(PointOf(row).theory);
      return Name(hard || prediction_.IsApproximate(IndexOf(row)) ? Status::kApproximate : status);
    });
    RenameClashes();
    result_.table.view = DefaultView(result_.table);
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
  [[nodiscard]] std::size_t ModeOf(std::size_t row) const {
    return prediction_.levels.empty() ? 0 : prediction_.levels[row % rows_per_point_] + 1;
  }

  // A column is named by its parameter, or by the name of its result.
  void AddNumbers(const auto& name, const auto& cell) { AddNumbers(ColumnOf(name), cell); }

  void AddNumbers(Column column, const auto& cell) {
    column.numbers.reserve(rows_);
    for (std::size_t row = 0; row < rows_; ++row) column.numbers.push_back(cell(row));
    result_.table.columns.push_back(std::move(column));
  }

  void AddByPoint(Column column, std::vector<double>& values) {
    if (rows_per_point_ > 1)
      return AddNumbers(std::move(column), [&](std::size_t row) { return values[IndexOf(row)]; });
    result_.table.columns.emplace_back(std::move(column)).numbers = std::move(values);
  }

  void AddWords(std::string_view name, const auto& cell) {
    Column& column = result_.table.columns.emplace_back(ColumnOf(name));
    column.words.reserve(rows_);
    for (std::size_t row = 0; row < rows_; ++row) column.words.emplace_back(cell(row));
  }

  void AddAxis(const Grid::Axis& axis, Column::Role role = Column::Role::kParameter) {
    if (axis.parameter->kind == Parameter::Kind::kNamed)
      named_.push_back(result_.table.columns.size());
    AddNumbers(ColumnOf(*axis.parameter, role),
               [&](std::size_t row) { return prediction_.ValueOf(axis, IndexOf(row)); });
  }

  // A parameter of --set may have the name of another column, as q has.
  void RenameClashes() {
    std::vector<Column>& columns = result_.table.columns;
    for (const std::size_t i : named_) {
      const bool has_choice = columns[i + 1].name == columns[i].name + std::string(kChoiceSuffix);
      while (std::ranges::count(columns, columns[i].name, &Column::name) > 1) {
        columns[i].name.insert(0, "set_");
        if (has_choice) columns[i + 1].name.insert(0, "set_");
      }
    }
  }

  // The samples and the ridge lead. The others follow from the fastest on, if they tell rows apart.
  void AddParameters() {
    using enum Column::Role;
    const Grid& grid = prediction_.grid;
    const Grid::Axis& size = grid.axes().back();
    const Column::Role of_samples = grid.Has(kSamples) ? kParameter : kDependent;
    AddByPoint(ColumnOf(kSamples, size.Is(kSamples) ? kSize : of_samples), prediction_.samples);
    if (grid.Has(kRidge)) AddAxis(*grid.Find(kRidge));
    if (!prediction_.widths.empty()) AddByPoint(ColumnOf(kWidth, kDependent), prediction_.widths);
    if (!prediction_.sgd.empty() && !size.Is(kSteps)) {
      AddNumbers(ColumnOf(kSteps, kDependent),
                 [&](std::size_t row) { return prediction_.sgd[row].steps; });
    }
    if (!size.Is(kSamples)) AddAxis(size, kSize);
    for (auto axis = grid.axes().rbegin() + 1; axis != grid.axes().rend(); ++axis) {
      const bool chosen = axis->asks_for_best;
      const bool shown = axis->values.size() > 1 || chosen || axis->Is(kTime) || axis->Is(kScale) ||
                         axis->Is(kSgd) || axis->Is(kSampleRatio) ||
                         axis->parameter->kind == Parameter::Kind::kNamed;
      if (shown && !axis->Is(kRidge) && !axis->Is(kSamples)) AddAxis(*axis);
      if (!chosen) continue;
      AddWords(axis->parameter->Identifier() + std::string(kChoiceSuffix),
               [&](std::size_t row) { return axis->At(IndexOf(row)) == kBest ? "best" : "given"; });
    }
  }

  void AddResult(std::size_t index) {
    const ResultColumn& column = prediction_.columns[index];
    AddByPoint(ColumnOf(column.name), prediction_.values[index]);
    if (measured_ == nullptr || column.measured == nullptr) return;
    AddSimulated(column.name, [&](std::size_t row) {
      return std::pair(measured_->points[row].*column.measured,
                       ScatterOf(column, PointOf(row).problem, PointOf(row).theory));
    });
  }

  // The exponents along SGD's compute-optimal frontier, each beside its published limit.
  void AddFrontier() {
    const std::vector<FrontierLaw>& laws = prediction_.frontier_laws;
    AddNumbers("local_exponent", [&](std::size_t row) { return prediction_.sgd[row].exponent; });
    if (!laws.empty())
      AddNumbers("asymptotic_exponent", [&](std::size_t row) { return laws[row].exponent; });
    AddNumbers("width_exponent",
               [&](std::size_t row) { return prediction_.sgd[row].width_exponent; });
    if (laws.empty()) return;
    AddNumbers("asymptotic_width_exponent",
               [&](std::size_t row) { return laws[row].width_exponent; });
    AddWords("regime",
             [&](std::size_t row) { return laws[row].phase.empty() ? kNoWord : laws[row].phase; });
  }

  void AddRecalls() {
    std::size_t k = 0;
    for (const std::string& name : RecallColumns(prediction_.fixed)) {
      const auto recall = RecallOfClass(k++);
      AddNumbers(name, [&](std::size_t row) { return recall(PointOf(row).theory); });
      if (measured_ == nullptr) continue;
      AddSimulated(name, [&](std::size_t row) {
        const Solution& theory = PointOf(row).theory;
        return std::pair(recall(measured_->points[row]), ScatterOfRecall(recall(theory), theory));
      });
    }
  }

  void AddLevels() {
    const auto error = [&](std::size_t row) {
      return ErrorInLevel(LevelOf(row), PointOf(row).problem, PointOf(row).theory);
    };
    const auto total = [&](std::size_t row) { return error(row).bias + error(row).variance; };
    AddNumbers(kMode, [&](std::size_t row) { return static_cast<double>(ModeOf(row)); });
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
                       Scatter{total(row), 0, 0});
    });
  }

  // Follows the theory's column with the simulation's. `cell` gives its estimate and its scatter.
  void AddSimulated(std::string_view name, const auto& cell) {
    const std::size_t first = result_.table.columns.size() * rows_;
    const Grid::Axis* scales = prediction_.grid.Find(kScale);
    std::vector<Comparison> compared;
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::size_t point = IndexOf(row);
      const auto& [problem, theory, label_variance] = PointOf(row);
      const double scale = scales == nullptr ? 1 : scales->At(point);
      const std::size_t scale_offset =
          scales == nullptr ? 0 : scales->PositionAt(point) * scales->stride;
      const auto [estimate, scatter] = cell(row);
      compared.push_back(
          {.column = name,
           .point = point,
           .mode = ModeOf(row),
           .unscaled = first + row - scale_offset * rows_per_point_,
           .scale = scale,
           .theory = result_.table.columns.back().numbers[row],
           .measured = estimate,
           .rounding =
               (problem.IsRidgeRegression() && !prediction_.grid.Has(kTime) ? 1e-18 : 1e-7) *
               label_variance,
           .scatter = scatter,
           .spare_samples = scale * theory.spare_samples});
      const bool mostly_converged = 4 * measured_->points[point].unconverged <= measured_->trials;
      if (theory.status == Status::kOk && mostly_converged && HasVariance(name, problem) &&
          (!IsHardPhase(theory) || name.starts_with("uninformed"))) {
        result_.comparisons.push_back(compared.back());
      }
    }
    const std::string stem(name);
    AddNumbers(stem + std::string(kSimulatedSuffix),
               [&](std::size_t row) { return compared[row].measured.mean(); });
    AddNumbers(stem + std::string(kErrorSuffix),
               [&](std::size_t row) { return compared[row].measured.standard_error(); });
    AddNumbers(stem + std::string(kScoreSuffix),
               [&](std::size_t row) { return compared[row].Score(); });
  }

  Prediction prediction_;
  const Measured* measured_;
  std::size_t rows_per_point_;
  std::size_t rows_;
  std::vector<std::size_t> named_;  // The columns of the parameters of --set.
  CurveTable result_;
};

}  // namespace

CurveTable Tabulate(Prediction prediction, const Measured* measured) {
  return TableBuilder(std::move(prediction), measured).Build();
}

}  // namespace replicurve
