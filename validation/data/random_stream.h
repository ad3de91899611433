#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <memory>
#include <span>

namespace replicurve {

// The random numbers of one trial. They come from a counter-based generator (Philox) keyed by the
// seed and the trial, so they do not depend on where or when the trial runs.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t trial);
  ~RandomStream();
  RandomStream(const RandomStream&) = delete;
  RandomStream& operator=(const RandomStream&) = delete;

  double Uniform();  // On [0, 1).
  Eigen::Index Below(Eigen::Index end) {
    return static_cast<Eigen::Index>(Uniform() * static_cast<double>(end));
  }
  double Normal();
  void FillNormal(std::span<double> values);
  Eigen::MatrixXd NormalMatrix(Eigen::Index rows, Eigen::Index columns);
  double ChiSquared(double degrees_of_freedom);

  template <typename Item>
  void Shuffle(std::span<Item> items) {
    for (auto left = std::ssize(items); left > 1; --left)
      std::swap(items[left - 1], items[Below(left)]);
  }

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace replicurve
