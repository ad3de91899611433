#include "validation/data/random_stream.h"

#include <Random123/philox.h>

#include <Random123/conventional/Engine.hpp>
#include <boost/random/chi_squared_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>

// Boost's distributions are faster than the standard library's, and the same on every platform.
namespace replicurve {

struct RandomStream::Engine : r123::Engine<r123::Philox4x64> {
  using r123::Engine<r123::Philox4x64>::Engine;
};

RandomStream::RandomStream(std::uint64_t seed, std::uint64_t trial) {
  const r123::Philox4x64::ukey_type key{{seed, trial}};
  engine_ = std::make_unique<Engine>(key);
}

RandomStream::~RandomStream() = default;

double RandomStream::Uniform() { return boost::random::uniform_01<double>()(*engine_); }

double RandomStream::Normal() { return boost::random::normal_distribution<double>()(*engine_); }

void RandomStream::FillNormal(std::span<double> values) {
  boost::random::normal_distribution<double> normal;
  for (double& value : values) value = normal(*engine_);
}

Eigen::MatrixXd RandomStream::NormalMatrix(Eigen::Index rows, Eigen::Index columns) {
  Eigen::MatrixXd matrix(rows, columns);
  FillNormal({matrix.data(), matrix.data() + matrix.size()});
  return matrix;
}

double RandomStream::ChiSquared(double degrees_of_freedom) {
  return boost::random::chi_squared_distribution<double>(degrees_of_freedom)(*engine_);
}

}  // namespace replicurve
