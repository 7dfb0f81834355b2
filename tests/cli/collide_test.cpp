#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace undula::test {
namespace {

using testing::HasSubstr;

class Collide : public Program {
 protected:
  Collide() {
    // A distant triangle, a square in z = 0.5, and a triangle that touches the wall at one point.
    folder.write("floor.obj",
                 "v 9 9 9\nv 9 8 9\nv 8 9 9\nf 1 2 3\n"
                 "v 0 0 .5\nv 4 0 .5\nv 4 4 .5\nv 0 4 .5\nf 4 5 6 7\n"
                 "v 2 2 2\nv 3 2 2\nv 3 3 2\nf 8 9 10\n");
    folder.write("wall.OBJ", "v 2 -1 0\nv 2 5 0\nv 2 5 3\nv 2 -1 3\nf 1 2 3 4\n");
  }

  std::string pairs(const std::string& arguments) const {
    const Outcome outcome = undula("collide --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return nlohmann::json::parse(outcome.out)["pairs"].dump();
  }
};

TEST_F(Collide, CountsFacesAsTheFileDoesWithEitherTree) {
  EXPECT_EQ(pairs("floor.obj wall.OBJ"), "[[1,0],[2,0]]");
  EXPECT_EQ(pairs("wall.OBJ floor.obj --tree aabb4"), "[[0,1],[0,2]]");
  EXPECT_EQ(pairs("wall.OBJ cube.msh --backend cpu"), "[]");
  EXPECT_EQ(undula("collide floor.obj wall.OBJ").out, "# 2 pairs of faces intersect\n1 0\n2 0\n");
}

TEST_F(Collide, RunsOnTheEmulatedPlugin) {
  if (std::string_view(UNDULA_EMULATED_PLUGIN).empty()) {
    GTEST_SKIP() << "built without the CUDA Toolkit";
  }
  environment = "UNDULA_CUDA_PLUGIN='" UNDULA_EMULATED_PLUGIN "'";
  EXPECT_EQ(pairs("floor.obj wall.OBJ --backend cuda"), "[[1,0],[2,0]]");
}

TEST_F(Collide, RefusesBadInputWithItsCause) {
  folder.write("nan.obj", "v 0 0 0\nv 0 nan 0\n");
  folder.write("far.obj", "v 0 0 1e39\nf 1 1 1\n");
  for (const auto& [arguments, cause] :
       {std::pair{"floor.obj nan.obj", "nan.obj:2: the coordinate 'nan' is not finite"},
        {"floor.obj far.obj", "far.obj: the vertex at (0, 0, 1e+39)"},
        {"floor.obj none.obj", "none.obj: cannot read"},
        {"floor.obj", "B is required"},
        {"floor.obj wall.OBJ --tree kd", "one of lbvh, aabb4"},
        {"floor.obj wall.OBJ --tree aabb4 --backend cuda", "only on the cpu backend"}}) {
    const Outcome outcome = undula(std::string("collide ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST_F(Collide, InspectDescribesClosedAndOpenSurfaces) {
  folder.write("tet.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 6\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  const auto closed = nlohmann::json::parse(undula("inspect tet.obj --json").out);
  EXPECT_EQ(closed["tets"], 0);
  EXPECT_EQ(closed["triangles"], 4);
  EXPECT_DOUBLE_EQ(closed["volume"], 1);
  EXPECT_TRUE(closed["warnings"].empty());
  EXPECT_THAT(undula("inspect wall.OBJ").errors, HasSubstr("is open"));
}

TEST_F(Collide, InspectSaysEachRepairOnceAndPointsOutMillimetres) {
  folder.write(
      "tet.OFF",
      "OFF 4 5 0\n0 0 0\n1 0 0\n0 1 0\n0 0 60\n3 0 2 1\n3 0 1 3\n3 1 2 3\n3 2 3 0\n3 0 2 1\n");
  const auto result = nlohmann::json::parse(undula("inspect tet.OFF --json").out);
  EXPECT_EQ(result["triangles"], 5);
  EXPECT_EQ(result["kept_triangles"], 4);
  EXPECT_EQ(result["closed"], true);
  EXPECT_DOUBLE_EQ(result["volume"], 10);
  EXPECT_THAT(result["warnings"].get<std::vector<std::string>>(),
              testing::ElementsAre("tet.OFF: removed 1 duplicate face",
                                   "tet.OFF: reoriented 1 flipped face", HasSubstr("millimetres")));
  EXPECT_EQ(pairs("floor.obj tet.OFF"), "[[1,1],[1,2],[1,3]]");
}

}  // namespace
}  // namespace undula::test
