#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <undula/undula.h>
#include <undula/array.hpp>
#include <undula/devices.hpp>
#include <undula/state.hpp>
#include <undula/types.hpp>

namespace undula {
struct MeshData;
}

struct undula_mesh {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<const undula::MeshData> data;
};

// From the arguments of the C API to the types of the C++ API. All throw InputError, in which
// `what` names the argument.
namespace undula::c_api {

/// For a field of a struct that only a later release gives a meaning.
void require_unset(std::int64_t field, std::string_view what = "the options");

void read_sized(const void* given, void* known, std::size_t known_size, std::string_view what);
void write_sized(const void* known, std::size_t known_size, void* given, std::string_view what);

/// A struct that starts with `size_t size`. Null gives the defaults, and so do the fields that an
/// older, smaller struct lacks. A newer one is taken if the fields that are unknown here are zero.
template <class Options>
Options read_options(const Options* given, Options defaults,
                     std::string_view what = "the options") {
  static_assert(offsetof(Options, size) == 0 && sizeof defaults.size == sizeof(std::size_t));
  if (given != nullptr) {
    read_sized(given, &defaults, sizeof defaults, what);
  }
  return defaults;
}

/// Fills as much of a struct as its `size`, which the host has set, says; unknown fields get zero.
template <class Info>
void write_info(const Info& known, Info* given, std::string_view what = "the info") {
  static_assert(offsetof(Info, size) == 0 && sizeof known.size == sizeof(std::size_t));
  write_sized(&known, sizeof known, given, what);
}

/// Checks the type, the location, that the size is not negative, and that there is an aligned
/// address if there are elements. Converts to ConstArray.
Array to_array(const undula_array& array, std::string_view what);

/// Null gives an empty array, which is how the C++ API says "none". An empty one is refused.
Array to_optional_array(const undula_array* array, std::string_view what);

undula_array from_array(const Array& array);

/// Copies of arrays on the host: [N, 3] real, and [N, width] int32.
std::vector<Vector3> to_points(const undula_array& array, std::string_view what);
std::vector<std::int32_t> to_indices(const undula_array& array, int width, std::string_view what);

/// Of an array that has `lengths` for each of `worlds`.
undula_shape to_shape(std::int64_t worlds, const std::vector<std::int64_t>& lengths,
                      ElementType type);

ElementType to_element_type(undula_type type, std::string_view what);

/// UNDULA_FLOAT32 or UNDULA_FLOAT64.
Precision to_precision(undula_type type);

/// "cpu", "cuda", or "auto", for which null stands too.
BackendKind to_backend(const char* name);

}  // namespace undula::c_api
