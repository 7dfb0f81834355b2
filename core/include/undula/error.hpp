#pragma once

#include <stdexcept>

namespace undula {

/// Any failure that the library reports. The library never prints, exits or aborts.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A failure that the caller's input caused. The text names the file, the place and the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The host or a device has no room. Asking for less may succeed.
class OutOfMemory : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace undula
