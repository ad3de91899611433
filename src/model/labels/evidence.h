#pragma once

#include <optional>
#include <vector>

#include "model/labels/likelihood.h"

// What a label tells of z, for a Bayes-optimal student of any law that has no closed form.
namespace replicurve {

// The likelihood of one label, as a measure over z. A label that is exactly link(z) has a point at
// each root, of the weight 1 / |link'|. Any other has a profile.
struct LabelEvidence {
  struct Root {
    double z;
    double weight;
  };

  // The likelihood Z if the teacher's output is Gaussian, and its first two derivatives in the
  // mean. With roots, the noise is one Gaussian.
  [[nodiscard]] std::array<double, 3> Smoothed(double mean, double variance,
                                               std::span<const NoiseComponent> noise) const;

  std::vector<Root> roots;
  std::optional<Profile> profile;
};

class LabelInverse {
 public:
  // An interval of z on which the law's centre is monotone, or flat.
  struct Branch {
    double low;
    double high;
    std::optional<double> level;  // Of a flat one.
  };

  LabelInverse(Teacher teacher, double signal, std::vector<NoiseComponent> noise);

  // `known` is a root, if one is known. It comes first.
  [[nodiscard]] LabelEvidence Of(double label, std::optional<double> known = {}) const;

  // They reach as far as z does.
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }

 private:
  Teacher teacher_;
  double signal_;
  std::vector<NoiseComponent> noise_;
  std::vector<Branch> branches_;
};

}  // namespace replicurve
