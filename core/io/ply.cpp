#include <cmath>

#include <fmt/core.h>

#include "core/io/contents.hpp"
#include "core/io/ply_header.hpp"
#include "core/io/raw_surface.hpp"
#include "core/io/surface_formats.hpp"

namespace undula::io {
namespace {

/// What a property's values are to a surface. The first three are also axes.
enum class Role { x, y, z, polygon, strips, none };

Role role_of(const PlyElement& element, const PlyProperty& property) {
  const std::string& name = property.name;
  if (property.length_type == nullptr) {
    const bool is_axis = element.name == "vertex" && (name == "x" || name == "y" || name == "z");
    return is_axis ? static_cast<Role>(name[0] - 'x') : Role::none;
  }
  if (name != "vertex_indices" && name != "vertex_index") {
    return Role::none;
  }
  if (element.name == "tristrips") {
    return Role::strips;
  }
  return element.name == "face" ? Role::polygon : Role::none;
}

class PlyReader {
 public:
  explicit PlyReader(Scanner& file)
      : file_(file), header_(read_ply_header(file)), surface_(file, 0) {}

  SurfaceFile read() {
    for (const PlyElement& element : header_.elements) {
      read_element(element);
    }
    SurfaceFile result = surface_.finish(
        "a PLY surface needs an element `face` with the list `vertex_indices`, and not only "
        "points");
    if (!header_.binary) {
      note_surplus(file_, result);
    }
    return result;
  }

 private:
  std::string_view word() {
    std::string_view text = next_word(file_);
    for (; text == "comment"; text = next_word(file_)) {
      file_.finish_line();
    }
    first_place_ = std::min(first_place_, file_.place());
    return text;
  }

  double real(PlyType type, std::string_view what) {
    return header_.binary ? type(file_, what) : file_.to_real(word(), what);
  }

  std::int64_t integer(PlyType type, std::string_view what) {
    const double value = real(type, what);
    if (!(std::abs(value) <= largest_file) || value != std::trunc(value)) {
      file_.fail(fmt::format("{} cannot be {}", what, value));
    }
    return static_cast<std::int64_t>(value);
  }

  void read_element(const PlyElement& element) {
    std::vector<Role> roles;
    roles.reserve(element.properties.size());
    for (const PlyProperty& property : element.properties) {
      roles.push_back(role_of(element, property));
    }
    const bool is_vertex = element.name == "vertex";
    for (const Role axis : {Role::x, Role::y, Role::z}) {
      if (is_vertex && std::ranges::find(roles, axis) == roles.end()) {
        file_.fail_at(element.place, "a vertex needs the properties x, y and z");
      }
    }
    for (std::int64_t item = 0; item < element.count && !roles.empty(); ++item) {
      first_place_ = largest_file;
      Vector3 vertex{};
      for (std::size_t i = 0; i < roles.size(); ++i) {
        read_property(element.properties[i], roles[i], vertex);
      }
      if (is_vertex) {
        surface_.add_vertex(vertex);
      }
      if (!header_.binary && file_.straddles_lines(first_place_)) {
        file_.fail_at(first_place_, fmt::format("the line does not hold the values that the header "
                                                "lists for a '{}'",
                                                excerpt(element.name)));
      }
    }
  }

  void read_property(const PlyProperty& property, Role role, Vector3& vertex) {
    if (role <= Role::z) {
      vertex[static_cast<int>(role)] = surface_.coordinate(real(property.type, "a coordinate"));
      return;
    }
    const std::int64_t length =
        property.length_type == nullptr ? 1 : integer(property.length_type, "a list's length");
    if (property.length_type != nullptr) {
      check_count(file_, length, "values of a list");
    }
    if (role == Role::polygon) {
      surface_.begin_face();
      for (std::int64_t i = 0; i < length; ++i) {
        surface_.add_corner(integer(property.type, "a vertex number"));
      }
    } else if (role == Role::strips) {
      read_strips(property.type, length);
    } else {
      for (std::int64_t i = 0; i < length; ++i) {
        skip(property.type);
      }
    }
  }

  /// As text it may be any spelling of NaN, as in the normal of a flat face.
  void skip(PlyType type) {
    constexpr std::string_view what = "a property's value";
    if (header_.binary) {
      type(file_, what);
    } else if (word().empty()) {
      file_.fail_expecting(what, {});
    }
  }

  /// -1 ends a strip, and a repeated vertex joins two. Each triangle is a face.
  void read_strips(PlyType type, std::int64_t length) {
    std::array<std::int64_t, 3> latest{};
    std::int64_t in_strip = 0;
    for (std::int64_t i = 0; i < length; ++i) {
      latest = {latest[1], latest[2], integer(type, "a vertex number")};
      in_strip = latest[2] == -1 ? 0 : in_strip + 1;
      const auto [a, b, c] = latest;
      if (in_strip >= 3 && a != b && b != c && a != c) {
        surface_.begin_face();
        surface_.add_corner(in_strip % 2 == 1 ? a : b);
        surface_.add_corner(in_strip % 2 == 1 ? b : a);
        surface_.add_corner(c);
      }
    }
  }

  Scanner& file_;
  PlyHeader header_;
  RawSurface surface_;
  std::size_t first_place_ = 0;  ///< Of the vertex or face that is being read.
};

}  // namespace

SurfaceFile read_ply(Scanner& file) {
  return PlyReader(file).read();
}

}  // namespace undula::io
