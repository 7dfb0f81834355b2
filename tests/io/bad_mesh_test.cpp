#include <cmath>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/geometry/mesh_checks.hpp"
#include "core/geometry/tet_topology.hpp"
#include "tests/geometry/meshes.hpp"
#include "tests/io/gmsh_writer.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::string_view one_tet = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
4
1 0 0 0
2 1 0 0
3 0 1 0
4 0 0 1
$EndNodes
$Elements
1
7 4 0 1 2 3 4
$EndElements
)";

class BadMesh : public testing::Test {
 protected:
  std::string refusal_of(std::string_view contents, const std::string& name = "bad.msh") const {
    std::filesystem::remove(folder.path() / name);  // Overwriting would wait for the disk.
    // A fault that the reader lets through gets a message without the file's name.
    return refusal([&] { geometry::check_mesh(read_mesh(folder.write(name, contents)).mesh); });
  }

  std::string refusal_after(std::string_view original, std::string_view replacement,
                            std::string contents = std::string(one_tet)) const {
    return refusal_of(contents.replace(contents.find(original), original.size(), replacement));
  }

  ScratchFolder folder;
};

TEST_F(BadMesh, AFileThatCannotBeReadIsNamedWithTheCause) {
  EXPECT_THAT(refusal([&] { read_mesh(folder.path() / "absent.msh"); }),
              HasSubstr("absent.msh: cannot read the mesh: No such file"));
  EXPECT_THAT(refusal([&] { read_mesh(folder.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of(""), HasSubstr("bad.msh: cannot read the mesh: the file is empty"));

  std::filesystem::resize_file(folder.path() / "bad.msh", std::uintmax_t{2} << 30U);  // Sparse.
  EXPECT_THAT(refusal([&] { read_mesh(folder.path() / "bad.msh"); }), HasSubstr("limit is 1 GiB"));
}

TEST_F(BadMesh, AnotherFormatOrVersionIsToldWhatIsRead) {
  EXPECT_THAT(refusal_of("v 0 0 0\n", "body.obj"), HasSubstr("reads Gmsh (.msh), TetGen"));
  EXPECT_THAT(refusal_of("(0 \"Fluent\")\n", "body.MSH"), HasSubstr("not a Gmsh file"));
  EXPECT_THAT(refusal_of("$NOD\n4\n"), HasSubstr("version 1; Undula reads versions 2.2, 4.0 and"));
  EXPECT_THAT(refusal_after("2.2", "3"),
              HasSubstr("bad.msh:2: this is a Gmsh file of version 3.0"));
  EXPECT_THAT(refusal_after("2.2 0 8", "2.2 1 4"), HasSubstr("data size of 4"));
  EXPECT_THAT(refusal_after("2.2 0 8", "2.2 1 8"), HasSubstr("binary integer 1"));
}

TEST_F(BadMesh, ABadNumberIsReportedWithItsLine) {
  EXPECT_THAT(refusal_after("2 1 0 0", "2 1,5 0 0"),
              HasSubstr("bad.msh:7: expected a coordinate, found '1,5'"));
  for (const std::string value : {"nan", "-inf", "1e200", "1e999"}) {
    EXPECT_THAT(refusal_after("3 0 1 0", "3 0 " + value + " 0"),
                AllOf(HasSubstr("bad.msh:8: "), HasSubstr("coordinate")));
  }
  EXPECT_THAT(refusal_after("2 1 0 0", "2 1 0"), HasSubstr("bad.msh:7: this line has the wrong"));
  EXPECT_THAT(refusal_after("3 0 1 0", "2 0 1 0"), HasSubstr(":8: node 2 is defined twice"));
  EXPECT_THAT(refusal_after("2 3 4\n", "2 3 5\n"), HasSubstr("bad.msh:13: tet 7 uses node 5"));
  EXPECT_THAT(refusal_after("2 3 4\n", "2 3 -1\n"), HasSubstr("bad.msh:13: tet 7 uses node -1"));
}

TEST_F(BadMesh, ABinaryFileIsReportedWithItsByte) {
  TetMesh mesh = unit_tet();
  mesh.nodes[2][1] = NAN;
  const std::string contents = GmshWriter(mesh, {"", 2, true}).text();
  // A node takes 4 + 3 x 8 bytes.
  const std::size_t third_node = contents.find("$Nodes\n4\n") + 9 + 2 * 28;
  EXPECT_THAT(refusal_of(contents), HasSubstr("bad.msh: byte " + std::to_string(third_node) + ":"));
}

TEST_F(BadMesh, AWrongCountIsRefusedWithoutBeingBelieved) {
  EXPECT_THAT(refusal_after("\n4\n", "\n4000000000000\n"),
              HasSubstr("bad.msh:5: 4000000000000 nodes cannot fit"));
  EXPECT_THAT(refusal_after("\n4\n", "\n-4\n"), HasSubstr("bad.msh:5: the number of nodes is neg"));
  EXPECT_THAT(refusal_after("\n4\n", "\n3\n"), HasSubstr("bad.msh:9: expected $EndNodes"));
  EXPECT_THAT(refusal_after("\n4\n", "\n5\n"), HasSubstr("bad.msh:10: expected a node tag"));
  EXPECT_THAT(refusal_after("$Nodes\n4 4 ", "$Nodes\n4 5 ", GmshWriter(unit_tet(), {}).text()),
              HasSubstr("promises 5 nodes, but the blocks hold 4"));
}

TEST_F(BadMesh, OtherVolumeCellsAreRefusedByName) {
  const auto refusal_of_type = [&](const std::string& type) {
    return refusal_after("7 4 0", "7 " + type + " 0");
  };
  EXPECT_THAT(refusal_of_type("5"),
              HasSubstr("bad.msh:13: element type 5 is the 8-node hexahedron"));
  EXPECT_THAT(refusal_of_type("6"), HasSubstr("6-node prism"));
  EXPECT_THAT(refusal_of_type("7"), HasSubstr("5-node pyramid"));
  EXPECT_THAT(refusal_of_type("29"), HasSubstr("20-node tetrahedron"));
  EXPECT_THAT(refusal_of_type("999"), HasSubstr("type 999 is unknown"));
  EXPECT_THAT(refusal_of_type("3"), HasSubstr("holds no tets, only a surface"));
}

TEST_F(BadMesh, FlatFoldedAndOverlappingTetsAreRefused) {
  EXPECT_THAT(refusal_after("4 0 0 1", "4 1 1 0"), HasSubstr("bad.msh:13: tet 7 is degenerate"));
  EXPECT_THAT(refusal_after("2 3 4\n", "2 3 3\n"), HasSubstr("bad.msh:13: tet 7 is degenerate"));

  TetMesh folded = geometry::to_quadratic(unit_tet());
  folded.nodes[4] = {0.5, 1, 1};
  EXPECT_THAT(refusal_of(GmshWriter(folded, {}).text()), HasSubstr("folds over itself"));

  TetMesh crowded = unit_tet();
  crowded.nodes.insert(crowded.nodes.end(), {{0, 0, 2}, {0, 0, 3}});
  crowded.tets.insert(crowded.tets.end(), {0, 1, 2, 4, 0, 1, 2, 5});
  EXPECT_THAT(refusal_of(GmshWriter(crowded, {}).text()), HasSubstr("overlaps another"));
}

TEST_F(BadMesh, EveryTruncationIsRefusedWithAPlace) {
  for (const GmshFlavour& flavour : gmsh_flavours) {
    const std::string contents = GmshWriter(unit_tet(), flavour).text();
    for (std::size_t length = 1; length + 1 < contents.size(); ++length) {
      ASSERT_THAT(refusal_of(contents.substr(0, length)),
                  ContainsRegex("bad.msh:( byte )?[0-9]+: "))
          << flavour.name << " cut at " << length;
    }
  }
}

TEST_F(BadMesh, RandomDamageGivesASoundMeshOrARefusal) {
  std::mt19937 random(1);
  const TetMesh mesh = geometry::to_quadratic(joined(unit_tet(), moved(unit_tet(), {1, 0, 0})));
  for (const GmshFlavour& flavour : gmsh_flavours) {
    const std::string contents = GmshWriter(mesh, flavour).text();
    for (int trial = 0; trial < 200; ++trial) {
      std::string damaged = contents;
      damaged[random() % damaged.size()] =
          static_cast<char>(trial % 2 == 0 ? random() : '0' + random() % 10);
      ASSERT_THAT(refusal_of(damaged), testing::AnyOf("(accepted)", HasSubstr("bad.msh:")));
    }
  }
}

}  // namespace
}  // namespace undula::test
