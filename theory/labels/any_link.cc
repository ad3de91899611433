#include "theory/labels/label_model.h"
namespace replicurve {
LabelModelPointer ModelOfAnyLink(LabelParameters parameters) {
  return std::make_unique<LabelModel>(std::move(parameters));
}
}  // namespace replicurve
