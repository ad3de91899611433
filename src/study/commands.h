#pragma once

#include "replicurve/study.h"
#include "study/options.h"

namespace replicurve {

[[nodiscard]] Result RunCurves(const Options& options, const Monitor& monitor);  // And validate.
[[nodiscard]] Result RunSpectrum(const Options& options);
[[nodiscard]] Result RunThreshold(const Options& options);

[[nodiscard]] FigureOptions FigureOptionsOf(const Options& options);

}  // namespace replicurve
