#include <algorithm>
#include <map>

#include "base/refuse.h"
#include "io/data_set/steps.h"
#include "io/text/numbers.h"

namespace replicurve {

bool MatchesByName(const Frame& test, const DataSet& training) {
  const std::vector<std::string>& names = training.feature_names;
  if (names.empty() || test.header().empty()) return false;
  // Numbers are names only beside other numbers, and pandas' start at 0 where LIBSVM's need not.
  const auto mostly_numbers = [](const std::vector<std::string>& words) {
    return 2 * std::ranges::count_if(words, IsNumber) >= std::ssize(words);
  };
  if (test.is_libsvm())
    return std::ranges::all_of(names, IsNumber) && names.size() + 1 != test.columns();
  return mostly_numbers(names) == mostly_numbers(test.header()) ||
         std::ranges::count(test.header(), names.front()) > 0;
}

void MatchByName(ChosenColumns& test, const DataSet& training) {
  Frame& frame = test.files.front();
  std::multimap<std::string, std::size_t> unused;  // Columns of one name stay in their order.
  for (const std::size_t column : frame.Having(Role::kFeature))
    unused.emplace(frame.NameOf(column), column);
  std::vector<std::string> absent;
  const auto take = [&](const std::string& name, Role role) {
    const auto found = unused.lower_bound(name);
    if (found == unused.end() || found->first != name) {
      if (!frame.is_libsvm()) absent.push_back(name);
      return ChosenColumns::kZeros;
    }
    const std::size_t column = unused.extract(found).mapped();
    frame[column].role = role;
    return column;
  };

  std::size_t plain = training.inputs.rows();
  for (const Encoding& encoding : training.encodings) plain -= encoding.values.size();
  for (const std::string& name : std::span(training.feature_names).first(plain))
    test.plain_features.push_back(take(name, Role::kFeature));
  for (const Encoding& encoding : training.encodings)
    test.encoded_features.push_back(take(encoding.column, Role::kEncoded));
  if (!absent.empty()) {
    Refuse("{} lacks {} of the training data; it has {}", frame.name(), TheColumns(absent),
           frame.ListColumns());
  }
  Places further;
  for (const auto& [name, column] : unused) further.push_back(column);
  std::ranges::sort(further);
  for (const std::size_t column : further) {
    if (frame.is_libsvm()) {
      test.plain_features.push_back(column);
    } else {
      frame[column].role = Role::kIgnored;
    }
  }
}

}  // namespace replicurve
