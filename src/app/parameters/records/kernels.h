#pragma once

#include <array>

#include "app/parameters/records/features.h"

// Kernels and random features.
// clang-format off
namespace replicurve::inline option {

inline constexpr SweptChoice kKernel("kernel", "linear|poly|rbf|laplace|matern|nngp|ntk", kReal,
    "For real data linear by default");
inline constexpr Condition kForNetworks = {&kKernel, "nngp|ntk", true};

inline constexpr Swept kDegree("degree", "P", kReal,
    "The kernel (1 + x.x'/D)^P (default: 2)", {.range = CountUpTo(300), .only_for = {&kKernel, "poly"}});
inline constexpr FreeText kCoefficients("coefficients", "C0,C1,...", kReal,
    "Any polynomial kernel in x.x'/D", {.range = {.least = -1e100}, .only_for = {&kKernel, "poly"}});
inline constexpr Swept kLengthScale("length-scale", "L", kReal,
    "Of rbf, laplace and matern (default: the inputs' spread, such as sqrt(D))",
    {.label = "length scale", .range = kPositive, .only_for = {&kKernel, "rbf|laplace|matern"}});
inline constexpr Swept kSmoothness("smoothness", "NU", kReal,
    "Of matern (default: 1.5)", {.only_for = {&kKernel, "matern"}});
inline constexpr FreeText kTargetPower("target-power", "P0,P1,...", kSources,
    "The target's power in each degree (default: 0,1)");
inline constexpr SweptChoice kTarget("target", "relu|erf|tanh|sign|fourier", kSources,
    "Or a function of one random direction");
inline constexpr Swept kWidth("width", "F", kCurveCommands, "Train on F random features", {.range = kModeCount});
inline constexpr SweptChoice kActivation("activation", "relu|erf|tanh|sign|fourier", kReal,
    "Of random features, which are otherwise linear; or of nngp and ntk, otherwise relu",
    {.only_for = kForNetworks});
inline constexpr Swept kDepth("depth", "L", kReal,
    "Their hidden layers (default: 1)", {.range = CountUpTo(1000), .only_for = kForNetworks});
inline constexpr Swept kEnsemble("ensemble", "K", kCurveCommands,
    "Average K draws of the features, and split the variance",
    {.range = kModeCount, .needs = &kWidth, .place = [](Problem& p, double x) { p.ensemble = x; }});

inline constexpr auto kKernelOptions = std::to_array<Parameter>({
    kKernel, kDegree, kCoefficients, kLengthScale, kSmoothness, kTargetPower, kTarget, kWidth,
    kActivation, kDepth, kEnsemble});

}  // namespace replicurve::inline option
// clang-format on
