#include "app/commands/real_data/files.h"

#include "base/refuse.h"

namespace replicurve {

DataFiles FilesOf(const Options& options) {
  const Parameter& kind = options.OneOf({kData, kGram});
  DataFiles files{.inputs = options.InputOf(kind),
                  .is_gram = kind == kGram,
                  .labels = options.InputOf(kLabels),
                  .label_columns = options.ListOf(kLabel),
                  .group_column = options.TextOr(kGroup, ""),
                  .ignored_columns = options.ListOf(kIgnore),
                  .encoded_columns = options.ListOf(kEncode),
                  .drop_missing = options.Has(kDropMissing),
                  .seed = static_cast<std::uint64_t>(options.Number(kSeed)),
                  .drop_repeats = options.Has(kDropRepeats),
                  .missing_marks = options.ListOf(kMissing),
                  .trusted_columns = options.ListOf(kAsIs),
                  .impute = options.Has(kImpute)};
  if (options.Has(kDecimal)) files.decimal_mark = options.Text(kDecimal) == "comma" ? ',' : '.';
  if (options.Has(kTask))
    files.task = options.Text(kTask) == "regression" ? LabelKind::kNumbers : LabelKind::kClasses;
  if (options.Has(kPool)) files.pool = static_cast<std::size_t>(options.Number(kPool));
  return files;
}

Eigen::Index AppendTestData(const Options& options, DataSet& data) {
  if (options.Has(kLabels) != options.Has(kTestLabels))
    Refuse("with --test-data, --labels and --test-labels go together");
  DataFiles files = FilesOf(options);
  files.inputs = options.InputOf(kTestData);
  files.labels = options.InputOf(kTestLabels);
  files.task = data.task;
  files.training = &data;
  files.pool.reset();
  files.drop_repeats = false;
  const DataSet test = ReadDataSet(files);
  if (test.labels.cols() != data.labels.cols()) {
    Refuse("{} has {} outputs, but the training data have {}", files.inputs.name,
           test.labels.cols(), data.labels.cols());
  }
  // A LIBSVM file may have further features, which are 0 in the training rows.
  data.inputs.conservativeResizeLike(
      Eigen::MatrixXd::Zero(test.inputs.rows(), data.size() + test.size()));
  if (!data.feature_names.empty() && test.feature_names.size() > data.feature_names.size())
    data.feature_names = test.feature_names;
  data.labels.conservativeResize(data.inputs.cols(), Eigen::NoChange);
  data.inputs.rightCols(test.size()) = test.inputs;
  data.labels.bottomRows(test.size()) = test.labels;
  for (const std::string& note : test.notes) data.notes.push_back("for the test, " + note);
  return test.size();
}

}  // namespace replicurve
