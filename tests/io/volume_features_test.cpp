// What is particular to one volume format.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <undula/surface.hpp>

#include "core/geometry/points.hpp"
#include "tests/geometry/meshes.hpp"
#include "tests/io/cone_volume.hpp"
#include "tests/io/volume_samples.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expect_nodes(const TetMesh& mesh, const std::vector<Vector3>& nodes) {
  ASSERT_EQ(mesh.nodes.size(), nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    // The rounding of a sine.
    EXPECT_LT(geometry::norm(geometry::difference(mesh.nodes[node], nodes[node])), 1e-14) << node;
  }
}

TEST(TetGen, IsNamedByEitherFileOrTheirStem) {
  const ScratchFolder folder;
  const Sample sample = tetgen_samples(two_tets()).front();
  folder.write("body.1.ele", sample.contents);
  EXPECT_THAT(refusal([&] { read_mesh(folder.path() / "body.1.ele"); }),
              HasSubstr("body.1.node: cannot read the mesh: No such file"));
  folder.write("body.1.node", sample.node_file);
  for (const char* name : {"body.1.node", "body.1.ele", "body.1"}) {
    EXPECT_EQ(read_mesh(folder.path() / name).mesh.tets, two_tets().tets);
  }
}

TEST(Vega, TakesCommasAndIncludesTetGensFiles) {
  const ScratchFolder folder;
  folder.write("a.node", "4,3,0,0\n1,0,0,0\n2, 1, 0, 0\n3 ,0 ,1 ,0 # y\n4 0 0 1\n");
  folder.write("a.ele", "1 4 0\n1 1 2 3 4\n");
  const auto path =
      folder.write("a.veg", "*VERTICES\n*INCLUDE a.node\n*ELEMENTS\nTETS\n*INCLUDE a.ele\n");
  EXPECT_EQ(read_mesh(path).mesh.nodes, unit_tet().nodes);
}

TEST(Abaqus, MovesEachInstanceAndThenTurnsIt) {
  const MeshFile file = io::parse_volume_file("a.inp", abaqus_assembly).solid;
  expect_nodes(file.mesh, {{5, 0, 0},
                           {6, 0, 0},
                           {5, 1, 0},
                           {5, 0, 1},
                           {1, 1, 0},
                           {1, 2, 0},
                           {0, 1, 0},
                           {1, 1, 1},
                           {0, 0, 9},
                           {1, 0, 9},
                           {0, 1, 9},
                           {0, 0, 10}});
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("left out 3 cells")));
}

TEST(Abaqus, PlacesNodesInALocalSystemUntilItIsReset) {
  const MeshFile file = io::parse_volume_file("a.inp",
                                              "*SYSTEM\n1,0,0, 1,2,0\n*NODE\n1,0,0,0\n2,1,0,0\n"
                                              "*SYSTEM\n0,0,0, 0,0,1\n-1,0,1\n*NODE\n3,0,1,0\n"
                                              "*SYSTEM\n*NODE\n4,0,0,1\n"
                                              "*ELEMENT,TYPE=C3D4\n1,1,2,3,4\n")
                            .solid;
  expect_nodes(file.mesh, {{1, 0, 0}, {1, 1, 0}, {-1, 0, 0}, {0, 0, 1}});
}

TEST(Abaqus, FollowsIncludesAndNamesTheFileAtFault) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "Mesh");
  folder.write("Mesh/nodes.inp", "2,1,0,0\n*include,input=more.inp\n");
  folder.write("Mesh/more.inp", "3,0,1,0\n");
  folder.write("tets.inp", "1,1,2,3,4\n");
  const auto path = folder.write("a.inp",
                                 "*NODE\n1,0,0,0\n*INCLUDE, INPUT=Mesh\\nodes.inp\n4,0,0,1\n"
                                 "*ELEMENT, TYPE=C3D4, INPUT=\"tets.inp\"\n");
  EXPECT_EQ(read_mesh(path).mesh.nodes, unit_tet().nodes);

  folder.write("tets.inp", "\n1,1,2,3,5\n");
  EXPECT_THAT(refusal([&] { read_mesh(path); }), HasSubstr("tets.inp:2: tet 1 uses node 5"));
  folder.write("tets.inp", "*INCLUDE, INPUT=a.inp\n");
  EXPECT_THAT(refusal([&] { read_mesh(path); }), HasSubstr("does a file include itself?"));
  folder.write("tets.inp", "*INCLUDE, INPUT=absent.inp\n");
  EXPECT_THAT(refusal([&] { read_mesh(path); }), HasSubstr("tets.inp:1: this file needs another"));
}

