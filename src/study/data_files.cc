#include "study/data_files.h"

#include "support/refuse.h"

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
                  .drop_repeats = options.Has("drop-repeats")};
  if (options.Has("task"))
    files.task = options.Text("task") == "regression" ? LabelKind::kNumbers : LabelKind::kClasses;
  if (options.Has("pool")) files.pool = static_cast<std::size_t>(options.Number("pool"));
  return files;
}

Eigen::Index AppendTestData(const Options& options, DataSet& data) {
  options.RefuseWith("test-data", {"encode"});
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
  if (test.inputs.rows() != data.inputs.rows() || test.labels.cols() != data.labels.cols()) {
    Refuse("{} has {} features and {} outputs, but the training data have {} and {}",
           files.inputs.name, test.inputs.rows(), test.labels.cols(), data.inputs.rows(),
           data.labels.cols());
  }
  data.inputs.conservativeResize(Eigen::NoChange, data.size() + test.size());
  data.labels.conservativeResize(data.inputs.cols(), Eigen::NoChange);
  data.inputs.rightCols(test.size()) = test.inputs;
  data.labels.bottomRows(test.size()) = test.labels;
  data.notes.push_back("for the test, " + test.notes.front());
  return test.size();
}

}  // namespace replicurve
