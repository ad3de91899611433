#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "replicurve/formula.h"

namespace replicurve {

class Expression;

// Which samples a student trains on, and how much each counts. Both are formulas in the label y and
// in z, the teacher's output plus the noise. Test errors are over all points, unweighted. A
// Selection is immutable, and cheap to copy.
class Selection {
 public:
  Selection() = default;  // Every sample counts once.

  // `weight` multiplies a sample's loss, and `keep` is the probability that it is kept.
  explicit Selection(const std::optional<Formula>& weight, const std::optional<Formula>& keep = {});

  [[nodiscard]] bool none() const { return !weight_ && !keep_; }
  [[nodiscard]] Selection With(std::string_view name, double value) const;

  // Each throws InputError for a value out of range. A sample of weight 0 is not kept.
  [[nodiscard]] double Weight(double y, double z) const;
  [[nodiscard]] double Keep(double y, double z) const;

  [[nodiscard]] bool uses_label() const;
  [[nodiscard]] bool uses_output() const;  // z

  // For the library's own sources. Null if there is none.
  [[nodiscard]] const Expression* weight() const { return weight_.get(); }
  [[nodiscard]] const Expression* keep() const { return keep_.get(); }

  bool operator==(const Selection&) const = default;  // Whether one is a copy of the other.

 private:
  std::shared_ptr<const Expression> weight_;
  std::shared_ptr<const Expression> keep_;
};

}  // namespace replicurve
