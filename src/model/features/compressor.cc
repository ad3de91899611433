#include "model/features/compressor.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/lanes.h"

namespace replicurve {
namespace {

constexpr std::size_t kOrder = 24;
constexpr std::size_t kBatch = 128;
constexpr double kHalfWidth = 2 * std::numbers::ln2;  // Of a band, in ln eta.

using Series = std::array<double, kOrder>;

struct Batch {
  // Groups of levels, side by side in vector lanes.
  struct Group {
    Lanes position;  // In [-1, 1].
    Lanes multiplicity;
    Lanes power;
  };
  std::array<Group, kBatch / kLanes> groups{};
};

// Adds sum c T_j(x) and sum p T_j(x), with T_(j+1) = 2 x T_j - T_(j-1).
REPLICURVE_VECTORISED void AddMoments(const Batch& batch, Series& modes, Series& power) {
  struct Sums {
    Lanes modes;
    Lanes power;
  };
  std::array<Sums, kOrder> sums{};
  for (std::size_t i = 0; i < batch.groups.size(); i += 2) {  // Two recurrences hide the latency.
    const Batch::Group& a = batch.groups[i];
    const Batch::Group& b = batch.groups[i + 1];
    Lanes a_previous = a.position;  // T_(-1) = T_1
    Lanes b_previous = b.position;
    Lanes a_current = {1, 1, 1, 1};
    Lanes b_current = a_current;
    for (Sums& sum : sums) {
      sum.modes += a.multiplicity * a_current + b.multiplicity * b_current;
      sum.power += a.power * a_current + b.power * b_current;
      const Lanes a_next = 2 * a.position * a_current - a_previous;
      const Lanes b_next = 2 * b.position * b_current - b_previous;
      a_previous = a_current;
      b_previous = b_current;
      a_current = a_next;
      b_current = b_next;
    }
  }
  for (std::size_t j = 0; j < kOrder; ++j) {
    modes[j] += Total(sums[j].modes);
    power[j] += Total(sums[j].power);
  }
}

struct ChebyshevPoint {
  double ratio;    // Its eigenvalue over the band's centre.
  Series weights;  // The Chebyshev coefficients of its cardinal polynomial.
};

const std::array<ChebyshevPoint, kOrder>& ChebyshevPoints() {
  static const auto points = [] {
    std::array<ChebyshevPoint, kOrder> result{};
    for (std::size_t i = 0; i < kOrder; ++i) {
      const double step = std::numbers::pi / (2 * kOrder);
      result[i].ratio = std::exp(kHalfWidth * std::cos(step * static_cast<double>(2 * i + 1)));
      for (std::size_t j = 0; j < kOrder; ++j) {
        const double angle = step * static_cast<double>((2 * i + 1) * j % (4 * kOrder));
        result[i].weights[j] = (j == 0 ? 1 : 2) * std::cos(angle) / kOrder;
      }
    }
    return result;
  }();
  return points;
}

}  // namespace

// The Chebyshev moments of one band. Levels wait until they fill a batch.
class Compressor::Moments {
 public:
  explicit Moments(double centre) : centre_(centre) {}

  void Add(const Level& level) {
    waiting_.push_back(level);
    if (waiting_.size() == kBatch) AddWaiting();
  }

  void Merge(const Moments& other) {
    for (const Level& level : other.waiting_) Add(level);
    for (std::size_t j = 0; j < kOrder; ++j) {
      modes_[j] += other.modes_[j];
      power_[j] += other.power_[j];
    }
    has_moments_ = has_moments_ || other.has_moments_;
  }

  Band Finish() {
    if (!has_moments_ && waiting_.size() <= kOrder) {
      Band band{centre_, 0, waiting_};
      for (const Level& level : waiting_) band.modes += level.multiplicity;
      return band;
    }
    AddWaiting();
    Band band{.centre = centre_, .modes = modes_[0], .interpolated = true};
    for (const ChebyshevPoint& point : ChebyshevPoints()) {
      Level& node = band.nodes.emplace_back(Level{centre_ * point.ratio, 0, 0});
      for (std::size_t j = 0; j < kOrder; ++j) {
        node.power += point.weights[j] * power_[j];
        node.multiplicity += point.weights[j] * modes_[j];
      }
    }
    return band;
  }

 private:
  void AddWaiting() {
    Batch batch;
    const double inverse_centre = 1 / centre_;  // Exact: a power of two.
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
      const Level& level = waiting_[i];
      Batch::Group& group = batch.groups[i / kLanes];
      group.position[i % kLanes] = std::log(level.eigenvalue * inverse_centre) * (1 / kHalfWidth);
      group.multiplicity[i % kLanes] = level.multiplicity;
      group.power[i % kLanes] = level.power;
    }
    AddMoments(batch, modes_, power_);
    waiting_.clear();
    has_moments_ = true;
  }

  double centre_;
  std::vector<Level> waiting_;
  bool has_moments_ = false;
  Series modes_{};
  Series power_{};
};

Compressor::Compressor() = default;
Compressor::~Compressor() = default;

Compressor::Moments& Compressor::MomentsOfBand(std::size_t index) {
  if (!bands_[index]) {
    const int centre_exponent = 4 * static_cast<int>(index) + 2 - 1023;
    bands_[index] = std::make_unique<Moments>(std::ldexp(1.0, centre_exponent));
  }
  return *bands_[index];
}

void Compressor::Add(const Level& level) {
  MomentsOfBand(std::bit_cast<std::uint64_t>(level.eigenvalue) >> 54U).Add(level);
}

void Compressor::Merge(const Compressor& other) {
  for (std::size_t index = 0; index < bands_.size(); ++index) {
    if (other.bands_[index]) MomentsOfBand(index).Merge(*other.bands_[index]);
  }
}

std::vector<Band> Compressor::Finish() {
  std::vector<Band> bands;
  for (std::size_t index = bands_.size(); index-- > 0;) {
    if (bands_[index]) bands.push_back(bands_[index]->Finish());
  }
  return bands;
}

}  // namespace replicurve
