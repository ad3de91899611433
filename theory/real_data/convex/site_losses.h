#pragma once

#include <Eigen/Core>
#include <memory>

#include "base/numbers.h"
#include "replicurve/data_set.h"
#include "replicurve/quantities.h"
#include "theory/real_data/convex/posterior.h"

// The half of the cavity method that knows the loss. Arrays are laid out as in posterior.h.
namespace replicurve {

// Over training sets that lack a site, its fields are Gaussian.
struct CavityFields {
  Eigen::MatrixXd mean;      // m
  Eigen::MatrixXd root;      // The symmetric square root of their covariance, sigma.
  Eigen::MatrixXd response;  // v: how far a force on the site would move them.
};

// Means over those fields, for a site that is then trained on. It has the force g = -loss' and the
// curvature d = loss'' / (1 + v loss'') at the proximal point.
struct SiteResponses {
  SiteResponses(Eigen::Index sites, Eigen::Index outputs)
      : force(sites, outputs),
        squared(sites, outputs * outputs),
        curvature(sites, outputs * outputs),
        curvature_squared(sites) {}

  Eigen::MatrixXd force;
  Eigen::MatrixXd squared;  // g g'
  Eigen::MatrixXd curvature;
  Eigen::VectorXd curvature_squared;  // Summed over its entries.
};

class SiteLosses {
 public:
  virtual ~SiteLosses() = default;

  // Fields of about the right size, from which to start.
  [[nodiscard]] virtual CavityFields Guess() const = 0;

  [[nodiscard]] virtual SiteResponses Respond(const CavityFields& fields) const = 0;

  // Each point's main error when it is held out: the chance of a wrong class, or else its squared
  // error, or for a student that estimates no label the variance of its output.
  [[nodiscard]] virtual Eigen::ArrayXd Errors(const CavityFields& fields) const = 0;

  // The square of the size beside which a change of the fields must be small, if that can be less
  // than their spread.
  [[nodiscard]] virtual double SquaredScale(const CavityFields& /*fields*/) const {
    return kInfinity;
  }

  // Those that need only one point's fields at a time.
  [[nodiscard]] virtual Quantities<double> Measure(const CavityFields& fields) const = 0;
};

// Each keeps references to the data and the counts, which say how many copies each point stands
// for. Any convex loss of one output, with any penalty; and the softmax, whose C is K - 1.
[[nodiscard]] std::unique_ptr<SiteLosses> LossesOfOneOutput(const DataSet& data,
                                                            const Eigen::ArrayXd& counts,
                                                            const Learner& learner,
                                                            const Design& design);
[[nodiscard]] std::unique_ptr<SiteLosses> LossesOfSoftmax(const DataSet& data,
                                                          const Eigen::ArrayXd& counts);

}  // namespace replicurve
