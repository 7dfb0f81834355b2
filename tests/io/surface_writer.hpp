#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <undula/mesh.hpp>

namespace undula::test {

/// A cube with a corner at `low`, and faces that point outwards.
inline SurfaceMesh cube_surface(const Vector3& low = {}, double side = 1) {
  SurfaceMesh mesh;
  for (unsigned corner = 0; corner < 8; ++corner) {
    mesh.vertices.push_back({low[0] + side * (corner & 1U), low[1] + side * (corner >> 1U & 1U),
                             low[2] + side * (corner >> 2U)});
  }
  mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

template <class Number>
std::string bytes_of(Number number, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (order != std::endian::native) {
    std::ranges::reverse(bytes);
  }
  return {bytes.begin(), bytes.end()};
}

/// With exponents, so that a test can respell them.
inline std::string text_of(const Vector3& point) {
  return fmt::format("{:.16e} {:.16e} {:.16e}", point[0], point[1], point[2]);
}

inline std::string obj_text(const SurfaceMesh& mesh) {
  std::string text = "o part\n";
  for (const Vector3& vertex : mesh.vertices) {
    text += fmt::format("v {}\n", text_of(vertex));
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  }
  return text;
}

inline std::string stl_text(const SurfaceMesh& mesh) {
  std::string text = "solid a part\n";
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format(
        "facet normal 0 0 0\n outer loop\n  vertex {}\n  vertex {}\n  vertex {}\n "
        "endloop\nendfacet\n",
        text_of(mesh.vertices[a]), text_of(mesh.vertices[b]), text_of(mesh.vertices[c]));
  }
  return text + "endsolid a part\n";
}

/// Its title begins as a text file does.
inline std::string stl_binary(const SurfaceMesh& mesh) {
  std::string bytes = fmt::format("{:80}", "solid part\nfacet normal 0 0 1\nouter loop\n");
  bytes += bytes_of(static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto& triangle : mesh.triangles) {
    bytes.append(3 * sizeof(float), '\xFF');  // A normal that is NaN.
    for (const std::int32_t vertex : triangle) {
      for (const double value : mesh.vertices[vertex]) {
        bytes += bytes_of(static_cast<float>(value));
      }
    }
    bytes += "\n\n";
  }
  return bytes;
}

inline std::string off_text(const SurfaceMesh& mesh) {
  std::string text = fmt::format("OFF\n{} {} 0\n", mesh.vertices.size(), mesh.triangles.size());
  for (const Vector3& vertex : mesh.vertices) {
    text += text_of(vertex) + "\n";
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("3 {} {} {}\n", a, b, c);
  }
  return text;
}

inline std::string off_binary(const SurfaceMesh& mesh) {
  const auto whole = [](auto n) {
    return bytes_of(static_cast<std::int32_t>(n), std::endian::big);
  };
  const auto real = [](double x) { return bytes_of(static_cast<float>(x), std::endian::big); };
  std::string bytes =
      "NOFF BINARY\n" + whole(mesh.vertices.size()) + whole(mesh.triangles.size()) + whole(0);
  for (const auto& [x, y, z] : mesh.vertices) {
    bytes += real(x) + real(y) + real(z) + real(0) + real(0) + real(1);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    bytes += whole(3) + whole(a) + whole(b) + whole(c) + whole(1) + real(0.5);
  }
  return bytes;
}

/// Has properties and an element that a surface does not need.
inline std::string ply_header(const SurfaceMesh& mesh, const std::string& format) {
  return fmt::format(
      "ply\nformat {} 1.0\ncomment from C:\\parts\\\nelement vertex {}\nproperty uchar red\n"
      "property float x\nproperty float64 y\nproperty float32 z\nelement edge 1\n"
      "property list short uint ends\nelement face {}\nproperty list uchar int vertex_indices\n"
      "property int16 group\nend_header\n",
      format, mesh.vertices.size(), mesh.triangles.size());
}

inline std::string ply_text(const SurfaceMesh& mesh) {
  std::string text = ply_header(mesh, "ascii");
  for (const Vector3& vertex : mesh.vertices) {
    text += fmt::format("10 {}\n", text_of(vertex));
  }
  text += "2 0 1\n";
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("3 {} {} {} 7\n", a, b, c);
  }
  return text;
}

/// The data begins with a line feed.
inline std::string ply_binary(const SurfaceMesh& mesh, std::endian order) {
  std::string bytes =
      ply_header(mesh, order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
  for (const auto& [x, y, z] : mesh.vertices) {
    bytes += '\n' + bytes_of(static_cast<float>(x), order) + bytes_of(y, order) +
             bytes_of(static_cast<float>(z), order);
  }
  bytes += bytes_of(std::int16_t{2}, order) + bytes_of(0U, order) + bytes_of(1U, order);
  for (const auto& [a, b, c] : mesh.triangles) {
    bytes += '\3' + bytes_of(a, order) + bytes_of(b, order) + bytes_of(c, order) +
             bytes_of(std::int16_t{7}, order);
  }
  return bytes;
}

struct SurfaceSample {
  std::string name;
  std::string contents;
  bool is_text = false;
};

inline std::vector<SurfaceSample> in_every_format(const SurfaceMesh& mesh) {
  return {{"text.obj", obj_text(mesh), true},
          {"text.stl", stl_text(mesh), true},
          {"text.ply", ply_text(mesh), true},
          {"text.off", off_text(mesh), true},
          {"binary.stl", stl_binary(mesh)},
          {"little.ply", ply_binary(mesh, std::endian::little)},
          {"big.ply", ply_binary(mesh, std::endian::big)},
          {"binary.off", off_binary(mesh)}};
}

}  // namespace undula::test
