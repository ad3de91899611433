#include "io/formats/c_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

namespace replicurve::formats {

SharedLibrary::SharedLibrary(const char* soname, std::string_view files)
    : handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ != nullptr) return;
  const char* cause = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own.
  throw std::runtime_error(fmt::format("to read {}, install {} ({})", files, soname, cause));
}

void* SharedLibrary::Address(const char* name) const {
  if (void* address = dlsym(handle_, name)) return address;
  throw std::runtime_error(fmt::format("the installed library lacks the function {}", name));
}

}  // namespace replicurve::formats
