#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/commands/network/source.h"
#include "io/results/array_output.h"
#include "validation/networks/trainer.h"

namespace replicurve {

// Trains one network and measures it, as a request asks.
class NetworkTrial {
 public:
  // `grid` has every sweep but the epochs. Throws InputError if the options contradict.
  NetworkTrial(const Options& options, const NetworkSource& source, const Grid& grid,
               std::vector<double> epochs);

  using Record = std::map<std::string, double>;  // By column.

  // A record of labels that were standardised has their deviation under this name.
  static constexpr const char* kLabelDeviation = "label_deviation";

  struct Outcome {
    std::vector<Record> records;      // One for each of the epochs, until training diverges.
    std::vector<NamedArray> weights;  // These are of the first trial, if they are to be saved.
    std::vector<NamedArray> features;

    void serialize(auto& archive) { archive(records, weights, features); }
  };

  [[nodiscard]] std::vector<std::string> Columns() const;
  [[nodiscard]] double Bytes(std::size_t point) const;
  [[nodiscard]] Outcome Run(std::size_t point, std::size_t trial,
                            const StopPoint& stop_point) const;

 private:
  struct Trained;

  [[nodiscard]] bool Measures(const char* name) const;
  [[nodiscard]] std::string MainError() const {
    return source_.classifies() ? "error_rate" : "mse";
  }
  [[nodiscard]] Training TrainingAt(std::size_t point, const NetworkShape& shape,
                                    RandomStream& random) const;
  [[nodiscard]] Record Measure(const Trained& trained, std::size_t point, double epochs) const;
  void MeasureTickets(const Trained& trained, double share, double epochs, Record& record) const;
  void Export(const Trained& trained, Outcome& outcome) const;

  const Options& options_;
  const NetworkSource& source_;
  const Grid& grid_;
  std::vector<double> epochs_;
  std::vector<std::string> measures_;
};

}  // namespace replicurve
