#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <undula/array.hpp>

#include "core/batch/memory.hpp"

// The checks on a host's arrays, and their way to and from a device.
namespace undula {

/// What an array must hold.
enum class Content { real, integer, flag };

std::string_view type_name(ElementType type);

/// Throws InputError, which starts with `what`, unless the array has this shape's elements, a type
/// for the content, and an aligned address that is where it says.
void check_array(const Memory& memory, std::string_view what, const ConstArray& array,
                 Content content, const std::vector<std::int64_t>& shape);

/// Whether kernels need a copy of the array.
inline bool needs_staging(const Memory& memory, const ConstArray& array) {
  return array.location == Location::host && !memory.is_host();
}

/// A block on the device that only grows.
class Staging {
 public:
  explicit Staging(Memory& memory) : memory_(memory) {}

  /// Its contents are lost when it grows.
  void* reserve(std::int64_t bytes);

  /// Where kernels can read the array: in place, or in a copy here. Null if it is empty.
  const void* bring(const ConstArray& array);

  /// Where kernels can write the array. deliver() then puts it in place.
  void* room_for(const Array& array);
  void deliver(const Array& array);

 private:
  Memory& memory_;
  void* block_ = nullptr;
  std::int64_t bytes_ = 0;
};

}  // namespace undula
