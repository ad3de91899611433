#include <array>

#include "replicurve/spectrum_file.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

constexpr std::array kNumbers = {1.0, 0.5, 7.0, 0.25, 0.125, 7.0};

Input Matrix(std::vector<std::size_t> shape, std::vector<std::size_t> strides,
             std::vector<std::string> names = {}) {
  return {"<spectrum>",
          {.bytes = {reinterpret_cast<const char*>(kNumbers.data()), sizeof kNumbers},
           .type = "=f8",
           .shape = std::move(shape),
           .strides = std::move(strides),
           .column_names = std::move(names)}};
}

TEST_CASE("An array in memory is read by its strides and its names") {
  CHECK(ReadSpectrum(Matrix({2, 3}, {})).rank() == 14);
  CHECK(ReadSpectrum(Matrix({2, 2}, {24, 8})).signal() == 0.625);
  CHECK(ReadSpectrum(Matrix({2, 2}, {24, 8}, {"Power", "eigenvalue"})).signal() == 1.25);
}

TEST_CASE("An array that would reach past its memory is refused") {
  const auto refusal = [](const Input& input) {
    return Refusal([&] { static_cast<void>(ReadSpectrum(input)); });
  };
  CHECK_THAT(refusal(Matrix({3, 3}, {})), Mentions("truncated"));
  CHECK_THAT(refusal(Matrix({3, 2}, {24, 8})), Mentions("strides of <spectrum>"));
  CHECK_THAT(refusal(Matrix({2, 2}, {24, 8}, {"power"})), Mentions("1 names"));
  Input worded = Matrix({2, 3}, {});
  worded.memory->words = {{2, 0, "cat"}};
  CHECK_THAT(refusal(worded), Mentions("outside its shape"));
}

}  // namespace
}  // namespace replicurve::testing
