#include "app/parameters/problem_options.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/refuse.h"

namespace replicurve {
namespace {

LabelLaw LawOf(const Options& options, bool wants_classes) {
  if (options.Has("mixture")) {
    options.RefuseWith("mixture", {"teacher", "signal"});
    return LabelLaw::Mixture();
  }
  const std::string name = options.TextOr("teacher", wants_classes ? "sign" : "linear");
  if (name == "outliers" && !options.Has("outliers"))
    Refuse("--teacher outliers needs --outliers and --outlier-noise");
  return LabelLaw::Named(name == "outliers" ? "linear" : name);
}

}  // namespace

std::vector<NamedSweep> SweepsOf(const Options& options, std::initializer_list<const char*> names) {
  std::vector<NamedSweep> sweeps;
  for (const std::string name : names) {
    if (options.Has(name))
      sweeps.push_back({boost::replace_all_copy(name, "-", "_"), options.SweepOf(name)});
  }
  return sweeps;
}

Loss LossOf(const Options& options) {
  const std::string name = options.TextOr("loss", "square");
  if (name != "huber" && options.Has("huber-delta")) Refuse("--huber-delta needs --loss huber");
  return Loss::Named(name);
}

Problem FixedPartOf(const Options& options) {
  options.RefuseWith("bayes", {"loss", "ridge", "l1", "temperature", "intercept"});
  options.RefuseWith("l1", {"covariance"});  // The theory is for independent features.
  Problem problem{.loss = LossOf(options),
                  .intercept = options.Has("intercept"),
                  .student = options.Has("bayes") ? Student(Bayes{}) : Student(Minimiser{})};
  const bool separates =
      options.command().command == kThreshold && options.operands().front() == "separability";
  problem.teacher.law =
      LawOf(options, separates || problem.loss.argument() == Loss::Argument::kMargin);
  if (options.Has("prior"))
    problem.teacher.prior = options.Text("prior") == "binary" ? Prior::kBinary : Prior::kGaussian;
  if (options.Has("density") && !options.Has("prior")) problem.teacher.prior = Prior::kGaussian;
  return problem;
}

ProblemGrid::ProblemGrid(Problem fixed, const Grid& grid) : fixed_(std::move(fixed)) {
  const auto setters = std::to_array<std::pair<std::string_view, Setter>>({
      {"samples", [](Problem& p, double x) { p.samples = x; }},
      {"ridge", [](Problem& p, double x) { p.ridge = x; }},
      {"noise", [](Problem& p, double x) { p.noise = x; }},
      {"time", [](Problem& p, double x) { p.Set(Hyperparameter::kTime, x); }},
      {"ensemble", [](Problem& p, double x) { p.ensemble = x; }},
      {"l1", [](Problem& p, double x) { p.penalty.l1 = x; }},
      {"temperature", [](Problem& p, double x) { p.Set(Hyperparameter::kTemperature, x); }},
      {"huber_delta", [](Problem& p, double x) { p.loss = Loss::Huber(x); }},
      {"flip", [](Problem& p, double x) { p.teacher.flip = x; }},
      {"outliers", [](Problem& p, double x) { p.teacher.outliers = x; }},
      {"outlier_noise", [](Problem& p, double x) { p.teacher.outlier_noise = x; }},
      {"balance", [](Problem& p, double x) { p.teacher.balance = x; }},
      {"density", [](Problem& p, double x) { p.teacher.density = x; }},
  });
  for (const auto& [column, setter] : setters) {
    if (const Grid::Axis* axis = grid.Find(column)) setters_.emplace_back(axis, setter);
  }
}

void ProblemGrid::MoveTo(std::size_t point, Problem& problem) const {
  for (const auto& [axis, set] : setters_) set(problem, axis->At(point));
}

Problem ProblemGrid::Widest() const {
  Problem problem = fixed_;
  for (const auto& [axis, set] : setters_) {
    set(problem, axis->column == "time" ? 1 : std::ranges::max(axis->values));
  }
  return problem;
}

}  // namespace replicurve
