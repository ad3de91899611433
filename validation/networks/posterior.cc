#include "validation/networks/posterior.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "validation/networks/trainer.h"
#include "validation/trials/trials.h"

namespace replicurve {
namespace {

using Eigen::VectorXd;

constexpr std::size_t kChains = 4;

// The position is the weights in units of their prior deviations.
class WeightChain {
 public:
  WeightChain(const NetworkShape& shape, const Examples& train, const PosteriorSampling& sampling,
              RandomStream& random)
      : train_(train),
        random_(random),
        stiffness_(static_cast<double>(train.size()) / sampling.temperature),
        pass_(shape),
        scales_(shape.parameter_count()) {
    for (std::size_t layer = 0; layer < shape.layers(); ++layer) {
      const double precision = layer + 1 == shape.layers() ? sampling.readout_precision : 1;
      shape.Weights(scales_, layer)
          .setConstant(1 / std::sqrt(precision * static_cast<double>(shape.sizes[layer])));
    }
    here_.position = random.NormalMatrix(scales_.size(), 1);
    Examine(here_);
    step_ = 0.1 / std::sqrt(1 + stiffness_ * (1 + 1 / sampling.readout_precision));
  }

  [[nodiscard]] VectorXd weights() const { return scales_.cwiseProduct(here_.position); }

  // Directions that the data leave free forget their past in a quarter of the prior's period.
  void Advance(bool tuning) {
    constexpr double kMostSteps = 1000;
    constexpr double kWantedAcceptance = 0.75;
    const double step = step_ * (0.6 + 0.8 * random_.Uniform());
    const auto steps =
        static_cast<int>(std::min(std::ceil((1 + random_.Uniform()) / step), kMostSteps));
    VectorXd momentum = random_.NormalMatrix(scales_.size(), 1);
    const double before = here_.energy + momentum.squaredNorm() / 2;
    State there = here_;
    for (int i = 0; i < steps && std::isfinite(there.energy); ++i) {
      momentum -= step / 2 * there.force;
      there.position += step * momentum;
      Examine(there);
      momentum -= step / 2 * there.force;
    }
    const double change = there.energy + momentum.squaredNorm() / 2 - before;
    const double acceptance = std::isnan(change) ? 0 : std::min(std::exp(-change), 1.0);
    if (random_.Uniform() < acceptance) here_ = std::move(there);
    if (tuning) step_ *= std::exp((acceptance - kWantedAcceptance) / std::sqrt(1 + tuned_++ / 4));
  }

 private:
  struct State {
    VectorXd position;
    VectorXd force;  // The energy's gradient.
    double energy = 0;
  };

  void Examine(State& state) {
    const double loss = MeanLossGradient<double>(pass_, scales_.cwiseProduct(state.position),
                                                 Criterion::kSquare, train_, state.force);
    state.energy = stiffness_ * loss + state.position.squaredNorm() / 2;
    state.force = stiffness_ * scales_.cwiseProduct(state.force) + state.position;
  }

  const Examples& train_;
  RandomStream& random_;
  double stiffness_;
  Pass<double> pass_;
  VectorXd scales_;
  State here_;
  double step_;
  double tuned_ = 0;
};

}  // namespace

ChainMean MeanOfChains(std::span<const std::vector<double>> chains) {
  const std::size_t length = chains.front().size();
  const auto count = static_cast<double>(chains.size() * length);
  double mean = 0;
  for (const std::vector<double>& chain : chains)
    mean += std::accumulate(chain.begin(), chain.end(), 0.0) / count;
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (const std::vector<double>& chain : chains) {
      for (std::size_t i = lag; i < length; ++i) sum += (chain[i] - mean) * (chain[i - lag] - mean);
    }
    return sum / count;
  };
  const double variance = covariance(0);
  double total = -variance;
  for (std::size_t lag = 0; lag < length; lag += 2) {  // Geyer's initial positive sequence.
    const double pair = covariance(lag) + covariance(lag + 1);
    if (!(pair > 0)) break;
    total += 2 * pair;
  }
  total = std::max(total, variance);
  return {mean, std::sqrt(total / count), count * variance / total};
}

PosteriorErrors SamplePosterior(const NetworkShape& shape, const Examples& train,
                                const Examples& test, const PosteriorSampling& sampling,
                                const Monitor& monitor) {
  using Draws = std::vector<double>;
  std::array<std::vector<Draws>, 2> chains;  // The test errors of each, and the training errors.
  const Training exact{.single_precision = false};
  const auto run = [&](std::size_t index, const StopPoint& stop_point) {
    RandomStream random(sampling.seed, index + 1);  // The first stream is the data's.
    WeightChain chain(shape, train, sampling, random);
    std::array<Draws, 2> errors;
    const std::size_t tuning = sampling.draws / 2;
    for (std::size_t draw = 0; draw < tuning + sampling.draws; ++draw) {
      stop_point();
      chain.Advance(draw < tuning);
      if (draw < tuning) continue;
      errors[0].push_back(Evaluate(shape, chain.weights(), exact, test).mse);
      errors[1].push_back(Evaluate(shape, chain.weights(), exact, train).mse);
    }
    return errors;
  };
  const auto add = [&](std::size_t /*index*/, std::array<Draws, 2> errors) {
    for (std::size_t i = 0; i < errors.size(); ++i) chains[i].push_back(std::move(errors[i]));
  };
  if (RunTrials({kChains, sampling.threads, sampling.draws}, monitor, chains, run, add) < kChains)
    return {{kNan, kNan, 0}, {kNan, kNan, 0}};
  return {MeanOfChains(chains[0]), MeanOfChains(chains[1])};
}

}  // namespace replicurve
