// The sites of a student with one output, averaged by the replica solver's channels.

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "base/numbers.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/real_data/convex/site_losses.h"
#include "theory/real_data/held_out.h"
#include "theory/replica/channels/channel.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;

// A site with the field h adds weight loss(gain h - offset) to the objective.
struct ScalarSite {
  Loss loss;
  double gain = 1;
  double offset = 0;
  double weight = 1;
};

// The Gaussian law of a site's argument u, and its step under the proximal map.
struct ArgumentLaw {
  ArgumentLaw(const ScalarSite& site, const CavityFields& fields, Index i)
      : mean(site.gain * fields.mean(i) - site.offset),
        deviation(std::abs(site.gain * fields.root(i))),
        step(std::max(site.weight * Square(site.gain) * fields.response(i), 1e-100)) {}

  double mean;
  double deviation;
  double step;
};

// Means over that law, in the terms of response.h.
struct ProximalMeans {
  double displacement;
  double squared;
  double shrinkage;
  double shrinkage_squared;
  double squared_error;
};

ProximalMeans MeansOver(const Loss& loss, const ArgumentLaw& law, double target) {
  constexpr double kImportance = 1e-9;  // Leaves each site about six digits.
  if (law.deviation <= 1e-8 * std::abs(law.mean)) {
    const Loss::Proximal at = loss.Prox(law.mean, law.step);
    const double displacement = -law.step * at.slope;
    const double shrinkage = law.step * at.curvature;
    return {displacement, Square(displacement), shrinkage, Square(shrinkage),
            Square(at.point - target)};
  }
  Population population{.loss = loss, .target = target};
  population.density.AddGaussian(1, Jet(law.mean), Jet(Square(law.deviation)), 0, 1);
  population.density.Coarsen(kImportance);
  Response sums;
  Respond(population, Jet(law.step), 0, sums);
  return {sums.intercept.a / sums.mass, sums.squared.a / sums.mass, sums.shrinkage.a / sums.mass,
          sums.shrinkage_squared / sums.mass, sums.squared_error / sums.mass};
}

class OneOutput final : public SiteLosses {
 public:
  OneOutput(const DataSet& data, const ArrayXd& counts, const Learner& learner,
            const Design& design)
      : data_(data),
        y_(data.labels.col(0)),
        shares_(counts / counts.sum()),
        on_margins_(learner.IsClassifierOn(data)),
        loss_(on_margins_ ? learner.loss.OnMargins() : learner.loss),
        estimates_label_(!on_margins_ && loss_.predicts_label()),
        centre_(estimates_label_ && learner.intercept ? y_.mean() : 0) {
    std::map<double, Loss> at_label;
    for (Index i = 0; i < y_.size(); ++i) {
      const double y = y_(i);
      if (loss_.by_label() && !at_label.contains(y)) at_label.emplace(y, loss_.AtLabel(y));
      sites_.push_back({loss_.by_label() ? at_label.at(y) : loss_, on_margins_ ? y : 1,
                        on_margins_ || loss_.by_label() ? 0 : y,
                        counts(i) * learner.selection.Weight(y, 0)});
    }
    const Loss shape = learner.penalty.shape ? *learner.penalty.shape : Loss::Absolute();
    for (const double deviation : design.deviations)
      sites_.push_back({shape, 1 / deviation, 0, learner.penalty.l1});
  }

  [[nodiscard]] CavityFields Guess() const override {
    const Index size = std::ssize(sites_);
    const double unit = estimates_label_ ? std::sqrt((y_ - centre_).square().mean()) : 1;
    CavityFields fields{MatrixXd::Zero(size, 1), MatrixXd::Constant(size, 1, unit),
                        MatrixXd::Constant(size, 1, 0.1)};
    fields.mean.topRows(y_.size()).setConstant(centre_);
    return fields;
  }

