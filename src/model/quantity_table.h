#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "replicurve/estimate.h"
#include "replicurve/quantities.h"

namespace replicurve {

// A single number of Quantities, for loops over all of them.
struct Quantity {
  std::string_view name;
  double Quantities<double>::*value;
  Estimate Quantities<Estimate>::*estimate;
};

#define REPLICURVE_QUANTITY(field) \
  Quantity { #field, &Quantities < double> ::field, &Quantities < Estimate> ::field }

inline constexpr std::array kQuantities = {
    REPLICURVE_QUANTITY(test_error_rate),
    REPLICURVE_QUANTITY(train_error_rate),
    REPLICURVE_QUANTITY(test_mse),
    REPLICURVE_QUANTITY(test_auc),
    REPLICURVE_QUANTITY(test_sensitivity),
    REPLICURVE_QUANTITY(test_specificity),
    REPLICURVE_QUANTITY(test_r2),
    REPLICURVE_QUANTITY(excess_mse),
    REPLICURVE_QUANTITY(train_mse),
    REPLICURVE_QUANTITY(bias),
    REPLICURVE_QUANTITY(variance),
    REPLICURVE_QUANTITY(variance_data),
    REPLICURVE_QUANTITY(variance_noise),
    REPLICURVE_QUANTITY(variance_features),
    REPLICURVE_QUANTITY(shifted_mse),
    REPLICURVE_QUANTITY(test_loss),
    REPLICURVE_QUANTITY(train_loss),
    REPLICURVE_QUANTITY(free_energy),
    REPLICURVE_QUANTITY(posterior_mean_error_rate),
    REPLICURVE_QUANTITY(posterior_mean_mse),
    REPLICURVE_QUANTITY(calibration),
    REPLICURVE_QUANTITY(calibration_slope),
    REPLICURVE_QUANTITY(test_brier),
    REPLICURVE_QUANTITY(support_fraction),
    REPLICURVE_QUANTITY(nonzero_fraction),
    REPLICURVE_QUANTITY(intercept),
    REPLICURVE_QUANTITY(m),
    REPLICURVE_QUANTITY(q),
    REPLICURVE_QUANTITY(coefficient_bias),
    REPLICURVE_QUANTITY(coefficient_variance),
    REPLICURVE_QUANTITY(mmse),
    REPLICURVE_QUANTITY(uninformed_error_rate),
    REPLICURVE_QUANTITY(uninformed_mmse),
};
static_assert(sizeof(Quantities<double>) ==
              kQuantities.size() * sizeof(double) + sizeof(std::vector<double>));

#undef REPLICURVE_QUANTITY

}  // namespace replicurve
