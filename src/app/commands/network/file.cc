#include "app/commands/network/file.h"

#include <algorithm>
#include <array>

#include "io/numeric_file.h"

#include "base/refuse.h"

namespace replicurve {
namespace {

using Eigen::MatrixXd;

// A file stores an activation as its position here, so new ones must go at the end.
constexpr std::array kActivations = {Activation::kLinear, Activation::kRelu, Activation::kErf,
                                     Activation::kTanh, Activation::kScaledErf};

constexpr std::array kPerLayer = {std::pair("w", &SavedNetwork::weights),
                                  std::pair("start", &SavedNetwork::starts),
                                  std::pair("b", &SavedNetwork::biases)};
constexpr std::array kLists = {std::pair("input_norms", &SavedNetwork::input_norms),
                               std::pair("margins", &SavedNetwork::margins),
                               std::pair("offset", &SavedNetwork::offset)};

MatrixXd ReadLayer(const Input& input) {
  const Array array = ReadArray(input);
  if (array.dimensions < 2)
    Refuse(
        "{} is a list, not a matrix. The bounds allow no biases; save a layer of one unit as one "
        "row",
        input.name);
  return MatrixOf(array);
}

}  // namespace

std::vector<NamedArray> ArraysOf(const SavedNetwork& network) {
  std::vector<NamedArray> arrays;
  for (const auto& [prefix, member] : kPerLayer) {
    for (std::size_t l = 0; l < (network.*member).size(); ++l)
      arrays.push_back({prefix + std::to_string(l + 1), (network.*member)[l]});
  }
  for (const auto& [name, member] : kLists) {
    if ((network.*member).size() > 0) arrays.push_back({name, network.*member});
  }
  const auto code = std::ranges::find(kActivations, network.activation) - kActivations.begin();
  arrays.push_back({"activation", MatrixXd::Constant(1, 1, static_cast<double>(code))});
  return arrays;
}

SavedNetwork ReadNetwork(std::span<const Input> inputs) {
  const std::string& names = inputs.front().name;
  SavedNetwork network;
  std::vector<std::string> members = NpzMembers(names);
  if (inputs.size() > 1 || members.empty()) {
    for (const Input& layer : inputs) network.weights.push_back(ReadLayer(layer));
    return network;
  }
  const auto has = [&](const std::string& member) {
    return std::ranges::count(members, member) > 0;
  };
  const auto read = [&](const std::string& member) {
    std::erase(members, member);
    return ReadLayer(names + ":" + member);
  };
  if (!has("w1") || has("w0")) {
    for (const std::string& member : members)
      network.weights.push_back(ReadLayer(fmt::format("{}:{}", names, member)));
    return network;
  }
  for (const auto& [prefix, member] : kPerLayer) {
    for (int l = 1; has(prefix + std::to_string(l)); ++l)
      (network.*member).push_back(read(prefix + std::to_string(l)));
  }
  for (const auto& [name, member] : kLists) {
    if (has(name)) network.*member = read(name).reshaped();
  }
  if (has("activation")) {
    const double code = read("activation")(0, 0);
    if (!(code >= 0 && code < kActivations.size()))
      Refuse("{} has the unknown activation {}", names, code);
    network.activation = kActivations.at(static_cast<std::size_t>(code));
  }
  if (!members.empty())
    Refuse("{} has the member '{}', which is no part of a network that replicurve knows", names,
           members.front());
  return network;
}

}  // namespace replicurve
