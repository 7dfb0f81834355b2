#include <cmath>

#include "core/geometry/enclosure.hpp"
#include "tests/io/surface_reading.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

SurfaceMesh flipped(SurfaceMesh mesh, std::size_t count = SIZE_MAX) {
  for (std::size_t face = 0; face < std::min(count, mesh.triangles.size()); ++face) {
    std::swap(mesh.triangles[face][1], mesh.triangles[face][2]);
  }
  return mesh;
}

SurfaceMesh joined(std::initializer_list<SurfaceMesh> parts) {
  SurfaceMesh mesh;
  for (const SurfaceMesh& part : parts) {
    const auto first = static_cast<std::int32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), part.vertices.begin(), part.vertices.end());
    for (const auto& [a, b, c] : part.triangles) {
      mesh.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return mesh;
}

/// Each triangle gets vertices of its own, and the last is moved by `shift`.
SurfaceMesh loose(const SurfaceMesh& mesh, double shift = 0) {
  SurfaceMesh result{corners_of(mesh), {}};
  for (std::int32_t first = 0; first < std::ssize(result.vertices); first += 3) {
    result.triangles.push_back({first, first + 1, first + 2});
  }
  result.vertices.back()[0] += shift;
  return result;
}

class SurfaceRepair : public SurfaceTest {
 protected:
  /// Leaves the warnings in `said`, without the file's name.
  SurfaceMesh repair(const SurfaceMesh& mesh) {
    const std::filesystem::path path = write("a.obj", obj_text(mesh));
    SolidFile solid = read_solid(path);
    said.clear();
    for (const std::string& warning : solid.warnings) {
      EXPECT_THAT(warning, StartsWith(path.string() + ": "));
      said.push_back(warning.substr(path.string().size() + 2));
    }
    return std::move(solid.surface);
  }

  void expect_closed(const SurfaceMesh& mesh, double volume) {
    const geometry::Enclosure enclosure = geometry::measure_enclosure(repair(mesh));
    EXPECT_EQ(enclosure.open_edges, 0);
    EXPECT_NEAR(enclosure.volume, volume, 1e-12);  // Round-off in a sum of a few dozen terms.
  }

  const SurfaceMesh cube = cube_surface();
  std::vector<std::string> said;
};

TEST_F(SurfaceRepair, MergesDuplicateVerticesAndDropsUnusedOnes) {
  SurfaceMesh mesh = loose(cube);
  mesh.vertices.push_back({9, 9, 9});
  const SurfaceMesh result = repair(mesh);
  EXPECT_EQ(corners_of(result), corners_of(cube));
  EXPECT_EQ(result.vertices.size(), 8);
  EXPECT_THAT(said, ElementsAre("merged 28 duplicate vertices", "removed 1 unused vertex"));
}

TEST_F(SurfaceRepair, ClosesASeamOfRoundOffButNotAGap) {
  for (const double shift : {1e-6, -1e-6, 1e-15}) {
    EXPECT_EQ(corners_of(repair(loose(cube, shift))), corners_of(cube));
    EXPECT_THAT(said, Contains("merged 1 vertex with a duplicate that differed by round-off"));
  }
  repair(loose(cube, 1e-4));
  EXPECT_THAT(said, Contains(StartsWith("the surface is open at 4 edges")));
}

TEST_F(SurfaceRepair, KeepsCloseSolidsApartAndSmallOnesFarAwayWhole) {
  EXPECT_EQ(repair(joined({cube, cube_surface({1 + 1e-9, 0, 0})})).vertices.size(), 16);
  SurfaceMesh far = cube_surface({1e7, 0, 0});
  far.triangles.pop_back();
  EXPECT_EQ(corners_of(repair(far)), corners_of(far));
}

TEST_F(SurfaceRepair, RemovesDegenerateAndDuplicateFaces) {
  SurfaceMesh mesh = cube;
  mesh.triangles.insert(mesh.triangles.end(), {{1, 1, 2}, {2, 3, 0}, {0, 3, 2}, {5, 5, 5}});
  EXPECT_EQ(repair(mesh).triangles, cube.triangles);
  EXPECT_THAT(said, ElementsAre("removed 2 degenerate faces", "removed 2 duplicate faces"));
  EXPECT_EQ(repair(joined({cube, flipped(cube), cube})).triangles, cube.triangles);
}

TEST_F(SurfaceRepair, FlatFacesThatFillACrackGoWithoutOpeningIt) {
  SurfaceMesh mesh = cube;
  mesh.vertices.insert(mesh.vertices.end(), {{0.25, 0, 0}, {0.5, 0, 0}});
  mesh.triangles[4] = {0, 8, 5};
  mesh.triangles.insert(mesh.triangles.end(), {{8, 9, 5}, {9, 1, 5}, {0, 9, 8}, {0, 1, 9}});
  expect_closed(mesh, 1);
  EXPECT_THAT(said, ElementsAre("removed 2 degenerate faces"));
  repair(repair(mesh));
  EXPECT_THAT(said, IsEmpty());
}

