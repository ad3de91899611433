// After "@relation NAME", a line "@attribute NAME TYPE" declares each column. The rows follow
// "@data": all their values, or as "{INDEX VALUE, ...}" those that are not zero.

#include <algorithm>
#include <optional>
#include <set>

#include "base/refuse.h"
#include "io/formats/formats.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

bool IsBlankOrComma(char c) { return c == ' ' || c == '\t' || c == ','; }

// Splits lines as Weka does: at commas and blanks, unless they are quoted, and up to a % comment.
class ArffLexer {
 public:
  ArffLexer(std::string_view text, const std::string& name) : later_lines_(text), name_(name) {}

  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] bool AtEndOfLine() {
    while (!text_.empty() && IsBlankOrComma(text_[0])) text_.remove_prefix(1);
    return text_.empty() || text_[0] == '%';
  }

  void SkipToEndOfLine() { text_ = {}; }

  // Moves past empty lines and comments. False at the end of the file.
  bool FindContent() {
    for (; AtEndOfLine() && !later_lines_.empty(); ++line_) text_ = TakeLine(later_lines_);
    return !AtEndOfLine();
  }

  bool Accept(char brace) {
    const bool found = !AtEndOfLine() && text_[0] == brace;
    if (found) Take(1);
    return found;
  }

  bool AcceptKeyword(std::string_view keyword) {
    const bool found = Lowercase(text_.substr(0, keyword.size())) == keyword;
    if (found) Take(keyword.size());
    return found;
  }

  std::string Next() {
    if (AtEndOfLine()) Fail("the line ends too soon");
    if (text_[0] == '\'' || text_[0] == '"') return Quoted();
    const auto ends_word = [](char c) {
      return IsBlankOrComma(c) || c == '%' || c == '{' || c == '}';
    };
    const std::string_view word = Take(std::ranges::find_if(text_, ends_word) - text_.begin());
    if (word.empty()) Fail("a brace is out of place");
    return std::string(word);
  }

  [[noreturn]] void Fail(std::string_view cause) const {
    Refuse("{}, line {}: {}", name_, line_, cause);
  }

 private:
  std::string_view Take(std::size_t length) {
    const std::string_view taken = text_.substr(0, length);
    text_.remove_prefix(taken.size());
    return taken;
  }

  std::string Quoted() {
    const char quote = Take(1)[0];
    std::string word;
    while (!text_.empty()) {
      const char letter = Take(1)[0];
      if (letter == quote) return word;
      const bool escapes = letter == '\\' && !text_.empty();
      const char next = escapes ? Take(1)[0] : letter;
      word += escapes && (next == 'n' || next == 'r' || next == 't') ? ' ' : next;
    }
    Fail("a quotation mark is never closed");
  }

  std::string_view text_;  // The rest of the line.
  std::string_view later_lines_;
  const std::string& name_;
  std::size_t line_ = 0;
};

struct Attribute {
  std::string name;
  bool as_words = false;
  std::set<std::string> categories;  // Empty unless it is nominal.
  std::string zero = "0";            // What a sparse row leaves out: the first category.
};

Attribute ReadAttribute(ArffLexer& lexer) {
  Attribute attribute{.name = lexer.Next()};
  if (lexer.Accept('{')) {
    while (!lexer.Accept('}')) {
      const std::string category = lexer.Next();
      if (attribute.categories.empty()) attribute.zero = category;
      attribute.categories.insert(category);
    }
    attribute.as_words = NeedWords(attribute.categories.size());
    return attribute;
  }
  const std::string type = lexer.Next();
  if (!IsAmong(type, {"numeric", "real", "integer", "string", "date"}))
    lexer.Fail(fmt::format("the type '{}' is not numeric, nominal, string or date", type));
  attribute.as_words = Lowercase(type) == "date";
  return attribute;
}

std::vector<Attribute> ReadAttributes(ArffLexer& lexer) {
  std::vector<Attribute> attributes;
  for (; lexer.FindContent(); lexer.SkipToEndOfLine()) {
    if (lexer.AcceptKeyword("@attribute")) {
      attributes.push_back(ReadAttribute(lexer));
    } else if (!attributes.empty() && lexer.AcceptKeyword("@data")) {
      return attributes;
    } else if (!lexer.AcceptKeyword("@relation")) {
      break;
    }
  }
  lexer.Fail(attributes.empty() ? "@attribute is expected" : "@attribute or @data is expected");
}

using Values = std::vector<std::optional<std::string>>;

void ReadSparseRow(ArffLexer& lexer, Values& values) {
  std::ranges::fill(values, std::nullopt);
  while (!lexer.Accept('}')) {
    const std::string word = lexer.Next();
    const std::size_t index = ParseIndex(word).value_or(UINT32_MAX);
    if (index >= values.size())
      lexer.Fail(fmt::format("'{}' is not an index from 0 to {}", word, values.size() - 1));
    if (values[index]) lexer.Fail(fmt::format("the index {} occurs twice", index));
    values[index] = lexer.Next();
  }
}

void ReadRow(ArffLexer& lexer, Values& values) {
  if (lexer.Accept('{')) {
    ReadSparseRow(lexer, values);
  } else {
    for (std::size_t j = 0; j < values.size(); ++j) {
      if (lexer.AtEndOfLine())
        lexer.Fail(fmt::format("{} values, where there are {} attributes", j, values.size()));
      values[j] = lexer.Next();
    }
  }
  if (lexer.Accept('{') && (ParseNumber(lexer.Next()) != 1.0 || !lexer.Accept('}')))
    lexer.Fail("the row has a weight, but replicurve counts every row once; remove the weights");
  if (!lexer.AtEndOfLine()) {
    lexer.Fail(fmt::format("more values than the {} attributes; one with a blank must be quoted",
                           values.size()));
  }
}

}  // namespace

bool IsArff(std::string_view text) {
  const std::string unnamed;
  ArffLexer lexer(text, unnamed);
  return lexer.FindContent() &&
         (lexer.AcceptKeyword("@relation ") || lexer.AcceptKeyword("@relation\t"));
}

Sheet ParseArff(std::string_view text, const std::string& name) {
  ArffLexer lexer(text, name);
  const std::vector<Attribute> attributes = ReadAttributes(lexer);
  Sheet sheet{.name = name, .width = attributes.size()};
  for (const Attribute& attribute : attributes)
    sheet.header.push_back(Lowercase(Trimmed(attribute.name)));
  for (Values values(attributes.size()); lexer.FindContent();) {
    ReadRow(lexer, values);
    for (std::size_t j = 0; j < values.size(); ++j) {
      const Attribute& attribute = attributes[j];
      const std::string& value = values[j] ? *values[j] : attribute.zero;
      if (value != "?" && !attribute.categories.empty() && !attribute.categories.contains(value))
        lexer.Fail(fmt::format("'{}' is not a declared value of '{}'", value, attribute.name));
      attribute.as_words ? sheet.AddWord(value) : sheet.AddText(value);
    }
    sheet.lines.back() = lexer.line();
  }
  if (sheet.rows() == 0) Refuse("{} has no rows of data", name);
  return sheet;
}

}  // namespace replicurve
