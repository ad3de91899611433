#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/array.h"
#include "io/text/sheet.h"
#include "replicurve/data_set.h"

namespace replicurve {

using Places = std::vector<std::size_t>;  // Of rows or of columns.

enum class Role { kFeature, kEncoded, kLabel, kGroup, kIgnored };

struct ColumnInfo {
  Role role = Role::kFeature;
  bool as_is = false;          // It is no row counter, and no number in it marks a missing value.
  bool mark_in_doubt = false;  // Its words, such as 1.250, are numbers with either decimal mark.
  bool is_text = false;        // It has more words than numbers; fewer are faults, not categories.
  std::size_t words = 0;       // The cells that are neither numbers nor missing.
  std::string unit;
};

// Fills in the numbers of each column whose words are all amounts of one unit, as in "1,200 kg".
// Cells with a unit stay among the words as well.
void ReadAmounts(Sheet& sheet, std::optional<char> decimal_mark, std::span<ColumnInfo> found);

// The rows of a data file in any format: numbers, and in a table also words and column names.
class Frame {
 public:
  Frame(const Input& input, const DataFiles& options);  // Throws InputError.

  // The number of rows in each file settles what the other leaves open: whether a list is a row,
  // and whether a first row is a header. Throws InputError unless the rows then agree.
  friend void MatchRows(Frame& inputs, Frame& labels);

  [[nodiscard]] const std::string& name() const { return numbers_.name; }
  [[nodiscard]] std::size_t rows() const { return numbers_.rows; }
  [[nodiscard]] std::size_t columns() const { return numbers_.columns; }
  [[nodiscard]] bool is_libsvm() const { return is_libsvm_; }
  [[nodiscard]] bool is_array() const { return table_.lines.empty() && header().empty(); }
  [[nodiscard]] const std::vector<std::string>& header() const { return table_.header; }
  [[nodiscard]] const std::vector<std::string>& left_out() const { return table_.left_out; }

  [[nodiscard]] const ColumnInfo& operator[](std::size_t column) const { return columns_[column]; }
  ColumnInfo& operator[](std::size_t column) { return columns_[column]; }
  [[nodiscard]] Places Having(Role role) const;

  // By name, or by position from 1.
  [[nodiscard]] std::optional<std::size_t> Find(const std::string& column) const;
  [[nodiscard]] std::string NameOf(std::size_t column) const;
  [[nodiscard]] std::string ListColumns() const;

  // NaN stands for a word, or a number that marks a missing value.
  void ReadRow(std::size_t row, std::span<double> values) const;
  [[nodiscard]] std::vector<double> ReadColumn(std::size_t column) const;
  [[nodiscard]] double At(std::size_t row, std::size_t column) const {
    return NanIfMissing(numbers_.At(row, column), column);
  }

  // Null if the cell is a number without a unit.
  [[nodiscard]] const std::string* WordAt(std::size_t row, std::size_t column) const;
  [[nodiscard]] bool IsMissing(std::size_t row, std::size_t column) const;

  // For messages: the cell's place, and that with the reason why it is no number.
  [[nodiscard]] std::string Locate(std::size_t row, std::size_t column) const {
    return table_.Locate(row, column);
  }
  [[nodiscard]] std::string Fault(std::size_t row, std::size_t column) const;

 private:
  [[nodiscard]] double NanIfMissing(double value, std::size_t column) const;
  [[nodiscard]] bool lacks_header() const { return !is_array() && header().empty(); }
  void TakeTable(Sheet sheet, const DataFiles& options);
  void CountWords();
  void TakeFirstRowAsHeader();
  void ExpectRows(std::size_t count);

  Array numbers_;
  Sheet table_;  // Without its numbers. Of an array it has only the names.
  std::vector<ColumnInfo> columns_;
  std::vector<double> missing_codes_;
  bool is_libsvm_ = false;
};

}  // namespace replicurve
