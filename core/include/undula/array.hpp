#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <type_traits>
#include <vector>

#include <undula/devices.hpp>

// Arrays that a host program and Undula hand to each other, on the host or on a GPU.
namespace undula {

enum class ElementType : std::int32_t { float32, float64, int32, uint8 };

/// For the CPU backend the device is the host, so code that uses `device` runs on both backends.
enum class Location : std::int32_t { host, device };

/// A `cudaStream_t`. Null stands for the object's own stream; CUDA's default stream is
/// `cudaStreamLegacy`. The CPU backend ignores streams.
using StreamHandle = void*;

constexpr std::int64_t size_of(ElementType type) {
  return type == ElementType::float64 ? 8 : type == ElementType::uint8 ? 1 : 4;
}

/// Contiguous elements in C order that are only read. It owns nothing.
struct ConstArray {
  const void* data = nullptr;
  std::int64_t size = 0;  ///< Elements.
  ElementType type = ElementType::float32;
  Location location = Location::host;
};

/// The same for elements that are written.
struct Array {
  void* data = nullptr;
  std::int64_t size = 0;
  ElementType type = ElementType::float32;
  Location location = Location::host;

  operator ConstArray() const { return {data, size, type, location}; }
};

template <class T>
constexpr ElementType element_type_of() {
  if constexpr (std::is_same_v<T, float>) {
    return ElementType::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return ElementType::float64;
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return ElementType::int32;
  } else {
    static_assert(std::is_same_v<T, std::uint8_t>, "use float, double, int32_t or uint8_t");
    return ElementType::uint8;
  }
}

/// A vector, array or span on the host, as an Array or, if its elements are const, a ConstArray.
template <std::ranges::contiguous_range Range>
auto host_array(Range&& values) {
  using Element = std::remove_pointer_t<decltype(std::ranges::data(values))>;
  return std::conditional_t<std::is_const_v<Element>, ConstArray, Array>{
      std::ranges::data(values), std::ranges::ssize(values),
      element_type_of<std::remove_const_t<Element>>(), Location::host};
}

/// Memory on a device, for a host that has no allocator of its own there. Copies of a Buffer share
/// the memory, which lasts as long as any of them does.
class Buffer {
 public:
  Buffer() = default;

  /// Zeroed. Throws InputError for a negative length or a missing device, and OutOfMemory.
  Buffer(const Device& device, ElementType type, std::vector<std::int64_t> shape);

  /// Its location is `device`.
  Array array() const;
  const std::vector<std::int64_t>& shape() const;
  const Device& device() const;

  /// Each waits for all work on the device, copies, and waits again. The host's array must have
  /// this one's type and size.
  void upload(const ConstArray& from);
  void download(const Array& to) const;

  /// How many Buffers share the memory.
  long use_count() const { return parts_.use_count(); }

 private:
  struct Parts;
  const Parts& parts() const;

  std::shared_ptr<const Parts> parts_;
};

}  // namespace undula
