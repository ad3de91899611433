#include "io/data_set/test_columns.h"

#include <algorithm>
#include <map>

#include "base/refuse.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

std::size_t CountPlainFeatures(const DataSet& data) {
  std::size_t count = data.inputs.rows();
  for (const Encoding& encoding : data.encodings) count -= encoding.values.size();
  return count;
}

bool AreColumnNumbers(std::span<const std::string> names) {
  return std::ranges::all_of(names, IsNumber);
}

}  // namespace

std::size_t CountSourceColumns(const DataSet& data) {
  return CountPlainFeatures(data) + data.encodings.size();
}

bool MatchesByName(const Frame& test, const DataSet& training) {
  const std::vector<std::string>& names = training.feature_names;
  if (names.empty() || test.header().empty()) return false;
  // Numbers are names only beside other numbers, and pandas' start at 0 where LIBSVM's need not.
  const auto mostly_numbers = [](const std::vector<std::string>& words) {
    return 2 * std::ranges::count_if(words, IsNumber) >= std::ssize(words);
  };
  if (test.is_libsvm()) return AreColumnNumbers(names) && names.size() + 1 != test.columns();
  return mostly_numbers(names) == mostly_numbers(test.header()) ||
         std::ranges::count(test.header(), names.front()) > 0;
}

FeatureColumns MatchByName(CastFile& test, const DataSet& training) {
  const Frame& frame = test.frame;
  std::multimap<std::string, std::size_t> unused;  // Columns of one name stay in their order.
  for (const std::size_t column : test.Having(Part::kFeature))
    unused.emplace(frame.NameOf(column), column);
  std::vector<std::string> absent;
  const auto take = [&](const std::string& name, Part part) {
    const auto found = unused.lower_bound(name);
    if (found == unused.end() || found->first != name) {
      if (!frame.is_libsvm()) absent.push_back(name);
      return FeatureColumns::kZeros;
    }
    const std::size_t column = unused.extract(found).mapped();
    test.parts[column] = part;
    return column;
  };

  FeatureColumns features;
  for (const std::string& name :
       std::span(training.feature_names).first(CountPlainFeatures(training)))
    features.numbers.push_back(take(name, Part::kFeature));
  for (const Encoding& encoding : training.encodings)
    features.encoded.push_back(take(encoding.column, Part::kEncoded));
  if (!absent.empty()) {
    Refuse("{} lacks {} of the training data; it has {}", frame.name(), TheColumns(absent),
           frame.ListColumns());
  }
  Places further;
  for (const auto& [name, column] : unused) further.push_back(column);
  std::ranges::sort(further);
  for (const std::size_t column : further) {
    if (frame.is_libsvm()) {
      features.numbers.push_back(column);
    } else {
      test.parts[column] = Part::kIgnored;
    }
  }
  return features;
}

void MatchByPosition(const Frame& test, const FeatureColumns& columns, const DataSet& training) {
  const std::size_t count = columns.numbers.size() + columns.encoded.size();
  if (count != CountSourceColumns(training)) {
    Refuse("{} has {} features, but the training data have {}", test.name(), count,
           CountSourceColumns(training));
  }
  if (columns.encoded.size() != training.encodings.size()) {
    Refuse("{} has {} columns to encode, but the training data have {}", test.name(),
           columns.encoded.size(), training.encodings.size());
  }
}

}  // namespace replicurve
