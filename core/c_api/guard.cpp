#include "core/c_api/guard.hpp"

#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include <undula/error.hpp>

namespace undula::c_api {
namespace {

/// Of fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 4096> last_error{};

undula_status report(undula_status status, const char* function, const char* text) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, text);
  return status;
}

}  // namespace

undula_status report_exception(const char* function) noexcept {
  try {
    throw;
  } catch (const OutOfMemory& error) {
    return report(UNDULA_OUT_OF_MEMORY, function, error.what());
  } catch (const InputError& error) {
    return report(UNDULA_BAD_INPUT, function, error.what());
  } catch (const std::bad_alloc&) {
    return report(UNDULA_OUT_OF_MEMORY, function, "the host is out of memory");
  } catch (const std::length_error&) {
    return report(UNDULA_OUT_OF_MEMORY, function, "an array is larger than the host's memory");
  } catch (const std::exception& error) {
    return report(UNDULA_ERROR, function, error.what());
  } catch (...) {
    return report(UNDULA_ERROR, function, "an unknown failure");
  }
}

void refuse(std::string_view what, std::string_view cause) {
  throw InputError(std::string(what).append(" ").append(cause));
}

}  // namespace undula::c_api

const char* undula_last_error() {
  return undula::c_api::last_error.data();
}
