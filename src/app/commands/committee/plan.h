#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/parameters/options.h"
#include "replicurve/committee.h"

namespace replicurve {

// The learning curves that a request asks for. Each is a run of the grid's last axis, the size.
class CommitteePlan {
 public:
  explicit CommitteePlan(const Options& options);  // Throws InputError.

  // The theory at more sizes, so that its curves are drawn smooth.
  [[nodiscard]] CommitteePlan Refined() const;

  [[nodiscard]] const Options& options() const { return *options_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Grid::Axis& sizes() const { return grid_.axes().back(); }
  [[nodiscard]] std::size_t curve_length() const { return sizes().values.size(); }
  [[nodiscard]] std::size_t curves() const { return grid_.size() / curve_length(); }
  [[nodiscard]] bool simulated() const { return simulated_; }

  [[nodiscard]] CommitteeMachine MachineAt(std::size_t point) const;
  [[nodiscard]] double SamplesAt(std::size_t point) const;  // In whole batches, if simulated.
  [[nodiscard]] CommitteeExperiment ExperimentOf(std::size_t curve) const;
  [[nodiscard]] std::vector<double> SampleRatiosOf(std::size_t curve) const;

  // The largest student and teacher.
  [[nodiscard]] int student_units() const { return student_units_; }
  [[nodiscard]] int teacher_units() const { return teacher_units_; }

  // "sample_ratio = 100, sgd = 0.5": the size, and whatever else is swept.
  [[nodiscard]] std::string Describe(std::size_t point) const;

 private:
  CommitteePlan(const Options& options, Sweeps sweeps, bool simulated);

  const Options* options_;
  Sweeps sweeps_;
  int student_units_;
  int teacher_units_;
  Grid grid_;
  Activation activation_;
  bool trains_readout_;
  bool simulated_;
};

}  // namespace replicurve
