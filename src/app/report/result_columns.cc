#include "app/report/result_columns.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "io/results/columns.h"
#include "model/labels/many_classes.h"
#include "model/quantity_table.h"

namespace replicurve {
namespace {

using S = Solution;

class ColumnList {
 public:
  void Measured(std::initializer_list<std::string_view> names, bool applies = true) {
    for (const std::string_view name : names) {
      const Quantity& quantity = *std::ranges::find(kQuantities, name, &Quantity::name);
      if (applies) Add({name, quantity.value, quantity.estimate});
    }
  }

  void Predicted(std::string_view name, double Solution::*theory, bool applies = true) {
    if (applies) Add({name, theory});
  }

  void Add(const ResultColumn& column) {
    if (std::ranges::count(columns, column.name, &ResultColumn::name) == 0)
      columns.push_back(column);
  }

  std::vector<ResultColumn> columns;
};

void AddRidgeRegression(const Problem& problem, bool gaussian, ColumnList& list) {
  list.Measured({"test_mse", "excess_mse"});
  if (problem.ensemble > 0)
    return list.Measured(
        {"bias", "variance", "variance_data", "variance_noise", "variance_features"});
  list.Measured({"shifted_mse"}, problem.shift != nullptr);
  list.Measured({"train_mse"});
  if (std::isfinite(problem.time())) return;
  list.Measured({"bias", "variance"}, gaussian);
  list.Predicted("bias", &S::bias);
  list.Predicted("variance", &S::variance);
  list.Measured({"free_energy"});
  list.Predicted("kappa", &S::kappa);
  list.Predicted("gamma", &S::gamma);
  list.Predicted("effective_dimension", &S::effective_dimension);
}

void AddBayes(const Teacher& teacher, ColumnList& list) {
  const bool classes = teacher.classifies();
  list.Measured({"test_error_rate", "test_sensitivity", "test_specificity"}, classes);
  list.Measured({"test_auc"}, classes && teacher.law.has_closed_posterior());
  list.Measured({"test_mse", "excess_mse"}, teacher.law.is_linear());
  list.Predicted("test_mse", &S::test_mse, !classes);
  list.Measured({"mmse", "m", "q"});
  list.Predicted("free_energy", &S::free_energy);
  list.Measured({"uninformed_error_rate"}, classes);
  list.Measured({"uninformed_mmse"});
  list.Predicted("uninformed_free_energy", &S::uninformed_free_energy);
  list.Predicted("informed_error_rate", &S::informed_error_rate, classes);
  list.Predicted("informed_mmse", &S::informed_mmse);
  list.Predicted("informed_free_energy", &S::informed_free_energy);
  list.Predicted("residual", &S::residual);
}

void AddSaddlePoint(const Problem& problem, bool own_features, ColumnList& list) {
  const bool classes = problem.teacher.classifies();
  const Loss loss = classes ? problem.loss.OnMargins() : problem.loss;
  const bool regresses = problem.loss.predicts_label() && !(classes && problem.loss.for_classes());
  const bool gibbs = problem.temperature() > 0;
  list.Predicted("kept_samples", &S::kept_samples, problem.selection.keep() != nullptr);
  list.Measured({"test_error_rate", "train_error_rate"}, classes);
  list.Measured({"test_sensitivity", "test_specificity", "test_auc"}, classes);
  list.Measured({"test_mse"}, regresses);
  list.Measured({"excess_mse"}, problem.teacher.law.is_linear());
  list.Measured({"train_mse"}, regresses);
  list.Measured({"posterior_mean_error_rate"}, gibbs && classes);
  list.Measured({"posterior_mean_mse"}, gibbs && regresses);
  list.Measured({"test_loss", "train_loss"});
  list.Measured({"free_energy"}, !gibbs);
  list.Predicted("free_energy", &S::free_energy, gibbs);
  list.Measured({"calibration"}, loss.logit_scale() > 0);
  const auto [low, high] =
      classes || !loss.by_label() ? loss.AtLabel(1).minimisers() : Loss::Interval();
  list.Measured({"support_fraction"}, !gibbs && low < high);
  list.Measured({"nonzero_fraction"}, !problem.penalty.none());
  list.Measured({"intercept"}, problem.intercept);
  list.Measured({"m", "q"});
  list.Measured({"coefficient_bias", "coefficient_variance"},
                own_features && !problem.teacher.law.is_mixture());
  list.Predicted("v", &S::v);
  list.Predicted("effective_dimension", &S::effective_dimension);
  list.Predicted("replicon", &S::replicon);
  list.Predicted("residual", &S::residual);
}

void AddManyClasses(ColumnList& list) {
  list.Measured({"test_error_rate", "train_error_rate", "test_loss", "train_loss", "m", "q"});
  list.Predicted("v", &S::v);
  list.Predicted("residual", &S::residual);
}

}  // namespace

std::vector<ResultColumn> ResultColumns(const Problem& problem, const ColumnChoices& choices) {
  ColumnList list;
  if (problem.teacher.law.many_classes() != nullptr) {
    AddManyClasses(list);
  } else if (problem.IsRidgeRegression()) {
    AddRidgeRegression(problem, choices.gaussian, list);
    if (choices.comparable && problem.ensemble == 0 && std::isinf(problem.time()))
      AddSaddlePoint(problem, choices.own_features, list);
  } else if (problem.sgd() != nullptr) {
    list.Measured({"test_mse", "excess_mse"});
    list.Measured({"train_mse"}, std::isfinite(problem.samples));
  } else if (problem.bayes()) {
    AddBayes(problem.teacher, list);
  } else {
    AddSaddlePoint(problem, choices.own_features, list);
  }
  list.Predicted("local_exponent", &S::local_exponent, choices.exponent);
  return list.columns;
}

std::span<const std::string> RecallColumns(const Problem& problem) {
  const ManyClasses* classes = problem.teacher.law.many_classes();
  if (classes == nullptr) return {};
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (int k = 1; k <= kMostClasses; ++k) all.push_back(RecallColumn(std::to_string(k)));
    return all;
  }();
  return std::span(names).first(std::min(classes->shares.size(), names.size()));
}

