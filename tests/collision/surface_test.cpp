#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <undula/error.hpp>
#include <undula/surface.hpp>

#include "core/geometry/enclosure.hpp"
#include "tests/support/files.hpp"

namespace undula {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Corners = std::array<std::int32_t, 3>;

std::string three_vertices() {
  return "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
}

SurfaceFile read(std::string_view text, const std::string& name = "part.obj") {
  const test::ScratchFolder folder;
  return read_surface(folder.write(name, text));
}

std::string refusal_of(std::string_view text, const std::string& name = "part.obj") {
  try {
    read(text, name);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Obj, TakesEveryFormOfCornerAndKeepsTheOrder) {
  const SurfaceFile file = read(three_vertices() +
                                "vt 0 0\nvn 0 0 1\no part\ng a b\ns off\nusemtl red\n"
                                "f 1 2 3\nf 2/1 3/1 1/1\nf 3//1 1//1 2//1\nf 1/1/1 1/1/1 2/1/1\n"
                                "f -1 -2 -3\nf 1 2 4\nv 1e1 +2 -.5 0.1 0.2 0.3\nf -1 -2 -3");
  EXPECT_THAT(file.mesh.triangles,
              ElementsAre(Corners{0, 1, 2}, Corners{1, 2, 0}, Corners{2, 0, 1}, Corners{0, 0, 1},
                          Corners{2, 1, 0}, Corners{0, 1, 3}, Corners{3, 2, 1}));
  EXPECT_EQ(file.mesh.vertices.back(), (Vector3{10, 2, -0.5}));
  EXPECT_TRUE(file.warnings.empty());
}

TEST(Obj, TakesWindowsTextCommentsAndContinuedLines) {
  const SurfaceFile file = read(
      "\xEF\xBB\xBFv 0 0 0\r\n# from C:\\\r\nv 1 \\\r\n 0 0 # x\r\n\r\n\tv 0 1 0\rf 1\\\n2 3#y\r\n",
      "PART.OBJ");
  EXPECT_THAT(file.mesh.vertices, ElementsAre(Vector3{}, Vector3{1, 0, 0}, Vector3{0, 1, 0}));
  EXPECT_THAT(file.mesh.triangles, ElementsAre(Corners{0, 1, 2}));
}

TEST(Obj, APolygonIsOneFaceAndAConvexOneBecomesAFan) {
  const SurfaceFile file = read(three_vertices() + "v 1 1 0\nf 1 2 4 3\nf 1 2 3\n");
  EXPECT_THAT(file.mesh.triangles,
              ElementsAre(Corners{0, 1, 3}, Corners{0, 3, 2}, Corners{0, 1, 2}));
  EXPECT_THAT(file.face_of_triangle, ElementsAre(0, 0, 1));
}

TEST(Obj, AConcavePolygonKeepsItsOutlineFromAnyFirstCorner) {
  // A 3 x 2 rectangle with a unit notch, so of area 5.
  const std::string vertices =
      "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
  for (int first = 0; first < 8; ++first) {
    std::string text = vertices;
    for (int corner = 0; corner < 8; ++corner) {
      text += ' ';
      text += std::to_string(1 + (first + corner) % 8);
    }
    const SurfaceMesh mesh = read(text).mesh;
    double area = 0;
    for (const auto& [i, j, k] : mesh.triangles) {
      const Vector3& a = mesh.vertices[i];
      const Vector3& b = mesh.vertices[j];
      const Vector3& c = mesh.vertices[k];
      area += std::abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    EXPECT_EQ(area, 5) << first;
  }
}

TEST(Obj, SaysWhatItLeftOut) {
  EXPECT_THAT(read(three_vertices() + "l 1 2\nl 2 3\nf 1 2 3\n").warnings,
              ElementsAre(HasSubstr("left out 2 'l' statements")));
}

TEST(Obj, ARefusalNamesFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"v 1 2\nv 1 2 3\n", "part.obj:4: a vertex needs three"},
      {"v 1 2 3,5\n", "part.obj:4: expected a coordinate, found '3,5'"},
      {"v 1 \\\n nan 3\n", "part.obj:5: the coordinate 'nan' is not finite"},
      {"f 1 2\nf 1 2 3\n", "part.obj:4: a face needs from 3"},
      {"f 0 1 2\n", "part.obj:4: a face names vertex 0"},
      {"f 1 2 -4\n", "part.obj:4: a face names vertex -4"},
      {"\nf 1 2 4\nf 1 2 3\n", "part.obj:5: a face names vertex 4, but the file has only 3"},
      {"f 1 2 /3\n", "part.obj:4: expected a vertex number"},
      {"", "part.obj: the file has no faces"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal_of(three_vertices() + text), HasSubstr(message));
  }
  EXPECT_THAT(refusal_of("solid part\n", "part.step"), HasSubstr("unsupported mesh format"));
}

TEST(Surface, AGmshFileGivesItsBoundary) {
  SurfaceFile file = read(
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 6\n"
      "$EndNodes\n$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n",
      "tet.msh");
  EXPECT_THAT(file.face_of_triangle, ElementsAre(0, 1, 2, 3));
  EXPECT_DOUBLE_EQ(geometry::measure_enclosure(file.mesh).volume, 1);
  EXPECT_EQ(geometry::measure_enclosure(file.mesh).open_edges, 0);
  file.mesh.triangles.pop_back();
  EXPECT_EQ(geometry::measure_enclosure(file.mesh).open_edges, 3);
}

}  // namespace
}  // namespace undula