TEST(Vtu, JoinsPiecesWhereTheyTouch) {
  const auto piece = [](const TetMesh& mesh) {
    const std::string file = vtu_samples(mesh).front().contents;
    return file.substr(file.find("<Piece"), file.find("</Unstr") - file.find("<Piece"));
  };
  const TetMesh second{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1.25}}, {0, 1, 2, 3}};
  const MeshFile file =
      io::parse_volume_file("a.vtu", "<VTKFile type='UnstructuredGrid'><UnstructuredGrid>" +
                                         piece(unit_tet()) + "<Piece/>" + piece(second) +
                                         "</UnstructuredGrid></VTKFile>")
          .solid;
  EXPECT_EQ(file.mesh.tets, two_tets().tets);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("merged 3 duplicate nodes")));
}

TEST(Vtk, LeavesOutLinesAndTrianglesAmongTetsWithOneWarning) {
  const MeshFile file =
      io::parse_volume_file("a.vtk",
                            "# vtk DataFile Version 2.0\nmixed\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                            "POINTS 4 float\n0 0 0 1 0 0 0 1 0 0 0 1\n"
                            "CELLS 3 12\n2 0 1\n4 0 1 2 3\n3 0 1 2\nCELL_TYPES 3\n3 71 5\n")
          .solid;
  EXPECT_EQ(file.mesh.tets, unit_tet().tets);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("left out 2 cells without volume")));
}

TEST(FacesOnly, PolygonsAndStripsAreASurface) {
  const ScratchFolder folder;
  for (const auto& path :
       {folder.write("a.vtk", vtk_polygons), folder.write("a.vtp", vtu_polygons)}) {
    const SurfaceFile file = read_surface(path);
    EXPECT_THAT(file.face_of_triangle, ElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7));
    EXPECT_EQ(cone_volume(file.mesh), 1);
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("left out 1 cell without area")));

    const SolidFile solid = read_solid(path);
    EXPECT_EQ(solid.mesh.tet_count(), 0);
    EXPECT_EQ(cone_volume(solid.surface), 1);
    EXPECT_THAT(refusal([&] { read_mesh(path); }), HasSubstr("holds no tets, only a surface"));
  }
}

TEST(FacesOnly, AMeditSurfaceWithoutItsEndIsReadWithAWarning) {
  const std::string text =
      "MeshVersionFormatted 2 Vertices 3 0 0 0 0 1 0 0 0 0 1 0 0 Triangles 1 1 2 3 0\n";
  EXPECT_THAT(io::parse_volume_file("a.mesh", text).surface.warnings,
              ElementsAre(HasSubstr("no 'End'")));
  EXPECT_THAT(refusal([&] { io::parse_volume_file("a.mesh", text + "Tetra"); }),
              HasSubstr("a.mesh:2: the file is truncated"));
}

TEST(FacesOnly, ASecondOrderTriangleBecomesFourInEveryFormat) {
  const std::string rows = "1 0 0 1\n2 2 0 1\n3 0 2 1\n4 1 0 1\n5 1 1 1\n6 0 1 1\n";
  for (const std::string& contents :
       {"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n" + rows +
            "$EndNodes\n$Elements\n1\n1 9 0 1 2 3 4 5 6\n$EndElements\n",
        "*NODE\n" + rows + "*ELEMENT, TYPE=STRI65\n1, 1, 2, 3, 4, 5, 6\n",
        std::string("MeshVersionFormatted 1 Vertices 6 0 0 1 0 2 0 1 0 0 2 1 0 1 0 1 0 1 1 1 0 "
                    "0 1 1 0 TrianglesP2 1 1 2 3 4 5 6 0 End")}) {
    const SurfaceFile file = io::parse_volume_file("a", contents).surface;
    EXPECT_THAT(file.face_of_triangle, ElementsAre(0, 0, 0, 0));
    EXPECT_DOUBLE_EQ(cone_volume(file.mesh), 2.0 / 3);  // The cone from the origin.
  }
}

}  // namespace
}  // namespace undula::test
