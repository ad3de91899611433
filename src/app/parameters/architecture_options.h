#pragma once

#include <optional>
#include <string>

#include "app/parameters/grid.h"
#include "app/parameters/options.h"
#include "replicurve/kernel.h"

namespace replicurve {

[[nodiscard]] Activation ActivationNamed(const std::string& name);

// Throws InputError for the unused options that their records alone do not reveal.
void RefuseUnusedKernelOptions(const Options& options);

// Whether the request has a kernel other than the linear one.
[[nodiscard]] bool HasNonlinearKernel(const Options& options);

// The sweeps in `outer`, followed by those of the kernel; or by those of the random features.
[[nodiscard]] Sweeps KernelSweeps(const Options& options, Sweeps outer = {});
[[nodiscard]] Sweeps FeatureSweeps(const Options& options, Sweeps outer = {});

// What --kernel or --kernel-formula names, at a point of its sweeps. `spread` is the default length
// scale.
[[nodiscard]] Kernel KernelOf(const Options& options, const Grid& grid, std::size_t point,
                              double spread);

// The random features at a point, on inputs of this dimension. Without a width they have 1.
[[nodiscard]] RandomFeatures RandomFeaturesOf(const Options& options, const Grid& grid,
                                              std::size_t point, double dimension);

// The kernel and the random features that a request names.
class Architecture {
 public:
  // `source` is the option that names the inputs.
  Architecture(const Options& options, const Parameter& source);

  [[nodiscard]] bool has_kernel() const { return kernel_.has_value(); }
  [[nodiscard]] bool has_features() const { return has_features_; }

  [[nodiscard]] std::optional<KernelModel> KernelAt(const Grid& grid, std::size_t point) const;

  // Under a budget, with the width still to be chosen.
  [[nodiscard]] std::optional<RandomFeatures> FeaturesAt(const Grid& grid, std::size_t point,
                                                         const Spectrum& inputs) const;

 private:
  const Options* options_;
  std::optional<KernelModel> kernel_;
  bool has_features_;
};

}  // namespace replicurve
