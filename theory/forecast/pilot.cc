#include "theory/forecast/pilot.h"

#include <algorithm>
#include <cmath>

#include "theory/real_data/assumptions.h"
#include "theory/real_data/auc.h"
#include "theory/real_data/methods/spectral.h"

namespace replicurve {
namespace {

double MostModes(const DataSet& data, const Learner& learner, const PoolBasis& basis) {
  const double features = static_cast<double>(data.inputs.rows()) + basis.constants;
  const bool linear = !data.is_gram && !learner.kernel;
  if (2 * basis.rank() < basis.size() || (linear && features < basis.size())) return basis.rank();
  return linear ? features : kInfinity;
}

}  // namespace

std::array<double, 3> TrainedCurveSizes(double pilot_size) {
  const double size = std::max(std::floor(0.9 * pilot_size), 2.0);
  return {size, std::max(std::round(size / 2), 2.0), std::max(std::round(size / 4), 2.0)};
}

Pilot::Pilot(const DataSet& data, const Learner& learner, int threads, const Monitor& monitor)
    : data_(data),
      basis_(data, {.kernel = learner.kernel, .intercept = learner.intercept}, 0, threads, monitor),
      path_(basis_, threads),
      most_modes_(MostModes(data, learner, basis_)),
      best_curve_{
          size(),
          {At(size(), {}), At(std::max(size() / 2, 2.0), {}), At(std::max(size() / 4, 2.0), {})},
          /*is_ridge_regression=*/true} {}

Pilot::Point Pilot::At(double samples, std::optional<double> given, bool checked) const {
  double ridge = given ? *given / basis_.unit : path_.BestAt(samples).ridge;
  if (ridge < 1e6 * FiniteRidge(basis_, 0)) ridge = 0;
  Point point{{}, StatusAt(basis_, samples, ridge, size()), given.value_or(ridge * basis_.unit)};
  if (point.status != Status::kOk) return point;

  ridge = FiniteRidge(basis_, ridge);
  const LeaveOneOut left_out(basis_, PoolRidge(basis_, samples, ridge));
  const HeldOut held_out = left_out.Predict(data_, samples, ridge);
  const std::unique_ptr<PoolResponse> response = left_out.ResponseAt(samples, ridge);
  static_cast<Quantities<double>&>(point) = held_out.Errors(data_);
  if (data_.classifies() && data_.labels.cols() == 1)
    point.test_auc = LeavePairOutAuc(data_, held_out, *response);
  if (checked && samples < size() &&
      !AssumptionsHold(data_, samples, held_out, *response,
                       RidgeMismatch(held_out, *response, ridge)))
    point.status = Status::kApproximate;
  return point;
}

}  // namespace replicurve
