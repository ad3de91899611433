#include "validation/data/shuffle.h"

#include <algorithm>
#include <tuple>

#include "base/refuse.h"

namespace replicurve {

using Eigen::Index;

Shuffle::Shuffle(const DataSet& data, RandomStream& random) {
  std::vector<std::tuple<double, double, Index>> keys;  // Its group's, its own, and the point.
  for (Index point = 0; point < data.size(); ++point) {
    const double own = random.Uniform();
    keys.emplace_back(own, own, point);
  }
  if (!data.groups.empty()) {
    std::vector<double> of_groups(keys.size());
    std::ranges::generate(of_groups, [&] { return random.Uniform(); });
    for (auto& [key, own, point] : keys) key = of_groups.at(data.groups[point]);
  }
  std::ranges::sort(keys);
  for (Index at = 0; at < data.size(); ++at) {
    order_.push_back(std::get<Index>(keys[at]));
    if (at > 0 && std::get<0>(keys[at]) != std::get<0>(keys[at - 1])) starts_.push_back(at);
  }
  if (starts_.empty()) Refuse("all rows are in one group, so none can be held out");
}

Index Shuffle::TrainingSize(double samples) const {
  return std::min(static_cast<Index>(samples), starts_.back());
}

std::span<const Index> Shuffle::TestPoints(Index size) const {
  return order().subspan(*std::ranges::lower_bound(starts_, size));
}

void Shuffle::NextFold(Index size) {
  const Index count = std::ssize(order_);
  const auto cut = std::ranges::lower_bound(starts_, size);
  const Index moved = count - *cut;
  std::ranges::rotate(order_, order_.end() - moved);
  *cut = 0;  // That group comes first now, and the first one gets a start.
  for (Index& start : starts_) start = (start + moved) % count;
  std::ranges::sort(starts_);
}

}  // namespace replicurve
