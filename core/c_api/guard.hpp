#pragma once

#include <string_view>

#include <undula/undula.h>

// What keeps exceptions and null pointers from crossing the C API.
namespace undula::c_api {

/// Inside a handler: stores the exception's text for undula_last_error(), and returns its status.
undula_status report_exception(const char* function) noexcept;

/// The body of every function that returns a status. `function` is its `__func__`.
template <class Work>
undula_status guard(const char* function, const Work& work) noexcept {
  try {
    work();
    return UNDULA_OK;
  } catch (...) {
    return report_exception(function);
  }
}

/// Throws InputError: "`what` `cause`".
[[noreturn]] void refuse(std::string_view what, std::string_view cause);

/// What the pointer points to. Throws InputError if it is null.
template <class T>
T& require(T* pointer, std::string_view what) {
  if (pointer == nullptr) {
    refuse(what, "is null");
  }
  return *pointer;
}

inline std::string_view require_text(const char* text, std::string_view what) {
  return &require(text, what);
}

/// The body of a function that makes a handle from the Handle that `make` returns. `*out` is null
/// after a failure.
template <class Handle, class Make>
undula_status create(const char* function, Handle** out, const Make& make) noexcept {
  return guard(function, [&] {
    require(out, "the pointer that takes the new handle") = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guard() handles it.
    *out = new Handle(make());
  });
}

}  // namespace undula::c_api
