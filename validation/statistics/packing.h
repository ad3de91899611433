#pragma once

#include <array>
#include <charconv>
#include <map>
#include <string>

#include "base/packing.h"
#include "model/quantity_table.h"
#include "replicurve/simulation.h"

// How results and their means are packed. cereal finds these functions by their names.
namespace replicurve {

template <typename Archive>
void serialize(Archive& archive, Quantities<double>& quantities) {
  for (const Quantity& quantity : kQuantities) archive(quantities.*quantity.value);
  archive(quantities.class_recall);
}

// Machines lay a long double out differently, so it goes as hexadecimal text.
template <typename Archive>
void save(Archive& archive, const Estimate& estimate) {
  const auto [count, mean, squared_deviations] = estimate.sums();
  std::array<char, 64> text{};
  char* const end =
      std::to_chars(text.begin(), text.end(), squared_deviations, std::chars_format::hex).ptr;
  archive(std::uint64_t{count}, mean, std::string(text.data(), end));
}

template <typename Archive>
void load(Archive& archive, Estimate& estimate) {
  Estimate::Sums sums;
  std::string text;
  archive(sums.count, sums.mean, text);
  std::from_chars(text.data(), text.data() + text.size(), sums.squared_deviations,
                  std::chars_format::hex);
  estimate = Estimate(sums);
}

inline std::string KeyOfRecall(std::size_t position) {
  return "class_recall " + std::to_string(position);
}

// By name, so that a checkpoint outlasts a new quantity.
template <typename Archive>
void save(Archive& archive, const Measurement& measurement) {
  std::map<std::string, Estimate> named;
  for (const Quantity& quantity : kQuantities) {
    const Estimate& estimate = measurement.*quantity.estimate;
    if (estimate.count() > 0) named.emplace(quantity.name, estimate);
  }
  for (std::size_t k = 0; k < measurement.class_recall.size(); ++k)
    named.emplace(KeyOfRecall(k), measurement.class_recall[k]);
  archive(named, measurement.unconverged, measurement.level_mse);
}

template <typename Archive>
void load(Archive& archive, Measurement& measurement) {
  std::map<std::string, Estimate> named;
  archive(named, measurement.unconverged, measurement.level_mse);
  for (const Quantity& quantity : kQuantities)
    measurement.*quantity.estimate = named[std::string(quantity.name)];
  std::vector<Estimate>& recalls = measurement.class_recall;
  recalls.clear();
  while (named.contains(KeyOfRecall(recalls.size())))
    recalls.push_back(named[KeyOfRecall(recalls.size())]);
}

}  // namespace replicurve
