#include "app/commands/committee/table.h"

#include <fmt/core.h>

#include <utility>

#include "app/parameters/records/committee.h"
#include "app/report/row_writer.h"

namespace replicurve {
namespace {

void AddCommitteeParameters(const CommitteePlan& plan, std::size_t point, RowWriter& rows) {
  using enum Column::Role;
  const bool by_ratio = plan.sizes().Is(kSampleRatio);
  rows.Add(kSamples, plan.SamplesAt(point), by_ratio ? kDependent : kSize);
  if (by_ratio) rows.Add(kSampleRatio, plan.sizes().At(point), kSize);
  const std::vector<Grid::Axis>& axes = plan.grid().axes();
  for (auto axis = axes.rbegin() + 1; axis != axes.rend(); ++axis) {
    if (axis->values.size() > 1) rows.Add(*axis->parameter, axis->At(point));
  }
}

// Units count from 1. One that this row's networks lack is NaN.
void AddOrderParameters(const CommitteePlan& plan, const OrderParameters& order, RowWriter& rows) {
  const auto entry = [](const auto& matrix, int row, int column) {
    return row < matrix.rows() && column < matrix.cols() ? matrix(row, column) : kNan;
  };
  for (int i = 0; i < plan.student_units(); ++i) {
    for (int n = 0; n < plan.teacher_units(); ++n)
      rows.Add(fmt::format("r_{}_{}", i + 1, n + 1), entry(order.r, i, n));
  }
  for (int i = 0; i < plan.student_units(); ++i) {
    for (int k = i; k < plan.student_units(); ++k)
      rows.Add(fmt::format("q_{}_{}", i + 1, k + 1), entry(order.q, i, k));
  }
  if (!plan.options().Has(kTrainReadout)) return;
  for (int i = 0; i < plan.student_units(); ++i)
    rows.Add(fmt::format("v_{}", i + 1), entry(order.v, i, 0));
}

}  // namespace

Table CommitteeTable(const CommitteePlan& plan, std::span<const CommitteeSolution> theory,
                     std::span<const CommitteeComparison> comparisons) {
  const bool shows_order = plan.options().Has(kOrderParameters);
  RowWriter rows;
  for (std::size_t point = 0; point < theory.size(); ++point) {
    const auto add = [&](std::string_view column, double value,
                         Comparison CommitteeComparison::*measured_as, double offset = 0) {
      rows.Add(column, value);
      if (comparisons.empty()) return;
      const Comparison& one = comparisons[point].*measured_as;
      rows.AddSimulated(column, offset + one.measured.mean(), one.measured.standard_error(),
                        one.Score());
    };
    const CommitteeSolution& solution = theory[point];
    AddCommitteeParameters(plan, point, rows);
    add("test_mse", solution.test_mse, &CommitteeComparison::excess_mse,
        plan.grid().At(kNoise, point));
    add("excess_mse", solution.excess_mse, &CommitteeComparison::excess_mse);
    add("specialisation", solution.specialisation, &CommitteeComparison::specialisation);
    if (shows_order) AddOrderParameters(plan, solution.order, rows);
    if (!comparisons.empty())
      rows.Add("trials", static_cast<double>(comparisons[point].excess_mse.measured.count()));
    rows.AddWord("status", Name(solution.status));
    rows.EndRow();
  }
  return std::move(rows).Finish();
}

}  // namespace replicurve
