#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/vec3.hpp"

// Writes VTK XML unstructured grids, with their arrays in base64.
namespace undula::io {

enum class VtkFace : std::uint8_t { triangle = 5, quad = 9 };

std::string base64(std::span<const std::byte> bytes);

std::string vtu_bytes_array(std::string_view type, std::string_view name, int components,
                            std::span<const std::byte> values);

template <class Item>
std::string vtu_array(std::string_view type, std::string_view name, int components,
                      const std::vector<Item>& items) {
  return vtu_bytes_array(type, name, components, std::as_bytes(std::span(items)));
}

/// A whole file. `data` is its PointData and CellData elements, and `field_data` its FieldData.
std::string vtu_text(const std::vector<Vec3<double>>& points,
                     const std::vector<std::int32_t>& corners, VtkFace face, std::string_view data,
                     std::string_view field_data = "");

}  // namespace undula::io
