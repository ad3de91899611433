#pragma once

#include <map>
#include <optional>
#include <vector>

#include "app/commands/real_data/held_out_method.h"
#include "theory/forecast/error_laws.h"

namespace replicurve {

// The loss is a sum over the samples, so g times the samples dilute every penalty by g. A penalty
// that is too strong for the pilot therefore costs, at that size, what one g times weaker costs on
// the pilot. This measures a student at weaker and weaker penalties, until that no longer helps.
// The learned law continues the curve of the best, and the cost comes on top.
class PenaltyLadder {
 public:
  // Keeps references to the pilot, the options and the monitor. The best ridge is found once, at
  // the largest size.
  PenaltyLadder(const Pilot& pilot, const Learner& learner, std::optional<double> ridge,
                const Options& options, const Monitor& monitor);

  [[nodiscard]] double ridge() const { return ridge_; }
  [[nodiscard]] const std::optional<ErrorLaws>& laws() const { return laws_; }  // If it converged.

  // Of the student as it was asked for.
  [[nodiscard]] const HeldOutAnswer& HeldOutAt(double samples) { return At(0, samples); }
  [[nodiscard]] ForecastPoint Beyond(double samples);

 private:
  struct Rung {
    Rung(const Pilot& pilot, Learner weakened, const Options& options, const Monitor& monitor)
        : learner(std::move(weakened)), method(pilot.data(), learner, options, monitor) {}

    Learner learner;
    HeldOutMethod method;
    std::map<double, HeldOutAnswer> answers;  // By size.
  };

  Rung& RungAt(int rung);
  const HeldOutAnswer& At(int rung, double samples);
  [[nodiscard]] int BestRung();

  const Pilot& pilot_;
  Learner learner_;
  const Options& options_;
  const Monitor& monitor_;
  std::array<double, 3> sizes_;
  std::map<int, Rung> rungs_;
  double ridge_ = kNan;
  int best_rung_ = 0;
  std::optional<ErrorLaws> laws_;
};

}  // namespace replicurve
