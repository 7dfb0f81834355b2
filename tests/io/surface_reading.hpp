#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include <undula/error.hpp>
#include <undula/surface.hpp>

#include "tests/io/surface_writer.hpp"
#include "tests/support/files.hpp"

namespace undula::test {

class SurfaceTest : public testing::Test {
 protected:
  SurfaceFile read(const std::string& name, std::string_view contents) const {
    return read_surface(write(name, contents));
  }

  /// The message, from the file's name on.
  std::string refusal(const std::string& name, std::string_view contents) const {
    try {
      read_solid(write(name, contents));
    } catch (const InputError& error) {
      return std::string(error.what()).substr(folder.path().string().size() + 1);
    }
    return "accepted";
  }

  std::filesystem::path write(const std::string& name, std::string_view contents) const {
    std::filesystem::remove(folder.path() / name);  // Overwriting may wait for the disk.
    return folder.write(name, contents);
  }

  ScratchFolder folder;
};

/// The corners of each triangle in turn, however the vertices are numbered.
inline std::vector<Vector3> corners_of(const SurfaceMesh& mesh) {
  std::vector<Vector3> corners;
  for (const auto& triangle : mesh.triangles) {
    for (const std::int32_t vertex : triangle) {
      corners.push_back(mesh.vertices[vertex]);
    }
  }
  return corners;
}

}  // namespace undula::test
