#pragma once

#include <array>
#include <memory>
#include <vector>

#include "replicurve/spectrum.h"

namespace replicurve {

// Levels that stand in for all those whose eigenvalues lie in one span of four octaves.
struct Band {
  double centre = 0;  // The span is [centre / 4, 4 centre).
  double modes = 0;   // This count is exact, unlike the sum of the nodes' multiplicities.
  std::vector<Level> nodes;
  bool interpolated = false;  // Otherwise the nodes are the levels themselves.
};

// Reduces any number of levels to at most 24 nodes a band, in one pass.
//
// A sum over levels is sum_k c_k f(x_k), with x = ln eta and f a product of h and g (SpectralSums).
// Every such f is analytic for |Im x| < pi, whatever t is. On a band, interpolation
// at 24 Chebyshev points in x therefore has an error of order 4.75^-24 = 6e-17. Summing the
// interpolant needs only the Chebyshev moments of the levels, and a cosine transform turns those
// into weights at the points. The weights may be negative.
class Compressor {
 public:
  Compressor();
  ~Compressor();
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;

  // Eigenvalues must be positive and normal; weights may have either sign.
  void Add(const Level& level);
  void Merge(const Compressor& other);

  // The occupied bands, largest eigenvalues first. A band with few levels keeps them as they are.
  [[nodiscard]] std::vector<Band> Finish();

 private:
  class Moments;
  Moments& MomentsOfBand(std::size_t index);

  std::array<std::unique_ptr<Moments>, 512> bands_;  // By the top nine bits of the exponent.
};

}  // namespace replicurve