  [[nodiscard]] SiteResponses Respond(const CavityFields& fields) const override {
    SiteResponses responses(std::ssize(sites_), 1);
    for (Index i = 0; const ScalarSite& site : sites_) {
      const ProximalMeans means = MeansOver(site.loss, {site, fields, i}, 0);
      const double v = fields.response(i);
      responses.force(i) = means.displacement / (site.gain * v);
      responses.squared(i) = means.squared / Square(site.gain * v);
      responses.curvature(i) = means.shrinkage / v;
      responses.curvature_squared(i++) = means.shrinkage_squared / Square(v);
    }
    return responses;
  }

  [[nodiscard]] ArrayXd Errors(const CavityFields& fields) const override {
    if (data_.classifies()) {
      return ArrayXd::NullaryExpr(y_.size(), [&](Index i) {
        return ChanceOfPositive(-y_(i) * fields.mean(i), Square(fields.root(i)));
      });
    }
    return estimates_label_ ? SquaredErrors(fields)
                            : ArrayXd(fields.root.col(0).head(y_.size()).array().square());
  }

  [[nodiscard]] double SquaredScale(const CavityFields& fields) const override {
    return estimates_label_ ? SquaredErrors(fields).mean() : kInfinity;
  }

  [[nodiscard]] Quantities<double> Measure(const CavityFields& fields) const override {
    Quantities<double> found;
    AddTestLosses(fields, found);
    AddTrainingErrors(fields, found);
    if (estimates_label_) found.test_mse = (shares_ * SquaredErrors(fields)).sum();
    if (!data_.classifies()) return found;
    const ArrayXd wrong = shares_ * Errors(fields);
    const auto recall = [&](double y) {
      return 1 - (y_ == y).select(wrong, 0).sum() / (y_ == y).select(shares_, 0).sum();
    };
    found.test_error_rate = wrong.sum();
    found.test_sensitivity = recall(1);
    found.test_specificity = recall(-1);
    return found;
  }

 private:
  [[nodiscard]] ArrayXd SquaredErrors(const CavityFields& fields) const {
    return (fields.mean.col(0).head(y_.size()).array() - y_).square() +
           fields.root.col(0).head(y_.size()).array().square();
  }

  void AddTestLosses(const CavityFields& fields, Quantities<double>& found) const {
    static const auto nodes = NormalTrapezoid<41>(0.3);
    const double logit_scale = on_margins_ ? loss_.logit_scale() : 0;
    double brier = 0;
    found.test_loss = 0;
    for (Index i = 0; i < y_.size(); ++i) {
      const ArgumentLaw law(sites_[i], fields, i);
      for (const auto& [z, weight] : nodes) {
        const double u = law.mean + law.deviation * z;
        found.test_loss += shares_(i) * weight * sites_[i].loss(u).value;
        if (logit_scale > 0) brier += shares_(i) * weight / Square(1 + std::exp(logit_scale * u));
      }
    }
    if (logit_scale > 0) found.test_brier = brier;
  }

  // The proximal map is increasing, so one value of u parts the right classes from the wrong.
  void AddTrainingErrors(const CavityFields& fields, Quantities<double>& found) const {
    double squares = 0;
    double wrong = 0;
    for (Index i = 0; i < y_.size(); ++i) {
      const ScalarSite& site = sites_[i];
      const ArgumentLaw law(site, fields, i);
      if (estimates_label_)
        squares += shares_(i) * MeansOver(site.loss, law, y_(i) - site.offset).squared_error;
      if (!data_.classifies()) continue;
      const double divide = law.step * site.loss(-site.offset).slope - site.offset;
      wrong += shares_(i) *
               ChanceOfPositive(y_(i) * site.gain * (divide - law.mean), Square(law.deviation));
    }
    if (estimates_label_) found.train_mse = squares;
    if (data_.classifies()) found.train_error_rate = wrong;
  }

  const DataSet& data_;
  ArrayXd y_;
  ArrayXd shares_;
  bool on_margins_;
  Loss loss_;
  bool estimates_label_;
  double centre_;
  std::vector<ScalarSite> sites_;
};

}  // namespace

std::unique_ptr<SiteLosses> LossesOfOneOutput(const DataSet& data, const ArrayXd& counts,
                                              const Learner& learner, const Design& design) {
  return std::make_unique<OneOutput>(data, counts, learner, design);
}

}  // namespace replicurve