Scatter ScatterOfRecall(double recall, const Solution& solution) {
  return {std::min(recall, 1 - recall) + solution.test_error_rate, kNan, 0};
}

// Student's t has the moments of lower order than its degrees of freedom.
bool HasVariance(std::string_view column, const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  if (teacher.noise_law != NoiseLaw::kStudent || teacher.classifies() || problem.bayes())
    return true;
  const double growth = problem.loss.growth();
  const double order = column == "train_mse"                                  ? 2
                       : column.ends_with("_loss") || column == "free_energy" ? growth
                       : column == "m" || column == "coefficient_bias" || column == "intercept"
                           ? growth - 1
                           : 2 * std::min(growth - 1, 1.0);
  return teacher.noise_dof > 2 * order;
}

Scatter ScatterOf(const ResultColumn& column, const Problem& problem, const Solution& solution) {
  const std::string_view name = column.name;
  const double own = solution.*column.theory;
  const double per_point = 1 / problem.samples;
  if (name == "excess_mse" || name == "variance") return {solution.test_mse, 0, 0};
  if (name == "bias" || name.starts_with("variance_")) return {solution.test_mse, kNan, 0};
  if (name == "test_mse" && !std::isnan(solution.excess_mse))
    return {own, own - solution.excess_mse, 0};
  if (name == "train_error_rate") return {std::max(own, solution.test_error_rate), 0, per_point};
  if (name.starts_with("train_") && problem.loss.kinked()) {  // A few points may carry it all.
    return {std::fmax(own, solution.test_loss), 0, 0};
  }
  if (name == "calibration") return {solution.test_error_rate, kNan, 0};
  if (name == "test_sensitivity" || name == "test_specificity" || name == "test_auc")
    return ScatterOfRecall(own, solution);
  if (name == "coefficient_bias")
    return {std::abs(own) * (1 + solution.q / std::abs(solution.m)), kNan, 0};
  if (name == "coefficient_variance") return {solution.q, 0, 0};
  if (name.ends_with("_loss") || name == "free_energy") {  // A formula may be negative.
    if (problem.loss.formula() != nullptr || problem.penalty.shape)
      return {std::abs(own) + std::abs(solution.test_loss), kNan, 0};
  }
  if (name == "intercept") return {std::abs(own) + std::sqrt(solution.q), kNan, 0};
  if (name == "m" || name == "q")
    return {std::abs(own) + (problem.bayes() ? solution.mmse : solution.q), kNan, 0};
  return {own, 0, name.ends_with("_fraction") ? per_point : 0};
}

}  // namespace replicurve
