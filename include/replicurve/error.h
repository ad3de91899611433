#pragma once

#include <stdexcept>

namespace replicurve {

// Bad options or input. The message names the cause and, for a file, the place. A numerical
// outcome, such as a divergence, is never an exception: it is a Status.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace replicurve
