#include "app/commands/network/trial.h"

#include <algorithm>
#include <cmath>

#include "app/commands/network/file.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/gap.h"
#include "validation/networks/drift.h"
#include "validation/networks/flatness.h"
#include "validation/networks/refit.h"

namespace replicurve {

using Eigen::Index;
using Eigen::VectorXd;

struct NetworkTrial::Trained {
  [[nodiscard]] Examples fitted() const { return FittedPart(training, sample.train()); }

  const NetworkSample& sample;
  const NetworkShape& shape;
  const Training& training;
  const VectorXd& start;
  const VectorXd& parameters;
  RandomStream& random;
  const StopPoint& stop_point;
};

namespace {

// Streams of the same trial, so that measuring a network does not change how it trains.
constexpr std::uint64_t kTrainingStream = 1ULL << 62U;
constexpr std::uint64_t kMeasuringStream = 1ULL << 63U;

void MeasureGap(const LastLayerData& train, const LastLayerData& test, RandomStream& random,
                NetworkTrial::Record& record) {
  constexpr int kFreshDraws = 20;
  const Index samples = train.labels.rows();
  ReadoutMoments moments = MomentsOfReadout(test.features, test.labels);
  // The best readout on the test set fits the share rank / size of its noise. Every gap is
  // proportional to that noise, and is corrected by the same factor.
  const double overfit = 1 / (1 - moments.rank / static_cast<double>(test.labels.rows()));
  moments.residual *= overfit;
  moments.weighted_leverage *= overfit;
  const bool at_peak = std::abs(static_cast<double>(samples) - moments.rank) <= 1;
  const GapTheory theory = PredictGap(moments, static_cast<double>(samples));
  record.insert(
      {{"gap", record.at("test_mse") - record.at("train_mse")},
       {"gap_refitted", RefittedGap(train, test)},
       {"gap_fresh", at_peak ? kInfinity : overfit * FreshGap(test, samples, kFreshDraws, random)},
       {"gap_gaussian", theory.gaussian},
       {"gap_mean_field", theory.mean_field},
       {"gap_asymptote", theory.asymptote},
       {"gap_takeuchi", theory.takeuchi},
       {"gap_2tn_over_p", theory.by_labels},
       {"feature_rank", moments.rank},
       {"residual_mse", moments.residual}});
}

// Every measure that is a squared error, or a derivative of one, goes back to the labels' units.
void RestoreUnits(const LabelUnits& units, NetworkTrial::Record& record) {
  for (auto& [column, value] : record) {
    if (column.ends_with("_mse") || column.ends_with("_loss") || column.starts_with("gap") ||
        column.starts_with("hessian_"))
      value *= Square(units.deviation);
  }
  record[NetworkTrial::kLabelDeviation] = units.deviation;
}

// The first layer takes the inputs' scale. The last takes the labels' deviation, and its biases
// their mean if there are any.
void RestoreUnits(const LabelUnits& units, double input_scale, SavedNetwork& network) {
  network.input_norms *= input_scale;
  network.weights.front() /= input_scale;
  network.starts.front() /= input_scale;
  network.weights.back() *= units.deviation;
  network.starts.back() *= units.deviation;
  if (network.biases.empty()) {
    network.offset = units.mean;
  } else {
    network.biases.back() = units.deviation * network.biases.back() + units.mean;
  }
}

}  // namespace

NetworkTrial::NetworkTrial(const Options& options, const NetworkSource& source, const Grid& grid,
                           std::vector<double> epochs)
    : options_(options),
      source_(source),
      grid_(grid),
      epochs_(std::move(epochs)),
      measures_(options.ListOf(kMeasure)) {
  for (const std::string& name : measures_) {
    if (name != "gap" && name != "drift" && name != "flatness")
      Refuse("--measure takes any of gap, drift and flatness; not '{}'", name);
  }
  options.RefuseUnless(Measures("flatness"), {kBallRadius}, "--measure flatness");
  if (options.Text(kLoss) == "logistic" && !source.classifies())
    Refuse("--loss logistic needs classes");
  if (options.Text(kLoss) == "logistic" && Measures("gap"))
    Refuse("the theory of the gap needs --loss square");
  for (std::size_t point = 0; point < grid.size() && options.Has(kSubspace); ++point) {
    const Index count = source.ShapeAt(grid, point).parameter_count();
    if (grid.At(kSubspace, point) > static_cast<double>(count))
      Refuse("--subspace can be at most {}, the network's parameters", count);
  }
  if (options.Has(kEarlyStopping) && std::ranges::min(grid.Find(kSamples)->values) < 2)
    Refuse("--early-stopping needs two samples");
  options.RefuseWith(kPrune, {kSubspace});
  const double widest = std::ranges::max(grid.Find(kWidth)->values);
  if (Measures("gap") && static_cast<double>(source.test_size()) < 4 * widest) {
    Refuse(
        "--measure gap takes the test set for the population, and needs four points for each of "
        "the {} units; it has {}",
        widest, source.test_size());
  }
}

bool NetworkTrial::Measures(const char* name) const {
  return std::ranges::count(measures_, name) > 0;
}

std::vector<std::string> NetworkTrial::Columns() const {
  std::vector<std::string> columns;
  const auto add = [&](bool applies, std::initializer_list<std::string> names) {
    if (applies) columns.insert(columns.end(), names);
  };
  add(options_.Text(kLoss) == "square", {"test_mse", "train_mse"});
  add(source_.classifies(), {"test_error_rate", "train_error_rate"});
  add(options_.Text(kLoss) != "square", {"test_loss", "train_loss"});
  add(options_.Has(kEarlyStopping), {"best_epoch"});
  add(Measures("gap"),
      {"gap", "gap_refitted", "gap_fresh", "gap_gaussian", "gap_mean_field", "gap_asymptote",
       "gap_takeuchi", "gap_2tn_over_p", "feature_rank", "residual_mse"});
  add(Measures("drift"), {"drift_from_start", "drift_from_limit"});
  add(Measures("flatness"), {"hessian_top", "hessian_trace", "ball_loss"});
  const std::string error = MainError();
  add(options_.Has(kPrune), {"pruned_" + error, "rewound_" + error, "redrawn_" + error});
  return columns;
}

double NetworkTrial::Bytes(std::size_t point) const {
  constexpr double kParameterCopies = 14;
  const NetworkShape shape = source_.ShapeAt(grid_, point);
  const auto width = static_cast<double>(shape.sizes[1]);
  const auto depth = static_cast<double>(shape.layers() - 1);
  const auto ends = static_cast<double>(shape.sizes.front() + shape.sizes.back());
  const double examples = grid_.At(kSamples, point) + static_cast<double>(source_.test_size());
  const double held = Measures("gap") || options_.Has(kSaveFeatures)
                          ? 4 * width
                          : 4 * static_cast<double>(shape.sizes.back());
  return source_.BytesAt(grid_, point) +
         sizeof(double) * (kParameterCopies * width * (ends + (depth - 1) * width) +
                           1024 * (ends + depth * width) + held * examples);
}

Training NetworkTrial::TrainingAt(std::size_t point, const NetworkShape& shape,
                                  RandomStream& random) const {
  const auto at = [&](const Swept& parameter, double fallback = 0) {
    return grid_.At(parameter, point, fallback);
  };
  const bool adam = options_.Text(kOptimizer) == "adam";
  const bool lazy = options_.Text(kParametrization) == "ntk";
  Training training{
      .criterion = options_.Text(kLoss) == "square" ? Criterion::kSquare : Criterion::kLogistic,
      .rule = {adam, at(kLearningRate, (adam ? 1e-3 : 1e-2) * (lazy ? 10 : 1)), at(kMomentum)},
      .batch_size = static_cast<Index>(at(kBatchSize)),  // 0 for gd, which takes all.
      .weight_decay = at(kWeightDecay),
      .dropout = at(kDropout),
      .patience = static_cast<Index>(at(kEarlyStopping)),
      .single_precision = options_.Text(kPrecision) == "single"};
  if (lazy) training.directions.factors = ParameterScales(shape);
  if (at(kSubspace) > 0)
    training.directions =
        RandomSubspace(shape, training.directions, static_cast<Index>(at(kSubspace)), random);
  return training;
}

NetworkTrial::Record NetworkTrial::Measure(const Trained& trained, std::size_t point,
                                           double epochs) const {
  const auto& [sample, shape, training, start, parameters, random, stop_point] = trained;
  Record record;
  for (const auto& [prefix, examples] :
       {std::pair<std::string, Examples>("test_", sample.test()), {"train_", trained.fitted()}}) {
    const NetworkErrors errors = Evaluate(shape, parameters, training, examples);
    record.insert({{prefix + "mse", errors.mse},
                   {prefix + "error_rate", errors.error_rate},
                   {prefix + "loss", errors.loss}});
  }
  if (Measures("gap"))
    MeasureGap({shape, parameters, trained.fitted()}, {shape, parameters, sample.test()}, random,
               record);
  if (Measures("drift")) {
    const Drift drift = MeasureDrift(shape, start, parameters, sample.test());
    record.insert({{"drift_from_start", drift.from_start}, {"drift_from_limit", drift.from_limit}});
  }
  if (Measures("flatness")) {
    const Flatness flatness = MeasureFlatness(shape, parameters, training, trained.fitted(),
                                              grid_.At(kBallRadius, point), random, stop_point);
    record.insert({{"hessian_top", flatness.top_eigenvalue},
                   {"hessian_trace", flatness.trace},
                   {"ball_loss", flatness.ball_loss}});
  }
  if (options_.Has(kPrune)) MeasureTickets(trained, grid_.At(kPrune, point), epochs, record);
  if (sample.units) RestoreUnits(*sample.units, record);
  return record;
}

// The weights that survive pruning are trained again for as long, from their first values or new
// ones.
void NetworkTrial::MeasureTickets(const Trained& trained, double share, double epochs,
                                  Record& record) const {
  const VectorXd mask = PruningMask(trained.shape, trained.parameters, share);
  Training masked = trained.training;
  masked.directions.factors =
      masked.directions.factors.size() > 0 ? masked.directions.factors.cwiseProduct(mask) : mask;
  const auto test = [&](const VectorXd& parameters) {
    const NetworkErrors errors = Evaluate(trained.shape, parameters, masked, trained.sample.test());
    return source_.classifies() ? errors.error_rate : errors.mse;
  };
  const auto retrain = [&](const VectorXd& start) {
    double error = kNan;
    Train(trained.shape, mask.cwiseProduct(start), masked, trained.sample.train(), {&epochs, 1},
          trained.random, trained.stop_point,
          [&](std::size_t /*report*/, const VectorXd& parameters, double /*epoch*/) {
            error = test(parameters);
          });
    if (std::isnan(error)) record["diverged"] = 1;
    return error;
  };
  record["pruned_" + MainError()] = test(mask.cwiseProduct(trained.parameters));
  record["rewound_" + MainError()] = retrain(trained.start);
  record["redrawn_" + MainError()] = retrain(DrawParameters(trained.shape, trained.random));
}

void NetworkTrial::Export(const Trained& trained, Outcome& outcome) const {
  const NetworkShape& shape = trained.shape;
  const Examples fitted = trained.fitted();
  if (options_.Has(kSaveFeatures)) {
    for (const auto& [suffix, examples] :
         {std::pair<std::string, Examples>("", trained.sample.test()), {"_train", fitted}}) {
      outcome.features.push_back(
          {"x" + suffix,
           Signals(shape, trained.parameters, examples, shape.layers() - 1).transpose()});
      outcome.features.push_back(
          {"y" + suffix, Examples{examples.data, examples.rows}.Labels().transpose()});
    }
  }
  if (!options_.Has(kSaveWeights)) return;
  SavedNetwork saved{.activation = shape.activation, .input_norms = VectorXd(fitted.size())};
  for (std::size_t layer = 0; layer < shape.layers(); ++layer) {
    saved.weights.emplace_back(shape.Weights(trained.parameters, layer));
    saved.starts.emplace_back(shape.Weights(trained.start, layer));
    if (shape.biases) saved.biases.emplace_back(shape.Biases(trained.parameters, layer));
  }
  for (Index i = 0; i < fitted.size(); ++i)
    saved.input_norms(i) = fitted.data->inputs.col(fitted.rows[i].point).norm();
  if (source_.classifies())
    saved.margins =
        Margins(fitted.Labels(), Signals(shape, trained.parameters, fitted, shape.layers()));
  if (trained.sample.units) RestoreUnits(*trained.sample.units, source_.input_scale(), saved);
  outcome.weights = ArraysOf(saved);
}

NetworkTrial::Outcome NetworkTrial::Run(std::size_t point, std::size_t trial,
                                        const StopPoint& stop_point) const {
  const auto seed = static_cast<std::uint64_t>(options_.Number(kSeed));
  RandomStream random(seed, kTrainingStream + trial);
  RandomStream measuring(seed, kMeasuringStream + trial);
  NetworkSample sample = source_.Draw(grid_, point, trial);
  if (source_.has_own_units()) sample.StandardiseLabels();
  const NetworkShape shape = source_.ShapeAt(grid_, point);
  const VectorXd start = DrawParameters(shape, random);
  const Training training = TrainingAt(point, shape, random);
  Outcome outcome;
  Train(shape, start, training, sample.train(), epochs_, random, stop_point,
        [&](std::size_t k, const VectorXd& parameters, double epoch) {
          const Trained trained{sample, shape, training, start, parameters, measuring, stop_point};
          Record record = Measure(trained, point, epochs_[k]);
          if (record.contains("diverged") || outcome.records.size() < k) return;
          outcome.records.emplace_back(std::move(record))["best_epoch"] = epoch;
          if (trial == 0 && k + 1 == epochs_.size()) Export(trained, outcome);
        });
  return outcome;
}

}  // namespace replicurve
