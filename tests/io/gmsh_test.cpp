#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/geometry/meshes.hpp"
#include "tests/io/gmsh_writer.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

MeshFile read_contents(const std::string& contents, const std::string& name = "body.msh") {
  const ScratchFolder folder;
  return read_mesh(folder.write(name, contents));
}

MeshFile round_trip(const TetMesh& mesh, const GmshFlavour& flavour = {}) {
  return read_contents(GmshWriter(mesh, flavour).text());
}

class GmshFlavours : public testing::TestWithParam<GmshFlavour> {};

INSTANTIATE_TEST_SUITE_P(Each, GmshFlavours, testing::ValuesIn(gmsh_flavours),
                         [](const auto& flavour) { return std::string(flavour.param.name); });

TEST_P(GmshFlavours, GiveBackLinearAndCurvedMeshesExactly) {
  for (const TetMesh& mesh : {make_box({0.1, 0.2, 0.3}, 2), make_sphere(0.1, 2)}) {
    const MeshFile file = round_trip(mesh, GetParam());
    EXPECT_EQ(file.mesh.nodes, mesh.nodes);
    EXPECT_EQ(file.mesh.tets, mesh.tets);
    EXPECT_EQ(file.mesh.nodes_per_tet, mesh.nodes_per_tet);
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("left out 3 cells without volume")));
  }
}

/// One straight quadratic tet in the node order of Gmsh's manual, and a linear one on its far face.
constexpr const char* mixed_orders = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
11
1 0 0 0
2 2 0 0
3 0 2 0
4 0 0 2
5 1 0 0
6 1 1 0
7 0 1 0
8 0 0 1
9 0 1 1
10 1 0 1
11 2 2 2
$EndNodes
$Elements
2
1 11 0 1 2 3 4 5 6 7 8 9 10
2 4 0 2 3 4 11
$EndElements
)";

TEST(Gmsh, PutsEveryEdgeNodeOnItsOwnEdgeAndPromotesLinearTetsAmongQuadraticOnes) {
  const auto [mesh, warnings] = read_contents(mixed_orders);
  ASSERT_EQ(mesh.tets.size(), 20U);
  EXPECT_EQ(mesh.nodes.size(), 14U);
  for (int tet = 0; tet < 2; ++tet) {
    const auto at = [&](int local) { return mesh.nodes[mesh.tets[10 * tet + local]]; };
    for (const auto& [node, a, b] :
         {std::array{4, 0, 1}, {5, 1, 2}, {6, 0, 2}, {7, 0, 3}, {8, 1, 3}, {9, 2, 3}}) {
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_EQ(2 * at(node)[axis], at(a)[axis] + at(b)[axis]);
      }
    }
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("gave edge nodes to 1 linear tet ")));
}

TEST(Gmsh, AcceptsTheHabitsOfOtherEditorsAndLanguages) {
  const MeshFile file = read_contents(
      "\xEF\xBB\xBF$Comments\r\nby hand\r\n$EndComments\r\n$MeshFormat\r\n2.1\t0\t8\r\n"
      "$EndMeshFormat\r\n\r\nstray words\r\n$Elements\r\n1\r\n9 4 0 1 2 3 4 \r\n$EndElements\r\n"
      "$Nodes\r\n4\r\n\r\n1\t0\t-0\t0.\r\n2 +1.0D+00 0 0\r\n3 0 .1e1 0\r\n4 0 0 10d-1\r\n$EndNodes",
      "K\xC3\xB6rper.MSH");
  EXPECT_EQ(file.mesh.nodes, unit_tet().nodes);
  EXPECT_EQ(file.mesh.tets, unit_tet().tets);
}

TEST(Gmsh, IsRecognisedUnderAnyExtension) {
  EXPECT_EQ(read_contents(mixed_orders, "body.txt").mesh.tet_count(), 2);
}

TEST(Gmsh, ReadsVersion4Point0) {
  const MeshFile file = read_contents(
      "$MeshFormat\n4 0 8\n$EndMeshFormat\n$Nodes\n2 4\n7 1 1 1\n1 0 0 0 0.5\n9 3 0 3\n"
      "2 1 0 0\n3 0 1 0\n4 0 0 1\n$EndNodes\n$Elements\n1 1\n9 3 4 1\n5 1 2 3 4\n$EndElements\n");
  EXPECT_EQ(file.mesh.nodes, unit_tet().nodes);
  EXPECT_EQ(file.mesh.tets, unit_tet().tets);
}

}  // namespace
}  // namespace undula::test
