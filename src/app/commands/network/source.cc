#include "app/commands/network/source.h"

#include <algorithm>
#include <cmath>

#include "app/parameters/architecture_options.h"
#include "base/memory.h"
#include "base/refuse.h"
#include "validation/data/shuffle.h"
#include "validation/networks/teacher.h"

namespace replicurve {
namespace {

using Eigen::Index;

constexpr double kDefaultTrainingShare = 0.8;

// A sampler evaluates the test set at every draw, so it gets a smaller one.
double DefaultTestSize(const Options& options) { return options.Has(kBayes) ? 1000 : 5000; }

NetworkShape ShapeOf(double inputs, double width, double depth, Index outputs,
                     const std::string& activation) {
  NetworkShape shape{std::vector(static_cast<std::size_t>(depth) + 2, static_cast<Index>(width)),
                     ActivationNamed(activation)};
  shape.sizes.front() = static_cast<Index>(inputs);
  shape.sizes.back() = outputs;
  return shape;
}

}  // namespace

NetworkSource::NetworkSource(const Options& options) : options_(options) {
  if (options.OneOf({kData, kGaussian}) == kData) {
    LoadedData loaded = LoadData(options);
    own_test_size_ = loaded.test_size;
    has_own_units_ = !loaded.data.classifies() && !options.Has(kBayes);
    // The first outputs have the scale of the inputs, which must match that of the labels.
    if (Eigen::MatrixXd& inputs = loaded.data.inputs; has_own_units_ && !inputs.isZero(0)) {
      input_scale_ = inputs.reshaped().stableNorm() / std::sqrt(inputs.size());
      inputs /= input_scale_;
    }
    data_ = std::make_shared<const DataSet>(std::move(loaded.data));
    baseline_.emplace(*data_);
    SplitRealData();
    return;
  }
  if (!options.Has(kSamples)) Refuse("--gaussian needs --samples");
  test_size_ = static_cast<Index>(options.NumberOr(kTestSamples, DefaultTestSize(options)));
  sweeps_ = options.SweepsOf({kTeacherDepth, kTeacherWidth, kNoise, kRandomLabels, kSamples},
                             {{&kDimension, options.SweepOf(kGaussian)}});
}

void NetworkSource::SplitRealData() {
  const auto pool = static_cast<double>(data_->size() - own_test_size_);
  const double most = own_test_size_ > 0 ? pool : pool - 1;
  sweeps_ = options_.SweepsOf({kRandomLabels, kSamples});
  if (!options_.Has(kSamples))
    sweeps_.push_back(
        {&kSamples, Sweep({own_test_size_ > 0 ? pool : std::floor(kDefaultTrainingShare * pool)})});
  RequireMemory(sizeof(double) * sweeps_.back().sweep.size(), "the list of sizes");
  const double largest = std::ranges::max(sweeps_.back().sweep.Values());
  if (largest > most)
    Refuse("--samples can be at most {}{}, not {}", most,
           own_test_size_ > 0 ? "" : ", which leaves one row to test on", largest);
  const double available =
      own_test_size_ > 0 ? static_cast<double>(own_test_size_) : pool - largest;
  const double wanted =
      options_.NumberOr(kTestSamples, own_test_size_ > 0 ? available : DefaultTestSize(options_));
  test_size_ = static_cast<Index>(std::min(available, wanted));
}

bool NetworkSource::classifies() const {
  return data_ ? data_->classifies()
               : options_.TextOr(kTeacher,
                                 options_.Text(kLoss) == "logistic" ? "sign" : "linear") == "sign";
}

NetworkShape NetworkSource::ShapeAt(const Grid& grid, std::size_t point) const {
  NetworkShape shape =
      ShapeOf(data_ ? static_cast<double>(data_->inputs.rows()) : grid.At(kDimension, point),
              grid.At(kWidth, point, 1), grid.At(kDepth, point, 1),
              data_ ? data_->labels.cols() : 1, options_.Text(kActivation));
  shape.biases = options_.Has(kBiases);
  return shape;
}

double NetworkSource::BytesAt(const Grid& grid, std::size_t point) const {
  if (data_) {
    return static_cast<double>(sizeof(Example) * 3 * data_->size() +
                               sizeof(double) * 2 * data_->labels.size());
  }
  const double dimension = grid.At(kDimension, point);
  const double width = grid.At(kTeacherWidth, point, 1);
  const double depth = grid.At(kTeacherDepth, point, 1);
  const double points = grid.At(kSamples, point) + static_cast<double>(test_size_) + 2048;
  return sizeof(double) *
         ((dimension + 8) * points + 3 * width * (dimension + (depth - 1) * width + 1024 * depth));
}

NetworkSample NetworkSource::Draw(const Grid& grid, std::size_t point, std::size_t trial) const {
  RandomStream random(static_cast<std::uint64_t>(options_.Number(kSeed)), trial);
  const auto at = [&](const Swept& parameter) { return grid.At(parameter, point); };
  const auto samples = static_cast<Index>(at(kSamples));
  NetworkSample sample{data_};
  if (!data_) {
    const NetworkShape teacher =
        ShapeOf(at(kDimension), at(kTeacherWidth), at(kTeacherDepth), 1,
                options_.TextOr(kTeacherActivation, options_.Text(kActivation)));
    sample.data = std::make_shared<const DataSet>(
        DrawFromTeacher(teacher, test_size_ + samples, at(kNoise),
                        classifies() ? LabelKind::kClasses : LabelKind::kNumbers, random));
  }
  const Index size = sample.data->size();
  std::vector<Example> rows(size);
  for (Index i = 0; i < size; ++i) rows[i] = {i, i};
  if (!data_) std::rotate(rows.begin(), rows.begin() + test_size_, rows.end());
  Index train_size = samples;
  Index test_size = test_size_;
  if (data_ && data_->groups.empty()) {
    random.Shuffle(std::span(rows).first(size - own_test_size_));
  } else if (data_) {
    const Shuffle split(*data_, random);
    std::ranges::transform(split.order(), rows.begin(), [](Index i) { return Example{i, i}; });
    train_size = split.TrainingSize(at(kSamples));
    test_size = std::min(test_size, std::ssize(split.TestPoints(train_size)));
  }
  for (Example& row : rows) {
    if (random.Uniform() < at(kRandomLabels)) row.label = random.Below(size);
  }
  sample.train_rows.assign(rows.begin(), rows.begin() + train_size);
  sample.test_rows.assign(rows.end() - test_size, rows.end());
  return sample;
}

}  // namespace replicurve
