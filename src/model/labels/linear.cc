#include "model/labels/list.h"

namespace replicurve {

LabelLaw LinearLabels() { return {}; }

}  // namespace replicurve
