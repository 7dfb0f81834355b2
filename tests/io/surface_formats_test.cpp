#include <cmath>
#include <numbers>
#include <sstream>

#include "core/geometry/enclosure.hpp"
#include "core/geometry/points.hpp"
#include "tests/io/cone_volume.hpp"
#include "tests/io/surface_reading.hpp"
#include "tests/support/text_variants.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Corners = std::array<std::int32_t, 3>;

/// Single precision holds every coordinate.
SurfaceMesh sample() {
  return cube_surface({-0.5, 0.25, 16}, 0.125);
}

using SurfaceFormats = SurfaceTest;
using Stl = SurfaceTest;
using Ply = SurfaceTest;
using Off = SurfaceTest;
using Polygons = SurfaceTest;

TEST_F(SurfaceFormats, EachGivesTheFacesInOrderAndNeedsNoRepair) {
  for (const SurfaceSample& file : in_every_format(sample())) {
    SCOPED_TRACE(file.name);
    const SurfaceFile surface = read(file.name, file.contents);
    EXPECT_EQ(corners_of(surface.mesh), corners_of(sample()));
    EXPECT_EQ(surface.mesh.vertices.size(), 8);
    EXPECT_EQ(surface.face_of_triangle.back(), 11);
    const SolidFile solid = read_solid(folder.path() / file.name);
    EXPECT_EQ(solid.surface.vertices, surface.mesh.vertices);
    EXPECT_EQ(solid.surface.triangles, surface.mesh.triangles);
    EXPECT_EQ(solid.mesh.tet_count(), 0);
    EXPECT_THAT(solid.warnings, IsEmpty());
  }
}

TEST_F(SurfaceFormats, TextGivesTheSameHoweverItWasSaved) {
  for (const SurfaceSample& file : in_every_format(sample())) {
    if (!file.is_text) {
      continue;
    }
    auto variants = saved_otherwise(file.contents);
    variants.emplace_back("CR", replaced(file.contents, "\n", "\r"));
    variants.emplace_back("Ctrl-Z", file.contents + "\x1A");
    for (const auto& [how, text] : variants) {
      SCOPED_TRACE(file.name + ", " + how);
      const SurfaceFile surface = read(file.name, text);
      EXPECT_EQ(corners_of(surface.mesh), corners_of(sample()));
      EXPECT_THAT(surface.warnings, IsEmpty());
    }
  }
}

TEST_F(SurfaceFormats, ANameMayBeInUpperCaseAndBeyondAscii) {
  for (const SurfaceSample& file : in_every_format(sample())) {
    std::string name = file.name;
    std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
    EXPECT_EQ(corners_of(read("größe 脳 " + name, file.contents).mesh), corners_of(sample()));
  }
}

TEST_F(Stl, TakesSeveralSolidsAndTheLibertiesOfWriters) {
  const SurfaceFile file = read("a.stl", R"(SOLID
COLOR 0.5 0.5 0.5
FACET NORMAL -1.#IND00 -1.#IND00 -1.#IND00
OUTER LOOP VERTEX 0 0 0 VERTEX 1 0 0 VERTEX 0 1 0 END LOOP END FACET
ENDSOLID
solid empty facet
endsolid empty facet
solidC:\parts\
facet normal outer loop vertex 1 0 0 vertex 1 1 0 vertex 0 1 0 vertex -0 0 0 endloop endfacet
end solid
)");
  EXPECT_THAT(file.mesh.triangles,
              ElementsAre(Corners{0, 1, 2}, Corners{1, 3, 2}, Corners{1, 2, 0}));
  EXPECT_THAT(file.face_of_triangle, ElementsAre(0, 1, 1));
}

TEST_F(Stl, TextMayPadItsNameWithZeros) {
  const std::string text = replaced(stl_text(sample()), "a part", std::string(80, '\0'));
  EXPECT_EQ(corners_of(read("a.stl", text).mesh), corners_of(sample()));
}

TEST_F(Stl, BinarySaysWhenItsCountAndItsSizeDiffer) {
  std::string bytes = stl_binary(sample()).replace(0, 80, 80, '\0');
  EXPECT_THAT(read("a.stl", bytes + "end").warnings, ElementsAre(HasSubstr("the last 3 bytes")));
  const SurfaceFile uncounted = read("a.stl", bytes.replace(80, 4, 4, '\0'));
  EXPECT_EQ(corners_of(uncounted.mesh), corners_of(sample()));
  EXPECT_THAT(uncounted.warnings, ElementsAre(HasSubstr("read the 12 that fill the file")));
}

