#include "app/commands/real_data/files.h"

#include "base/refuse.h"

namespace replicurve {

DataFiles FilesOf(const Options& options) {
  const auto list = [&](const char* name) {
    return options.Has(name) ? Split(options.Text(name), ',') : std::vector<std::string>();
  };
  const std::string kind = options.OneOf({"data", "gram"});
  DataFiles files{.inputs = options.InputOf(kind),
                  .is_gram = kind == "gram",
                  .labels = options.InputOf("labels"),
                  .label_columns = list("label"),
                  .group_column = options.TextOr("group", ""),
                  .ignored_columns = list("ignore"),
                  .encoded_columns = list("encode"),
                  .drop_missing = options.Has("drop-missing"),
                  .seed = static_cast<std::uint64_t>(options.Number("seed")),
                  .drop_repeats = options.Has("drop-repeats"),
                  .missing_marks = list("missing"),
                  .trusted_columns = list("as-is")};
  if (options.Has("decimal")) files.decimal_mark = options.Text("decimal") == "comma" ? ',' : '.';
  if (options.Has("task"))
    files.task = options.Text("task") == "regression" ? LabelKind::kNumbers : LabelKind::kClasses;
  if (options.Has("pool")) files.pool = static_cast<std::size_t>(options.Number("pool"));
  return files;
}

Eigen::Index AppendTestData(const Options& options, DataSet& data) {
  if (options.Has("labels") != options.Has("test-labels"))
    Refuse("with --test-data, --labels and --test-labels go together");
  DataFiles files = FilesOf(options);
  files.inputs = options.InputOf("test-data");
  files.labels = options.InputOf("test-labels");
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
