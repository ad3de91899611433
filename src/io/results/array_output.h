#pragma once

#include <Eigen/Core>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace replicurve {

struct NamedArray {
  std::string name;
  Eigen::MatrixXd values;

  void serialize(auto& archive) { archive(name, values); }
};

// As the members of a .npz archive. For a name that ends in .npy, the first array goes there, and
// each other beside it, as NAME.MEMBER.npy. Throws InputError if a file is one of the `inputs`, and
// std::system_error if writing fails.
void SaveArrays(const std::filesystem::path& path, std::span<const NamedArray> arrays,
                std::span<const std::filesystem::path> inputs);

}  // namespace replicurve
