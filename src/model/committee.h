#pragma once

#include <Eigen/Core>

#include "replicurve/committee.h"

namespace replicurve {

// The first weights are w_i = sum_n r_in th_n + sqrt(rest_i) e_i. Each e_i has the squared length
// D, and is orthogonal to the others and to the teacher.
struct CommitteeStart {
  explicit CommitteeStart(const CommitteeMachine& machine);

  Eigen::MatrixXd r;
  Eigen::VectorXd rest;
};

}  // namespace replicurve