TEST_F(Ply, TakesEveryTypeForEveryValue) {
  const auto check = [&](std::initializer_list<const char*> names, auto zero) {
    using Number = decltype(zero);
    const double x = std::is_signed_v<Number> ? -100 : 200;
    for (const char* type : names) {
      std::string bytes = fmt::format(
          "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty {0} z\nproperty {0} x\n"
          "property {0} y\nelement face 1\nproperty list {0} {0} vertex_index\nend_header\n",
          type);
      for (const double value : {0., 0., 0., 0., x, 0., 2., 0., 1., 3., 2., 1., 0.}) {
        bytes += bytes_of(static_cast<Number>(value), std::endian::big);
      }
      EXPECT_THAT(corners_of(read("a.ply", bytes).mesh),
                  ElementsAre(Vector3{0, 1, 2}, Vector3{x, 0, 0}, Vector3{}))
          << type;
    }
  };
  check({"char", "int8"}, std::int8_t{});
  check({"uchar", "uint8"}, std::uint8_t{});
  check({"short", "int16"}, std::int16_t{});
  check({"ushort", "uint16"}, std::uint16_t{});
  check({"int", "int32"}, std::int32_t{});
  check({"uint", "uint32"}, std::uint32_t{});
  check({"int64"}, std::int64_t{});
  check({"uint64"}, std::uint64_t{});
  check({"float", "float32"}, 0.F);
  check({"double", "float64"}, 0.);
}

TEST_F(Ply, BinaryDataFollowsAHeaderWithAnyLineEnd) {
  const std::string header = ply_header(sample(), "binary_little_endian");
  const std::string data = ply_binary(sample(), std::endian::little).substr(header.size());
  for (const char* end : {"\r\n", "\r", " \n"}) {
    EXPECT_EQ(corners_of(read("a.ply", replaced(header, "\n", end) + data).mesh),
              corners_of(sample()));
  }
}

TEST_F(Ply, TakesPolygonsAndStripsInAnyOrderOfElements) {
  const SurfaceFile file = read("a.ply", R"(ply
format ascii 1.0
Made by a program that forgot a word
obj_info none
element face 2
property list uchar float texcoord
property list uchar int vertex_indices
element marker 9
element tristrips 1
property list int int vertex_indices
element vertex 4
property float x
property float y
property float z
property float nx
end_header
2 0.5 0.5 2 0 1
0 4 0 1 3 2
comment the strips
10 0 1 2 3 -1 3 3 2 1 1
0 0 0 nan
1 0 0 -1.#IND
0 1 0 0
1 1 0 0
)");
  EXPECT_THAT(file.mesh.triangles, ElementsAre(Corners{0, 1, 3}, Corners{0, 3, 2}, Corners{0, 1, 2},
                                               Corners{2, 1, 3}, Corners{2, 3, 1}));
  EXPECT_THAT(file.face_of_triangle, ElementsAre(1, 1, 2, 3, 4));
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("left out 1 face of under three vertices")));
}

TEST_F(Off, TakesEveryFormOfHeaderAndVertex) {
  for (const char* start : {
           "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n",
           "OFF3 1 0\n0 0 0\n1 0 0\n0 1 0\n",
           "3 1\n0 0 0\n1 0 0\n0 1 0\n",
           "OFF\n3\n1\n3\n0 0 0\n1 0 0\n0 1 0\n",
           "OFF\n3 1 0\n0 0 0  1 0 0\n0 1 0\n",
           "OFF\n3 1 0\n0 0 0 9 9 9\n1 0 0 9 9 9\n0 1 0 9 9 9\n",
           "COFF\n3 1 0\n0 0 0 9 9 9 255\n1 0 0 9 9 9\n0 1 0 9\n",
           "NOFF\n3 1 0\n0 0 0 0 0 1 1 0 0 0 0 1 0 1 0 0 0 1\n",
           "STCOFF\n3 1 0\n0 0 0 9 9 9 9 0 0\n1 0 0 9 9 9 9 1 0\n0 1 0 9 9 9 9 0 1\n",
           "4nOFF\n3\n3 1 0\n0 0 0 1\n2 0 0 2\n0 -4 0 -4\n",
       }) {
    const SurfaceFile file = read("a.off", std::string(start) + "3 0 1 2 0.5 0.5 0.5 1\n");
    EXPECT_THAT(corners_of(file.mesh), ElementsAre(Vector3{}, Vector3{1, 0, 0}, Vector3{0, 1, 0}))
        << start;
    EXPECT_THAT(file.warnings, IsEmpty());
  }
}

TEST_F(Off, SaysWhenMoreFollowsThanItCounts) {
  EXPECT_THAT(read("a.off", off_text(sample()) + "3 0 1 2\n").warnings,
              ElementsAre(HasSubstr("left out the last 8 bytes")));
}

