#include "validation/networks/trainer.h"

#include <cmath>

#include "base/numbers.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

template <typename Real>
class Descent {
 public:
  using Vector = Eigen::VectorX<Real>;

  Descent(const NetworkShape& shape, const VectorXd& start, const Training& training,
          const Examples& examples, RandomStream& random)
      : training_(training),
        examples_(examples),
        order_(examples.rows.begin(), examples.rows.end()),
        random_(random),
        pass_(shape),
        parameters_(start.cast<Real>()),
        factors_(training.directions.factors.cast<Real>()),
        optimiser_(training.rule, Dimension()) {
    pass_.SetDropout(training.dropout, &random);
  }

  [[nodiscard]] VectorXd parameters() const { return parameters_.template cast<double>(); }

  // Returns the mean of the batches' losses.
  double RunEpoch(const StopPoint& stop_point) {
    const std::size_t size = training_.batch_size > 0 ? training_.batch_size : order_.size();
    if (size < order_.size()) random_.Shuffle(std::span(order_));
    double total = 0;
    examples_.With(order_).ForEachBlock(
        [&](const Examples& batch, Index /*first*/) {
          total += static_cast<double>(batch.size()) *
                   MeanLossGradient(pass_, parameters_, training_.criterion, batch, gradient_);
          Step();
          stop_point();
        },
        size);
    return total / static_cast<double>(order_.size());
  }

 private:
  [[nodiscard]] Index Dimension() const {
    return training_.directions.ties.empty() ? parameters_.size() : training_.directions.dimension;
  }

  void Step() {
    if (training_.weight_decay > 0) gradient_ += Real(training_.weight_decay) * parameters_;
    if (factors_.size() == 0) return optimiser_.Step(gradient_, parameters_);
    const std::vector<Index>& ties = training_.directions.ties;
    const auto tie = [&ties](Index i) { return ties.empty() ? i : ties[i]; };
    projected_.setZero(Dimension());
    for (Index i = 0; i < parameters_.size(); ++i) projected_(tie(i)) += factors_(i) * gradient_(i);
    change_.setZero(Dimension());
    optimiser_.Step(projected_, change_);
    for (Index i = 0; i < parameters_.size(); ++i) parameters_(i) += factors_(i) * change_(tie(i));
  }

  const Training& training_;
  Examples examples_;
  std::vector<Example> order_;
  RandomStream& random_;
  Pass<Real> pass_;
  Vector parameters_;
  Vector factors_;
  Optimiser<Real> optimiser_;
  Vector gradient_;
  Vector projected_;
  Vector change_;
};

// Remembers the parameters that did best on examples that are not trained on.
struct Watch {
  void See(VectorXd current, double loss, double at) {
    if (loss < least) std::tie(parameters, least, epoch) = std::tuple(std::move(current), loss, at);
  }

  VectorXd parameters;
  double least = kInfinity;
  double epoch = 0;
};

template <typename Real>
void TrainIn(const NetworkShape& shape, const VectorXd& start, const Training& training,
             const Examples& examples, std::span<const double> epochs, RandomStream& random,
             const StopPoint& stop_point, const EpochReport& report) {
  // A loss this many times the first is on its way to infinity, even if it has not arrived.
  constexpr double kBlownUp = 1e3;
  const Examples fitted = FittedPart(training, examples);
  const Examples aside = examples.With(examples.rows.subspan(fitted.rows.size()));
  const auto loss_on = [&](const Examples& part, const VectorXd& parameters) {
    return Evaluate(shape, parameters, training, part).loss;
  };
  const double most =
      kBlownUp * (loss_on(fitted.First(Examples::kBlock), start) +
                  examples.all_labels->squaredNorm() / static_cast<double>(examples.data->size()));
  Descent<Real> descent(shape, start, training, fitted, random);
  const bool stops = training.patience > 0;
  Watch watch;
  if (stops) watch.See(start, loss_on(aside, start), 0);
  double done = 0;
  for (std::size_t k = 0; k < epochs.size(); ++k) {
    while (done < epochs[k] &&
           !(stops && done >= watch.epoch + static_cast<double>(training.patience))) {
      if (!std::isfinite(descent.RunEpoch(stop_point))) return;
      ++done;
      if (stops) watch.See(descent.parameters(), loss_on(aside, descent.parameters()), done);
    }
    const VectorXd current = descent.parameters();
    if (!(loss_on(fitted.First(Examples::kBlock), current) <= most)) return;
    report(k, stops ? watch.parameters : current, stops ? watch.epoch : done);
  }
}

}  // namespace

Examples FittedPart(const Training& training, const Examples& examples) {
  const std::size_t count = examples.rows.size();
  return examples.First(training.patience > 0 ? count - (count + 9) / 10 : count);
}

void Train(const NetworkShape& shape, const VectorXd& start, const Training& training,
           const Examples& examples, std::span<const double> epochs, RandomStream& random,
           const StopPoint& stop_point, const EpochReport& report) {
  (training.single_precision ? TrainIn<float> : TrainIn<double>)(shape, start, training, examples,
                                                                 epochs, random, stop_point,
                                                                 report);
}

template <typename Real>
double MeanLossGradient(Pass<Real>& pass, const Eigen::VectorX<Real>& parameters,
                        Criterion criterion, const Examples& examples,
                        Eigen::VectorX<Real>& gradient) {
  const auto count = static_cast<double>(examples.size());
  double total = 0;
  examples.ForEachBlock([&](const Examples& block, Index first) {
    pass.Load(block);
    Eigen::MatrixXd outputs = pass.Forward(parameters).template cast<double>();
    total += DifferentiateLoss(criterion, block.Labels(), outputs);
    pass.Backward(parameters, (outputs / count).template cast<Real>(), gradient, first > 0);
  });
  return total / count;
}

template decltype(MeanLossGradient<double>) MeanLossGradient<double>;

NetworkErrors Evaluate(const NetworkShape& shape, const VectorXd& parameters,
                       const Training& training, const Examples& examples) {
  return ErrorsOf(training.criterion, examples.Labels(),
                  training.single_precision
                      ? Signals<float>(shape, parameters.cast<float>(), examples, shape.layers())
                      : Signals(shape, parameters, examples, shape.layers()));
}

}  // namespace replicurve
