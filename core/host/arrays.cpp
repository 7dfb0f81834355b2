#include "core/host/arrays.hpp"

#include <utility>

#include <fmt/format.h>
#include <undula/error.hpp>

namespace undula {
namespace {

bool holds(ElementType type, Content content) {
  if (content == Content::real) {
    return type == ElementType::float32 || type == ElementType::float64;
  }
  return type == (content == Content::integer ? ElementType::int32 : ElementType::uint8);
}

}  // namespace

std::string_view type_name(ElementType type) {
  switch (type) {
    case ElementType::float32:
      return "float32";
    case ElementType::float64:
      return "float64";
    case ElementType::int32:
      return "int32";
    case ElementType::uint8:
      return "uint8";
  }
  return "an unknown type";
}

void check_array(const Memory& memory, std::string_view what, const ConstArray& array,
                 Content content, const std::vector<std::int64_t>& shape) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("{}: {}", what, cause));
  };
  if (!holds(array.type, content)) {
    refuse(fmt::format("the array holds {}, but must hold {}", type_name(array.type),
                       content == Content::real      ? "float32 or float64"
                       : content == Content::integer ? "int32"
                                                     : "uint8"));
  }
  std::int64_t size = 1;
  for (const std::int64_t length : shape) {
    size *= length;
  }
  if (array.size != size) {
    refuse(fmt::format("the array has {} elements, but the shape [{}] needs {}", array.size,
                       fmt::join(shape, ", "), size));
  }
  if (array.location != Location::host && array.location != Location::device) {
    refuse("the array's location is neither the host nor the device");
  }
  if (size == 0) {
    return;
  }
  if (array.data == nullptr) {
    refuse("the array's address is null");
  }
  if (reinterpret_cast<std::uintptr_t>(array.data) % size_of(array.type) != 0) {
    refuse(fmt::format("the array's address is not aligned for {}", type_name(array.type)));
  }
  if (array.location == Location::device && !memory.reaches(array.data)) {
    refuse("the array is said to be on the device, but its address is not on this one");
  }
}

void* Staging::reserve(std::int64_t bytes) {
  if (bytes > bytes_) {
    if (block_ != nullptr) {
      bytes_ = 0;
      memory_.release(std::exchange(block_, nullptr));
    }
    block_ = memory_.allocate(bytes);
    bytes_ = bytes;
  }
  return block_;
}

const void* Staging::bring(const ConstArray& array) {
  if (array.size == 0) {
    return nullptr;
  }
  if (!needs_staging(memory_, array)) {
    return array.data;
  }
  const std::int64_t bytes = array.size * size_of(array.type);
  memory_.upload(reserve(bytes), array.data, bytes);
  return block_;
}

void* Staging::room_for(const Array& array) {
  return needs_staging(memory_, array) ? reserve(array.size * size_of(array.type)) : array.data;
}

void Staging::deliver(const Array& array) {
  if (array.size > 0 && needs_staging(memory_, array)) {
    memory_.download(array.data, block_, array.size * size_of(array.type));
  }
}

}  // namespace undula
