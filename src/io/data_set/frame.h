#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "io/array.h"
#include "io/data_set/amounts.h"
#include "io/text/sheet.h"
#include "replicurve/input.h"

namespace replicurve {

// What the user says of a file.
struct Hints {
  std::vector<std::string> expected_names;  // A row that has one of these is the header.
  std::vector<std::string> missing_marks;
  std::optional<char> decimal_mark;
};

// The rows of a data file in any format: numbers, and in text also words and column names.
class Frame {
 public:
  Frame(const Input& input, const Hints& hints);  // Throws InputError.

  [[nodiscard]] const std::string& name() const { return numbers_.name; }
  [[nodiscard]] std::size_t rows() const { return numbers_.rows - first_row_; }
  [[nodiscard]] std::size_t columns() const { return numbers_.columns; }
  [[nodiscard]] bool is_libsvm() const { return is_libsvm_; }
  [[nodiscard]] const std::vector<std::string>& row_names() const { return text_.row_names; }
  [[nodiscard]] const std::vector<std::string>& header() const { return text_.header; }
  [[nodiscard]] bool is_array() const { return text_.lines.empty() && text_.header.empty(); }
  [[nodiscard]] const std::vector<std::string>& left_out() const { return text_.left_out; }

  // The number of rows in another file settles what this one leaves open: whether a list is a row,
  // and whether a first row of words or of column numbers is a header.
  void ExpectRows(std::size_t count);

  // Two files that both start with column numbers both have a header.
  friend void DropColumnNumbers(Frame& inputs, Frame& labels);

  // By name, or by position from 1.
  [[nodiscard]] std::optional<std::size_t> Find(const std::string& column) const;
  [[nodiscard]] std::string NameOf(std::size_t column) const;
  [[nodiscard]] std::string ListColumns() const;

  // NaN stands for a word, or a number that marks a missing value.
  void ReadRow(std::size_t row, std::span<double> values) const;
  [[nodiscard]] std::vector<double> ReadColumn(std::size_t column) const;
  [[nodiscard]] double At(std::size_t row, std::size_t column) const;

  // From now on no number in this column marks a missing value.
  void Trust(std::size_t column) { trusted_.insert(column); }
  [[nodiscard]] bool IsTrusted(std::size_t column) const { return trusted_.contains(column); }

  // Those that are neither numbers nor marks for missing ones.
  [[nodiscard]] std::size_t CountWords(std::size_t column) const {
    return text_columns_.empty() ? 0 : text_columns_[column].words;
  }

  // More words than numbers. A stray word among numbers is a fault, not a category.
  [[nodiscard]] bool HasText(std::size_t column) const {
    return !text_columns_.empty() && text_columns_[column].words > text_columns_[column].numbers;
  }

  [[nodiscard]] AmountColumn AmountsIn(std::size_t column) const {
    return amounts_.empty() ? AmountColumn() : amounts_[column];
  }

  // Null if the cell is a number without a unit.
  [[nodiscard]] const std::string* WordAt(std::size_t row, std::size_t column) const;
  [[nodiscard]] bool IsMissing(std::size_t row, std::size_t column) const;

  // For messages: the cell's place, and that with the reason why it is no number.
  [[nodiscard]] std::string Locate(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::string Fault(std::size_t row, std::size_t column) const;

 private:
  struct TextColumn {
    std::size_t words = 0;
    std::size_t numbers = 0;  // Counted only where there are words.
  };

  void TakeText(Sheet sheet, const Hints& hints);
  [[nodiscard]] double Unmarked(double value, std::size_t column) const;
  [[nodiscard]] bool StartsWithColumnNumbers() const;
  [[nodiscard]] bool StartsWithScale() const;
  void FindText();
  void TakeFirstRowAsHeader();
  void TakeCaptionAsHeader();

  Array numbers_;
  Array by_row_;  // Its transpose.
  Sheet text_;    // Without its numbers; empty for a binary file.
  std::vector<TextColumn> text_columns_;
  std::vector<AmountColumn> amounts_;
  std::vector<double> missing_codes_;
  std::set<std::size_t> trusted_;
  std::size_t first_row_ = 0;
  bool is_libsvm_ = false;
};

}  // namespace replicurve
