#include <span>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/geometry/tet_element.hpp"
#include "core/geometry/tet_topology.hpp"
#include "tests/geometry/meshes.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

MeshFile round_trip(const TetMesh& mesh) {
  return parse(medit_samples(mesh).front()).solid;
}

/// Every tet has nodes of its own.
TetMesh as_soup(const TetMesh& mesh) {
  TetMesh soup{{}, {}, mesh.nodes_per_tet};
  for (const std::int32_t node : mesh.tets) {
    soup.tets.push_back(static_cast<std::int32_t>(soup.nodes.size()));
    soup.nodes.push_back(mesh.nodes[node]);
  }
  return soup;
}

TEST(MeshRepair, ReorientsSomeOrAllTetsWithOneWarning) {
  for (const TetMesh& mesh : {make_box({1, 1, 1}, 2), make_sphere(1, 2)}) {
    for (const std::int64_t count : {std::int64_t{3}, mesh.tet_count()}) {
      TetMesh inverted = mesh;
      for (std::int64_t tet = 0; tet < count; ++tet) {
        geometry::flip_tet(
            std::span(inverted.tets).subspan(tet * mesh.nodes_per_tet, mesh.nodes_per_tet));
      }
      const MeshFile file = round_trip(inverted);
      EXPECT_EQ(file.mesh.tets, mesh.tets);
      EXPECT_THAT(file.warnings, ElementsAre(HasSubstr(std::to_string(count) + " inverted tets")));
    }
  }
}

TEST(MeshRepair, AMirroredCurvedMeshKeepsItsVolume) {
  const TetMesh sphere = make_sphere(1, 2);
  EXPECT_NEAR(volume(round_trip(moved(sphere, {}, -1)).mesh), volume(sphere), 1e-13);
}

TEST(MeshRepair, RemovesUnusedNodesWithOneWarning) {
  const MeshFile file = round_trip(
      {{{9, 9, 9}, {0, 0, 0}, {1, 0, 0}, {8, 8, 8}, {0, 1, 0}, {0, 0, 1}}, {1, 2, 4, 5}, 4});
  EXPECT_EQ(file.mesh.nodes, unit_tet().nodes);
  EXPECT_EQ(file.mesh.tets, unit_tet().tets);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("body.mesh: removed 2 unused nodes")));
}

TEST(MeshRepair, CountsARepeatedTetOnce) {
  const MeshFile file = round_trip(joined(unit_tet(), unit_tet()));
  EXPECT_EQ(file.mesh.tet_count(), 1);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("removed 1 repeated tet")));
}

TEST(MeshRepair, KeepsDisconnectedParts) {
  const MeshFile file = round_trip(joined(unit_tet(), moved(unit_tet(), {1, 0, 0})));
  EXPECT_EQ(file.mesh.tet_count(), 2);
  EXPECT_EQ(geometry::find_parts(file.mesh).count, 2);
}

TEST(MeshRepair, WeldsASoupOfTetsThroughRoundingError) {
  for (const TetMesh& mesh : {make_box({1, 1, 1}, 2), make_sphere(1, 2)}) {
    TetMesh soup = as_soup(mesh);
    for (std::size_t node = 0; node < soup.nodes.size(); ++node) {
      soup.nodes[node][node % 3] += 1e-15;
    }
    const MeshFile file = round_trip(soup);
    EXPECT_EQ(file.mesh.nodes.size(), mesh.nodes.size());
    EXPECT_EQ(boundary_surface(file.mesh).triangles.size(),
              boundary_surface(mesh).triangles.size());
    const std::string merged = std::to_string(soup.nodes.size() - mesh.nodes.size());
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("merged " + merged + " duplicate nodes")));
  }
}

TEST(MeshRepair, WeldsOneStrayCopyOfANode) {
  const TetMesh box = make_box({1, 1, 1}, 2);
  TetMesh torn = box;
  torn.nodes.push_back(box.nodes[box.tets[0]]);
  torn.tets[0] = static_cast<std::int32_t>(box.nodes.size());
  const MeshFile file = round_trip(torn);
  EXPECT_EQ(file.mesh.tets, box.tets);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("merged 1 duplicate node ")));
}

TEST(MeshRepair, KeepsANarrowGapAndPartsThatMeetOnlyAtAPoint) {
  const TetMesh across_gap = moved(unit_tet(), {0, 0, -1e-9});
  TetMesh mirrored = across_gap;
  mirrored.nodes[3][2] = -1;
  std::swap(mirrored.tets[0], mirrored.tets[1]);
  for (const TetMesh& other : {mirrored, moved(unit_tet(), {1, 0, 0})}) {
    const MeshFile file = round_trip(as_soup(joined(unit_tet(), other)));
    EXPECT_EQ(file.mesh.nodes.size(), 8U);
    EXPECT_EQ(geometry::find_parts(file.mesh).count, 2);
  }
}

TEST(MeshRepair, PutsEdgeNodesInOrderWhenAFileUsesAnotherFormats) {
  const TetMesh sphere = make_sphere(1, 2);
  TetMesh swapped = sphere;
  for (std::size_t first = 0; first < swapped.tets.size(); first += 10) {
    std::swap(swapped.tets[first + 8], swapped.tets[first + 9]);
  }
  const MeshFile file = round_trip(swapped);
  EXPECT_EQ(file.mesh.tets, sphere.tets);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("reordered the edge nodes")));
}

}  // namespace
}  // namespace undula::test