TEST_F(SurfaceRepair, TurnsAnyNumberOfFlippedFaces) {
  for (std::size_t count = 1; count <= 12; ++count) {
    EXPECT_EQ(repair(flipped(cube, count)).triangles, cube.triangles);
    EXPECT_THAT(said, ElementsAre(StartsWith(fmt::format("reoriented {} flipped face", count))));
  }
  EXPECT_THAT(said, ElementsAre(HasSubstr("inside out")));
}

TEST_F(SurfaceRepair, TurnsAnOpenSurfaceThatIsInsideOutButNotASheet) {
  SurfaceMesh cup = cube;
  cup.triangles.resize(10);
  EXPECT_EQ(repair(flipped(cup)).triangles, cup.triangles);
  EXPECT_THAT(said, ElementsAre(HasSubstr("inside out"), HasSubstr("open at 4 edges")));
  cup.triangles.resize(2);
  EXPECT_EQ(corners_of(repair(flipped(cup))), corners_of(flipped(cup)));
}

TEST_F(SurfaceRepair, TurnsOnlyThePartThatIsInsideOut) {
  expect_closed(joined({cube_surface({2, 0, 0}, 3), flipped(cube)}), 28);
  EXPECT_THAT(said,
              ElementsAre("reoriented 12 flipped faces",
                          "kept 2 disconnected parts as one body; any that overlap are fused"));
}

TEST_F(SurfaceRepair, ACavityStaysACavity) {
  const SurfaceMesh outer = cube_surface({-2, -2, -2}, 5);
  const SurfaceMesh cavity = flipped(cube_surface({-1, -1, -1}, 3));
  expect_closed(joined({outer, cavity}), 125 - 27);
  EXPECT_THAT(said, ElementsAre("kept 2 disconnected parts as one body; any that overlap are fused",
                                "kept 1 closed cavity"));
  expect_closed(joined({flipped(outer), cavity}), 125 - 27);
  expect_closed(joined({outer, flipped(cavity, 3)}), 125 - 27);
  expect_closed(flipped(joined({cube, outer, cavity})), 125 - 27 + 1);
  expect_closed(joined({flipped(cube), outer, cavity}), 125 - 27 + 1);

  SurfaceMesh holed = joined({cavity, outer});
  holed.triangles.pop_back();
  EXPECT_EQ(repair(holed).triangles, holed.triangles);
}

TEST_F(SurfaceRepair, APartBuriedInAnotherIsLeftAndPointedOut) {
  const SurfaceMesh mesh = joined({cube_surface({-1, -1, -1}, 3), cube});
  EXPECT_EQ(repair(mesh).triangles, mesh.triangles);
  EXPECT_THAT(said, Contains(HasSubstr("1 part that faces outwards inside another")));
}

TEST_F(SurfaceRepair, SolidsThatShareAnEdgeOrAWallStayClosed) {
  expect_closed(joined({cube, flipped(cube_surface({1, 1, 0}))}), 2);
  EXPECT_THAT(said, Contains(StartsWith("kept 1 non-manifold edge")));
  expect_closed(joined({cube, cube_surface({1, 0, 0})}), 2);
  expect_closed(flipped(joined({cube, cube_surface({1, 0, 0})})), 2);
}

TEST_F(SurfaceRepair, AFinKeepsBothSides) {
  SurfaceMesh mesh = cube;
  mesh.vertices.push_back({0.5, -1, -1});
  mesh.triangles.insert(mesh.triangles.end(), {{0, 1, 8}, {1, 0, 8}});
  EXPECT_EQ(repair(mesh).triangles, mesh.triangles);
  EXPECT_THAT(said, ElementsAre(StartsWith("kept 1 non-manifold edge")));
}

TEST_F(SurfaceRepair, AMoebiusStripIsLeftAndPointedOut) {
  const SurfaceMesh strip{{{0, 0, 0}, {1, 0, 0}, {1, 1, 1}, {0, 1, 0}, {0, 0, 1}},
                          {{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 0}, {4, 0, 1}}};
  repair(strip);
  EXPECT_THAT(said, Contains(StartsWith("the faces wind both ways at 1 edge")));
}

TEST(SurfaceMeasures, VolumeAndSizeHoldFarFromTheOrigin) {
  const SurfaceMesh mesh = cube_surface({1e9, -1e9, 1e9}, 2);
  EXPECT_NEAR(enclosed_volume(mesh), 8, 1e-12);
  EXPECT_NEAR(enclosed_volume(flipped(mesh)), -8, 1e-12);
  EXPECT_EQ(bounding_size(mesh), (Vector3{2, 2, 2}));
}

TEST(SurfaceMeasures, ASizeThatSuggestsMillimetresIsPointedOutUntilItIsScaled) {
  const SurfaceMesh mesh = cube_surface({}, 180);
  EXPECT_THAT(size_warning(mesh).value_or(""),
              HasSubstr("180 m long; if it was drawn in millimetres"));
  EXPECT_FALSE(size_warning(mesh, 0.001));
  EXPECT_FALSE(size_warning(cube_surface({1e3, 0, 0}, 10)));
}

}  // namespace
}  // namespace undula::test
