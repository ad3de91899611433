#pragma once

#include <dlfcn.h>
#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <string_view>

// What the readers need to work with libraries written in C.
namespace replicurve {

// A library that is loaded only when a file needs it, since loading takes longer than solving a
// learning curve. It is never unloaded.
class SharedLibrary {
 public:
  // Throws std::runtime_error, naming the library and the `files` that need it, if it is missing.
  SharedLibrary(const char* soname, std::string_view files)
      : handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ != nullptr) return;
    const char* cause = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own.
    throw std::runtime_error(fmt::format("to read {}, install {} ({})", files, soname, cause));
  }

  template <typename Function>
  [[nodiscard]] Function* Find(const char* name) const {
    if (void* address = dlsym(handle_, name)) return reinterpret_cast<Function*>(address);
    throw std::runtime_error(fmt::format("the installed library lacks the function {}", name));
  }

 private:
  void* handle_;
};

// In a class derived from SharedLibrary, declares a member that stands for the library's function.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define REPLICURVE_IMPORT(function) \
  decltype(&::function) function = Find<decltype(::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

// The one instance of such a class.
template <typename Library>
[[nodiscard]] const Library& Loaded() {
  static const Library library;
  return library;
}

// Carries an exception from a callback past the C library that called it.
class CallbackGuard {
 public:
  // Whether this and all earlier callbacks succeeded.
  template <typename Callback>
  bool Run(const Callback& callback) noexcept {
    try {
      if (!failure_) callback();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace replicurve
