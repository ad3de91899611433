// After "@relation NAME", a line "@attribute NAME TYPE" declares each column. The rows follow
// "@data": all their values, or as "{INDEX VALUE, ...}" those that are not zero.

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

#include "base/refuse.h"
#include "io/formats/formats.h"
#include "io/formats/sheet_writer.h"
#include "io/text/numbers.h"

namespace replicurve::formats {
namespace {

// Splits lines as Weka does: at commas and blanks, unless they are quoted, and up to a % comment.
class ArffLexer {
 public:
  ArffLexer(std::string_view text, const std::string& name) : text_(text), name_(name) {}

  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] bool AtEndOfLine() {
    while (!text_.empty() && (text_[0] == ' ' || text_[0] == '\t' || text_[0] == ','))
      text_.remove_prefix(1);
    return text_.empty() || text_[0] == '%' || text_[0] == '\n' || text_[0] == '\r';
  }

  void SkipToEndOfLine() { Take(text_.find_first_of("\r\n")); }

  // Moves past empty lines and comments. False at the end of the text.
  bool FindContent() {
    while (AtEndOfLine()) {
      SkipToEndOfLine();
      if (text_.empty()) return false;
      Take(text_.starts_with("\r\n") ? 2 : 1);
      ++line_;
    }
    return true;
  }

  bool Accept(char brace) {
    const bool found = !AtEndOfLine() && text_[0] == brace;
    if (found) Take(1);
    return found;
  }

  bool AcceptKeyword(std::string_view keyword) {
    const bool found = boost::istarts_with(text_, keyword);
    if (found) Take(keyword.size());
    return found;
  }

  std::string Next() {
    if (AtEndOfLine()) Fail("the line ends too soon");
    if (text_[0] == '\'' || text_[0] == '"') return Quoted();
    const std::string_view word = Take(text_.find_first_of(" \t,%{}\r\n"));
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
    while (!text_.empty() && text_[0] != '\n' && text_[0] != '\r') {
      const char letter = Take(1)[0];
      if (letter == quote) return word;
      if (letter != '\\' || text_.empty()) {
        word += letter;
        continue;
      }
      const char escaped = Take(1)[0];
      word += escaped == 'n' || escaped == 'r' || escaped == 't' ? ' ' : escaped;
    }
    Fail("a quotation mark is never closed");
  }

  std::string_view text_;
  const std::string& name_;
  std::size_t line_ = 1;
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
  const auto is = [&type](const char* name) { return boost::iequals(type, name); };
  if (!is("numeric") && !is("real") && !is("integer") && !is("string") && !is("date")) {
    lexer.Fail(fmt::format("the type '{}' is not numeric, nominal, string or date", type));
  }
  attribute.as_words = is("date");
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
    std::size_t index = values.size();
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, index).ptr != end || index >= values.size())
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
  std::vector<std::string> header(attributes.size());
  std::ranges::transform(attributes, header.begin(), &Attribute::name);
  SheetWriter writer(name, header);
  for (Values values(attributes.size()); lexer.FindContent();) {
    writer.SetLine(lexer.line());
    ReadRow(lexer, values);
    for (std::size_t j = 0; j < values.size(); ++j) {
      const Attribute& attribute = attributes[j];
      const std::string& value = values[j] ? *values[j] : attribute.zero;
      if (value != "?" && !attribute.categories.empty() && !attribute.categories.contains(value))
        lexer.Fail(fmt::format("'{}' is not a declared value of '{}'", value, attribute.name));
      attribute.as_words ? writer.AddWord(value) : writer.AddText(value);
    }
  }
  return std::move(writer).Finish();
}

}  // namespace replicurve::formats
