#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/numbers.h"
#include "io/data_set/column_kinds.h"

namespace replicurve {
namespace {

// The digits of a code such as 99, -998, 999.9 or 8888; or 0 for any other number. The limits of
// the machine's types, and the fill values of netCDF and well logs, count as long codes.
std::size_t DigitsOfCode(double value) {
  constexpr std::array kLimits = {-999.25, -32768.0,      -32767.0,    32767.0,
                                  65535.0, -2147483648.0, 2147483647.0};
  const double size = std::abs(value);
  if (!std::isfinite(size) || size < 9.9) return 0;
  if (size >= 9.9e19 || std::ranges::count(kLimits, value) > 0) return 5;
  std::string digits = fmt::format("{:.7g}", size);  // As far as single precision keeps them.
  if (IsWhole(size)) digits = fmt::format("{:.0f}", size);
  std::erase(digits, '.');
  const bool nines = digits.find_first_not_of('9') >= digits.size() - 1 &&
                     digits.back() >= (IsWhole(size) ? '7' : '9');
  const bool repeats = IsWhole(size) && digits.front() >= '7' && (digits.size() > 2 || value < 0) &&
                       digits.find_first_not_of(digits.front()) == std::string::npos;
  return nines || repeats ? digits.size() : 0;
}

// Among positive numbers, people also use -1 to -9, and -100 or the like.
bool IsNegativeCode(double value) {
  return value < 0 && IsWhole(value) && (value >= -9 || std::fmod(value, 100) == 0);
}

bool IsAllNines(double value) {
  const double size = std::abs(value);
  return size == 999 || size == 9999 || size == 99999 || size == 999999;
}

// A distinct value, and how often it occurs.
struct Bin {
  double value = 0;
  double count = 0;
};
using Histogram = std::span<const Bin>;  // In increasing order.

double Total(Histogram histogram) {
  double total = 0;
  for (const Bin& bin : histogram) total += bin.count;
  return total;
}

double QuantileOf(Histogram histogram, double share) {
  double below = share * Total(histogram);
  for (const Bin& bin : histogram) {
    below -= bin.count;
    if (below <= 0) return bin.value;
  }
  return histogram.back().value;
}

// Prices end in 9 on purpose.
bool LookLikePrices(Histogram values) {
  const auto ends_in_nine = [](const Bin& bin) {
    return bin.value > 9 && std::fmod(std::floor(bin.value), 10) == 9;
  };
  return 3 * std::ranges::count_if(values, ends_in_nine) > std::ssize(values);
}

// Whether negative whole numbers stand apart from the rest, which are not negative.
bool AreNegativeCodes(Histogram codes, Histogram rest) {
  const double count = Total(codes);
  const double nearest = codes.back().value;
  const double range = rest.back().value - rest.front().value;
  if (DigitsOfCode(nearest) > 0) return true;
  if (rest.back().value == 1 && nearest == -1) return false;  // Scaled to [-1, 1].
  // The logarithm of a count plus 1/2 or 1/10 is -1 at the count 0.
  const auto follows = [&rest](double at_one) {
    return std::abs(rest.front().value - at_one) < 1e-3;
  };
  if (count < 2 || follows(std::log2(1.5)) || follows(std::log10(1.1))) return false;
  const double gap = rest.front().value - nearest;
  if (gap > 2 * range) return true;
  if (rest.size() < 4 || count < 3) return false;
  if (gap > 1.5 * range / (std::ssize(rest) - 1.0)) return true;
  if (rest.size() < 10 || codes.size() > 2) return false;
  const long whole = std::ranges::count_if(rest, IsWhole, &Bin::value);
  const double neighbours = std::ranges::max(rest.first(3), {}, &Bin::count).count;
  return 2 * whole < std::ssize(rest) || count > 3 * neighbours;
}

// Whether codes lie further from the rest than its own extremes could. The gap is in units of the
// rest's range; a long tail, a short code or a single case needs a wider one.
bool AreFarCodes(Histogram codes, Histogram rest) {
  const bool above = codes.front().value > rest.back().value;
  const double nearest = above ? codes.front().value : codes.back().value;
  const double edge = above ? rest.back().value : rest.front().value;
  const std::size_t digits = DigitsOfCode(nearest);
  const bool is_code =
      digits > 0 || (IsNegativeCode(nearest) && Total(codes) > 2 && rest.size() > 9);
  if (!is_code || (nearest > 0 && LookLikePrices(rest))) return false;
  const double gap = std::abs(nearest - edge) / (rest.back().value - rest.front().value);
  const bool long_tail = std::abs(edge - QuantileOf(rest, 0.5)) >
                         2.5 * (QuantileOf(rest, 0.9) - QuantileOf(rest, 0.1));
  if (std::abs(nearest) > 1e19) return gap > 1e6 && Total(codes) > 1;
  if (Total(codes) == 1) return nearest < 0 ? gap > 2 : gap > 10 && (digits > 2 || !long_tail);
  if (long_tail || rest.size() < 3) return gap > 3;
  return gap > (digits > 2 && IsWhole(nearest) ? 0.5 : 1);
}

// Within the range of the others, a code shows by being far commoner than any of them.
bool IsSpike(const Bin& code, Histogram all) {
  constexpr std::size_t kFewestOthers = 20;
  return IsAllNines(code.value) && (code.value < 0 || code.count >= 5) &&
         all.size() > kFewestOthers && !LookLikePrices(all) &&
         std::ranges::all_of(all, [&code](const Bin& other) {
           return IsAllNines(other.value) || other.value == 0 || code.count > 2 * other.count;
         });
}

}  // namespace

ColumnExtremes::ColumnExtremes(std::size_t columns)
    : least(columns, kInfinity), most(columns, -kInfinity), has_nines(columns) {}

void ColumnExtremes::Add(std::span<const double> row) {
  constexpr std::size_t kRowsToShowASpike = 500;
  for (std::size_t j = 0; j < row.size(); ++j) {
    least[j] = row[j] < least[j] ? row[j] : least[j];
    most[j] = row[j] > most[j] ? row[j] : most[j];
  }
  if (++rows > kRowsToShowASpike) return;
  for (std::size_t j = 0; j < row.size(); ++j) {
    if (std::abs(row[j]) >= 999 && IsAllNines(row[j])) has_nines[j] = true;
  }
}

bool ColumnExtremes::MayHoldCodes(std::size_t column) const {
  return has_nines[column] || DigitsOfCode(least[column]) > 0 || DigitsOfCode(most[column]) > 0 ||
         (IsNegativeCode(least[column]) && most[column] > 0 && most[column] != -least[column]);
}

std::vector<double> MissingCodesIn(std::span<const double> column, std::size_t columns) {
  constexpr std::size_t kManyColumns = 200;
  constexpr std::size_t kMostAtAnEnd = 4;
  constexpr double kFewestOthers = 5;
  std::vector<double> sorted;
  std::ranges::copy_if(column, std::back_inserter(sorted),
                       [](double x) { return std::isfinite(x); });
  std::ranges::sort(sorted);
  std::vector<Bin> bins;
  for (const double value : sorted) {
    if (bins.empty() || bins.back().value != value) bins.push_back({value});
    ++bins.back().count;
  }
  const Histogram all = bins;

  // Set aside what is spelt like a code at both ends, then give back what fits the rest.
  std::size_t low = 0;
  std::size_t high = 0;
  const auto rest = [&] { return all.subspan(low, all.size() - low - high); };
  while (low < kMostAtAnEnd && rest().size() > 2 &&
         (IsNegativeCode(rest().front().value) || DigitsOfCode(rest().front().value) > 0))
    ++low;
  while (high < kMostAtAnEnd && rest().size() > 2 && DigitsOfCode(rest().back().value) > 0) ++high;
  if (Total(rest()) < kFewestOthers) return {};
  const auto are_low_codes = [&](Histogram codes) {
    const bool other_sign = codes.back().value < 0 && rest().front().value >= 0;
    return other_sign ? AreNegativeCodes(codes, rest()) : AreFarCodes(codes, rest());
  };
  while (low > 0 && !are_low_codes(all.first(low))) --low;
  while (high > 0 && !AreFarCodes(all.last(high), rest())) --high;

  std::vector<double> codes;
  for (std::size_t i = 0; i < all.size(); ++i) {
    // In one of many columns, a short code stands apart by chance.
    const bool telling = columns <= kManyColumns || DigitsOfCode(all[i].value) > 2 ||
                         (all[i].value == -99 && all[i].count > 2);
    if (telling && (i < low || i >= all.size() - high || IsSpike(all[i], all)))
      codes.push_back(all[i].value);
  }
  return codes;
}

}  // namespace replicurve