TEST_F(Polygons, AWarpedQuadIsSplitAlongItsFirstDiagonalAndAFlatOneWithinItsOutline) {
  const auto split = [&](const char* height) {
    return read("a.obj", fmt::format("v 0 0 0\nv 2 1 {}\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\n", height))
        .mesh.triangles;
  };
  EXPECT_THAT(split("0.5"), ElementsAre(Corners{0, 1, 2}, Corners{0, 2, 3}));
  for (const char* slight : {"1e-6", "0.05"}) {
    EXPECT_THAT(split(slight), ElementsAre(Corners{1, 2, 3}, Corners{0, 1, 3}));
  }
}

TEST_F(Polygons, ASpiralIsSplitWithoutAFold) {
  constexpr int steps = 200;
  std::string text;
  std::string face = "f";
  for (int corner = 0; corner < 2 * steps; ++corner) {
    const bool outer = corner < steps;
    const double turns = (outer ? corner : 2 * steps - 1 - corner) / 40.0;
    const double radius = turns + (outer ? 1.5 : 1);
    const double angle = 2 * std::numbers::pi * turns;
    text += fmt::format("v {} {} 0\n", radius * std::cos(angle), radius * std::sin(angle));
    face += fmt::format(" {}", corner + 1);
  }
  const SurfaceMesh mesh = read("a.obj", text + face).mesh;
  ASSERT_EQ(mesh.triangles.size(), 2 * steps - 2);
  for (const auto& [a, b, c] : mesh.triangles) {
    EXPECT_GT(geometry::cross(geometry::difference(mesh.vertices[b], mesh.vertices[a]),
                              geometry::difference(mesh.vertices[c], mesh.vertices[a]))[2],
              0);
  }
}

/// A warped polygon's volume depends on its diagonals. The manifest's are those of a fan about the
/// first corner, even where that folds over a concave quad's notch, so its figures need fans too.
/// The edges inside a polygon come twice, in opposite directions, and add no volume.
SurfaceMesh as_fans(const SurfaceFile& file) {
  SurfaceMesh fans{file.mesh.vertices, {}};
  std::int32_t first_corner = 0;
  for (std::size_t end = file.mesh.triangles.size(), i = end; i-- > 0;) {
    const auto [a, b, c] = file.mesh.triangles[i];
    if (i + 1 == end || file.face_of_triangle[i] != file.face_of_triangle[i + 1]) {
      first_corner = a;  // Of a polygon's last triangle.
    }
    fans.triangles.insert(fans.triangles.end(),
                          {{first_corner, a, b}, {first_corner, b, c}, {first_corner, c, a}});
  }
  return fans;
}

TEST(PublicSurfaces, EachHasTheTrianglesAndTheVolumeOfTheManifest) {
  const std::filesystem::path manifest = data_file("meshes/manifest.tsv");
  if (manifest.empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  std::istringstream rows(read_text(manifest));
  int surfaces = 0;
  for (std::string row; std::getline(rows, row);) {
    std::istringstream cells(row);
    std::array<std::string, 9> cell;
    for (std::string& text : cell) {
      std::getline(cells, text, '\t');
    }
    const std::filesystem::path path = manifest.parent_path() / cell[0];
    if (!is_surface_file(path)) {
      continue;
    }
    SCOPED_TRACE(cell[0]);
    ++surfaces;
    const SurfaceFile file = read_surface(path);
    const SurfaceMesh& written = file.mesh;
    const SurfaceMesh solid = read_solid(path).surface;
    const double listed = std::stod(cell[8]);
    const double tolerance = 1e-8 * listed;  // The manifest has nine digits.
    EXPECT_EQ(written.vertices.size(), std::stoul(cell[5]));
    EXPECT_EQ(solid.triangles.size(), std::stoul(cell[7]));
    EXPECT_NEAR(cone_volume(as_fans(file)), listed, tolerance);
    const bool closed = geometry::measure_enclosure(solid).open_edges == 0;
    EXPECT_EQ(closed, cell[0] != "teapot_open.stl");
    if (cell[0] == "multibody_ascii.stl") {
      // Its faces wind both ways, so the manifest's sum is no volume. It is two prisms on quads,
      // whose corners give these areas and lengths, to four digits.
      EXPECT_NEAR(enclosed_volume(solid), 0.008048 * 0.7392 + 0.02102 * 0.07, 5e-6);
    } else if (closed) {
      EXPECT_NEAR(enclosed_volume(solid), cone_volume(written), tolerance);
    }
  }
  EXPECT_GE(surfaces, 7);
}

}  // namespace
}  // namespace undula::test
