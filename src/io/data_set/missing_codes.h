#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Numbers such as -999 that stand for a missing value.
namespace replicurve {

// Watches a table's rows go by, to tell which few columns need a closer look.
class CodeWatch {
 public:
  explicit CodeWatch(std::size_t columns);

  void Add(std::span<const double> row);
  [[nodiscard]] bool MayHoldCodes(std::size_t column) const;

 private:
  std::vector<double> least_;
  std::vector<double> most_;
  std::vector<bool> has_nines_;
  std::size_t rows_ = 0;
};

// The values of a column that are spelt like codes and do not belong with its other values. It is
// one of so many `columns`.
[[nodiscard]] std::vector<double> MissingCodesIn(std::span<const double> column,
                                                 std::size_t columns);

}  // namespace replicurve
