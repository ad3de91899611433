#pragma once

#include <array>

#include "app/parameters/parameter.h"

// Real data, and how their files are read.
// clang-format off
namespace replicurve::inline option {

inline constexpr InputFile kData("data", "FILE", kReaders,
    "A row a point: text, LIBSVM, ARFF, FILE.xlsx:SHEET, SPSS, Stata, SAS, .npy, "
    "FILE.npz:MEMBER, FILE.mat:NAME, FILE.safetensors:NAME or IDX");
inline constexpr InputFile kGram("gram", "FILE", kReal, "Or the points' kernel matrix");
inline constexpr FreeText kLabel("label", "COLUMNS", kReaders, "The labels' columns, by name or by position from 1");
inline constexpr InputFile kLabels("labels", "FILE", kReaders, "The labels, if they have a file of their own");
inline constexpr Choice kTask("task", "regression|classification", kReaders, "What whole labels are for");
inline constexpr FreeText kGroup("group", "COLUMN", kReaders, "Rows that agree here are held out together");
inline constexpr FreeText kIgnore("ignore", "COLUMNS", kReaders, "Leave these out");
inline constexpr FreeText kEncode("encode", "COLUMNS|all", kReaders, "Make a feature of each value in these");
inline constexpr FreeText kAsIs("as-is", "COLUMNS|all", kReaders,
    "Keep these although they count the rows, or hold a value such as -999");
inline constexpr Choice kDecimal("decimal", "point|comma", kReaders, "The decimal mark, where 1.250 leaves it open");
inline constexpr FreeText kMissing("missing", "TEXT,...", kReaders, "Further marks for a missing value, such as -999");
inline constexpr Flag kDropMissing("drop-missing", "", kReaders, "Leave out rows with a missing value");
inline constexpr Flag kImpute("impute", "", kReaders,
    "Fill each missing feature with the median of its column", {.needs = &kData});
inline constexpr Flag kDropRepeats("drop-repeats", "", kReaders, "Leave out rows that repeat an earlier one");
inline constexpr Flag kKeepRepeats("keep-repeats", "", kCurveCommands | kForecast | kNetwork,
    "Hold out copied rows one by one, not together");
inline constexpr Flag kStandardize("standardize", "", kReaders, "Give each feature the mean 0 and the variance 1");
inline constexpr OneNumber kPool("pool", "N", kReaders,
    "Take only N rows, chosen at random", {.range = {.least = 3, .most = 1e12, .whole = true}});
inline constexpr Flag kNoIntercept("no-intercept", "", kReal, "Do without the unpenalised intercept");
inline constexpr Choice kMethod("method", "spectral|cavity|measured", kCurveCommands,
    "By default a theory where its assumptions hold, and otherwise training. One of");
inline constexpr InputFile kTestData("test-data", "FILE", kNetwork, "Test on these, not on rows of --data");
inline constexpr InputFile kTestLabels("test-labels", "FILE", kNetwork, "Their labels", {.needs = &kTestData});

inline constexpr auto kDataOptions = std::to_array<Parameter>({
    kData, kGram, kLabel, kLabels, kTask, kGroup, kIgnore, kEncode, kAsIs, kDecimal, kMissing,
    kDropMissing, kImpute, kDropRepeats, kKeepRepeats, kStandardize, kPool, kNoIntercept, kMethod,
    kTestData, kTestLabels});

}  // namespace replicurve::inline option
// clang-format on
