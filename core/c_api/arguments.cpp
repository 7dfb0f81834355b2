#include "core/c_api/arguments.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "core/c_api/guard.hpp"

namespace undula::c_api {
namespace {

static_assert(UNDULA_FLOAT32 == static_cast<int>(ElementType::float32) &&
              UNDULA_FLOAT64 == static_cast<int>(ElementType::float64) &&
              UNDULA_INT32 == static_cast<int>(ElementType::int32) &&
              UNDULA_UINT8 == static_cast<int>(ElementType::uint8) &&
              UNDULA_HOST == static_cast<int>(Location::host) &&
              UNDULA_DEVICE == static_cast<int>(Location::device));

/// No version's struct is larger, so such a size was never set.
constexpr std::size_t max_struct_bytes = 1024;

constexpr std::size_t header_bytes = sizeof(std::size_t);

std::size_t stated_size(const void* given, std::string_view what) {
  std::size_t size = 0;
  std::memcpy(&size, &require(static_cast<const char*>(given), what), header_bytes);
  if (size < header_bytes || size > max_struct_bytes || size % alignof(std::size_t) != 0) {
    refuse(fmt::format("the `size` of {}", what),
           fmt::format("is {}, but must be the struct's sizeof", size));
  }
  return size;
}

Array rows_on_host(const undula_array& given, int width, std::string_view what) {
  const Array array = to_array(given, what);
  if (array.location != Location::host) {
    refuse(what, "must be on the host");
  }
  if (array.size % width != 0) {
    refuse(what, fmt::format("must have a multiple of {} elements, not {}", width, array.size));
  }
  return array;
}

}  // namespace

void require_unset(std::int64_t field, std::string_view what) {
  if (field != 0) {
    refuse(fmt::format("a field of {}", what), "is set that only a newer Undula knows");
  }
}

void read_sized(const void* given, void* known, std::size_t known_size, std::string_view what) {
  const std::size_t size = stated_size(given, what);
  const std::size_t shared = std::min(size, known_size);
  const auto* bytes = static_cast<const char*>(given);
  std::for_each(bytes + shared, bytes + size, [&](char byte) { require_unset(byte, what); });
  std::memcpy(static_cast<char*>(known) + header_bytes, bytes + header_bytes,
              shared - header_bytes);
}

void write_sized(const void* known, std::size_t known_size, void* given, std::string_view what) {
  const std::size_t size = stated_size(given, what);
  char* fields = static_cast<char*>(given) + header_bytes;
  std::memset(fields, 0, size - header_bytes);
  std::memcpy(fields, static_cast<const char*>(known) + header_bytes,
              std::min(size, known_size) - header_bytes);
}

undula_shape to_shape(std::int64_t worlds, const std::vector<std::int64_t>& lengths,
                      ElementType type) {
  undula_shape shape{worlds, {worlds, 1, 1, 1, 1, 1}, 1, static_cast<undula_type>(type)};
  for (const std::int64_t length : lengths) {
    shape.lengths[shape.rank++] = length;
    shape.count *= length;
  }
  return shape;
}

ElementType to_element_type(undula_type type, std::string_view what) {
  if (type < UNDULA_FLOAT32 || type > UNDULA_UINT8) {
    refuse(fmt::format("the type of {}", what),
           fmt::format("is {}, which is no undula_type", type));
  }
  return static_cast<ElementType>(type);
}

Array to_array(const undula_array& array, std::string_view what) {
  const ElementType type = to_element_type(array.type, what);
  if (array.location != UNDULA_HOST && array.location != UNDULA_DEVICE) {
    refuse(fmt::format("the location of {}", what),
           fmt::format("is {}, which is no undula_location", array.location));
  }
  if (array.size < 0) {
    refuse(fmt::format("the size of {}", what), fmt::format("is negative: {}", array.size));
  }
  if (array.size > 0 && array.data == nullptr) {
    refuse(fmt::format("the address of {}", what), "is null");
  }
  if (reinterpret_cast<std::uintptr_t>(array.data) % size_of(type) != 0) {
    refuse(fmt::format("the address of {}", what), "is not aligned for its type");
  }
  return {array.data, array.size, type, static_cast<Location>(array.location)};
}

Array to_optional_array(const undula_array* array, std::string_view what) {
  if (array == nullptr) {
    return {};
  }
  if (array->size == 0) {
    refuse(what, "has no elements; pass NULL to go without");
  }
  return to_array(*array, what);
}

undula_array from_array(const Array& array) {
  return {array.data, array.size, static_cast<undula_type>(array.type),
          static_cast<undula_location>(array.location)};
}

std::vector<Vector3> to_points(const undula_array& given, std::string_view what) {
  const Array array = rows_on_host(given, 3, what);
  if (array.type != ElementType::float32 && array.type != ElementType::float64) {
    refuse(what, "must be float32 or float64");
  }
  std::vector<Vector3> points(array.size / 3);
  for (std::int64_t i = 0; i < array.size; ++i) {
    points[i / 3][i % 3] = array.type == ElementType::float32
                               ? static_cast<const float*>(array.data)[i]
                               : static_cast<const double*>(array.data)[i];
  }
  return points;
}

std::vector<std::int32_t> to_indices(const undula_array& given, int width, std::string_view what) {
  const Array array = rows_on_host(given, width, what);
  if (array.type != ElementType::int32) {
    refuse(what, "must be int32");
  }
  std::vector<std::int32_t> indices(array.size);
  std::copy_n(static_cast<const std::int32_t*>(array.data), array.size, indices.begin());
  return indices;
}

Precision to_precision(undula_type type) {
  if (type != UNDULA_FLOAT32 && type != UNDULA_FLOAT64) {
    refuse("the precision", fmt::format("must be UNDULA_FLOAT32 or UNDULA_FLOAT64, not {}", type));
  }
  return type == UNDULA_FLOAT32 ? Precision::float32 : Precision::float64;
}

BackendKind to_backend(const char* name) {
  const std::string_view word = name == nullptr ? "auto" : name;
  if (word != "auto" && word != "cpu" && word != "cuda") {
    refuse("the backend", fmt::format(R"(must be "cpu", "cuda" or "auto", not "{}")", word));
  }
  return word == "cpu"    ? BackendKind::cpu
         : word == "cuda" ? BackendKind::cuda
                          : BackendKind::automatic;
}

}  // namespace undula::c_api
