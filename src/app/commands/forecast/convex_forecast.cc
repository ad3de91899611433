// Any other convex student: its held-out curve within the pilot, and the learned law beyond. The
// best ridge is found once, at the end of that curve.

#include <algorithm>
#include <cmath>

#include "app/commands/forecast/student_forecast.h"
#include "app/commands/real_data/held_out_method.h"
#include "base/refuse.h"
#include "theory/forecast/error_laws.h"

namespace replicurve {
namespace {

class ContinuedCurve final : public StudentForecast {
 public:
  ContinuedCurve(const DataSet& data, const Learner& learner, const Options& options,
                 const Monitor& monitor)
      : StudentForecast(static_cast<double>(data.size())),
        pilot_(data, learner, options.threads(), monitor),
        method_(data, learner, options, monitor),
        sizes_(TrainedCurveSizes(pilot_size())) {}

  [[nodiscard]] double largest_held_out_size() const override { return sizes_.front(); }
  [[nodiscard]] bool HasSignal(RidgeChoice ridge) override {
    const Curve& curve = CurveFor(ridge);
    return !curve.laws || curve.laws->has_signal();
  }

 private:
  struct Curve {
    Status status;
    double ridge;
    std::optional<ErrorLaws> laws;
  };

  const HeldOutAnswer& HeldOutAt(double samples, RidgeChoice ridge) {
    const std::pair key(std::max(std::round(samples), 2.0), ridge);
    if (!answers_.contains(key)) {
      const PoolPoint point{key.first, ridge};
      const HeldOutAnswer& answer = answers_[key] = method_.Answer({&point, 1}).front();
      if (!std::isnan(answer.ridge)) answers_.try_emplace({key.first, answer.ridge}, answer);
    }
    return answers_[key];
  }

  const Curve& CurveFor(RidgeChoice choice) {
    if (const auto found = curves_.find(choice); found != curves_.end()) return found->second;
    const double ridge = choice ? *choice : HeldOutAt(sizes_.front(), choice).ridge;
    PilotCurve curve{sizes_.front(), {}, /*is_ridge_regression=*/false};
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      if (std::isnan(ridge) || HeldOutAt(sizes_.at(i), ridge).status == Status::kNotConverged)
        return curves_.emplace(choice, Curve{Status::kNotConverged, ridge, {}}).first->second;
      curve.errors.at(i) = HeldOutAt(sizes_.at(i), ridge);
    }
    return curves_.emplace(choice, Curve{Status::kOk, ridge, ErrorLaws(pilot_, curve)})
        .first->second;
  }

  Point Find(double samples, RidgeChoice choice) override {
    const Curve& curve = CurveFor(choice);
    if (!curve.laws) return {{curve.status, curve.ridge}};
    if (samples > sizes_.front()) return {curve.laws->Beyond(samples, curve.ridge), "extrapolated"};
    const HeldOutAnswer& answer = HeldOutAt(samples, curve.ridge);
    return {curve.laws->Around(answer, answer.status, curve.ridge), answer.MethodName()};
  }

  // Within the pilot, sizes are halved until the target is out of reach, and joined by lines.
  NeededSize RoughSize(ForecastMember member, double target, RidgeChoice choice) override {
    const Curve& curve = CurveFor(choice);
    if (!curve.laws) return {Status::kNotConverged};
    std::vector<double> sizes = {sizes_.front()};
    const auto forecast_at = [&](double samples) -> ForecastPoint {
      if (samples >= sizes.front()) return At(samples, choice);
      while (sizes.back() >= 4 &&
             Shortfall(member, At(sizes.back(), choice)).low <= Shortfall(member, target))
        sizes.push_back(std::round(sizes.back() / 2));
      const auto below = std::ranges::lower_bound(sizes, samples, std::greater());
      if (below == sizes.end()) return {Status::kDiverges};
      const double along = std::log(samples / *below) / std::log(below[-1] / *below);
      ForecastPoint point = At(*below, choice);
      for (const auto end : {&Uncertain::value, &Uncertain::low, &Uncertain::high})
        point.*member.*end =
            std::lerp(point.*member.*end, At(below[-1], choice).*member.*end, along);
      return point;
    };
    return SearchNeededSize(*curve.laws, forecast_at, member, target);
  }

  Pilot pilot_;
  HeldOutMethod method_;
  std::array<double, 3> sizes_;
  std::map<std::pair<double, RidgeChoice>, HeldOutAnswer> answers_;
  std::map<RidgeChoice, Curve> curves_;
};

}  // namespace

std::unique_ptr<StudentForecast> ConvexForecast(const DataSet& pilot, const Learner& learner,
                                                const Options& options, const Monitor& monitor) {
  Check(pilot, learner);
  if (!pilot.classifies() && !learner.loss.predicts_label())
    Refuse("a forecast needs an error rate or test_mse, and this loss does not predict the label");
  return std::make_unique<ContinuedCurve>(pilot, learner, options, monitor);
}

}  // namespace replicurve
