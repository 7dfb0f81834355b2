// Fixed regions and the modes file, as users meet them.

#include <set>

#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace undula::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class ModesCommand : public Program {
 protected:
  json ask(const std::string& arguments) const {
    const Outcome outcome = undula(arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return json::parse(outcome.out);
  }

  void expect_refused(const std::string& arguments, const std::string& cause) const {
    const Outcome outcome = undula(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }

  void write_scene(const std::string& keys) const {
    folder.write("s.toml",
                 "[simulation]\nduration = 0.1\n[output]\nfields = ['vertices', 'energy']\n"
                 "[[obstacle]]\nshape = 'plane'\n[[body]]\nname = 'b'\nposition = [0, 0, 0.051]\n" +
                     keys);
  }

  /// The bytes of what a body with these keys does.
  std::string results_of(const std::string& keys) const {
    write_scene(keys);
    ask("run s.toml --out out --overwrite");
    const std::filesystem::path out = folder.path() / "out";
    return read_text(out / "vertices_b.npy") + read_text(out / "energy.npy") +
           read_text(out / "summary.csv");
  }
};

TEST_F(ModesCommand, AFileGivesASceneTheSameBitsAsItsMesh) {
  for (const std::string fix : {"", "x=0"}) {
    ask("modes cube.msh --count 6 --poisson 0.4 --young 3e4 --scale 0.1 --out saved.msh --fix '" +
        fix + "'");
    const std::string keys =
        "modes = 6\npoisson = 0.4\nyoung = 3e4\nscale = 0.1\nfix = '" + fix + "'\n";
    const std::string expected = results_of("mesh = 'cube.msh'\n" + keys);
    EXPECT_TRUE(results_of("mesh = 'saved.msh'\n" + keys) == expected);
    EXPECT_TRUE(results_of("mesh = 'saved.msh'") == expected);
    EXPECT_FALSE(results_of("mesh = 'saved.msh'\nmodes = 2") == expected);
    EXPECT_TRUE(results_of("mesh = 'saved.msh'\nyoung = 5e4") ==
                results_of("mesh = 'cube.msh'\nmodes = 6\npoisson = 0.4\nyoung = 5e4\n"
                           "scale = 0.1\nfix = '" +
                           fix + "'"));
  }
}

TEST_F(ModesCommand, ASurfaceIsCachedByResolutionAndRegionAndMayBeSaved) {
  folder.write("tet.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  environment += " UNDULA_CACHE_DIR=cache";
  const std::string command = "modes tet.obj --count 3 --order 1 --scale 0.1 --out tet.modes ";
  std::set<double> lowest;
  for (const char* options : {"--resolution 5", "--resolution 6", "--resolution 6 --fix x=0",
                              "--resolution 6 --fix z=0"}) {
    const json solved = ask(command + options);
    EXPECT_EQ(ask(command + options), solved);
    lowest.insert(solved["frequencies_hz"][0].get<double>());
  }
  EXPECT_EQ(lowest.size(), 4U);
  EXPECT_EQ(ask("modes tet.obj --count 0 --order 1 --resolution 5")["unknowns"],
            ask("modes tet.obj --count 3 --order 1 --resolution 5")["unknowns"]);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path() / "cache"), {}), 4);
  EXPECT_TRUE(results_of("mesh = 'tet.modes'") ==
              results_of("mesh = 'tet.obj'\nmodes = 3\norder = 1\nscale = 0.1\nresolution = 6\n"
                         "fix = 'z=0'"));
}

TEST_F(ModesCommand, AFileServesAsAnObstacleAtItsOwnScale) {
  ask("modes cube.msh --count 0 --scale 0.5 --out saved");
  const std::string body =
      "mesh = 'cube.msh'\nmodes = 0\nscale = 0.05\n[[obstacle]]\n"
      "position = [-0.25, -0.25, -0.48]\n";
  const std::string expected = results_of(body + "mesh = 'cube.msh'\nscale = 0.5");
  EXPECT_TRUE(results_of(body + "mesh = 'saved'") == expected);
  EXPECT_FALSE(results_of(body + "mesh = 'saved'\nscale = 0.1") == expected);
}

TEST_F(ModesCommand, AFileIsNeverContradicted) {
  ask("modes cube.msh --count 6 --scale 0.1 --fix 'x=0' --out saved");
  for (const auto& [keys, cause] :
       {std::pair{"poisson = 0.4", "poisson is 0.4, but the modes file saved has 0.3"},
        {"modes = 7", "has only 6"},
        {"order = 1", "order is 1"},
        {"fix = 'y=0'", "fix is 'y=0', but the modes file saved has 'x=0'"},
        {"velocity = [1, 0, 0]", "b.velocity must be zero"}}) {
    write_scene(std::string("mesh = 'saved'\n") + keys);
    expect_refused("run s.toml", cause);
  }
  expect_refused("modes saved --poisson 0.4", "was made with --poisson 0.3");
  expect_refused("modes saved --count 7", "was made with --count 6");

  folder.write("saved", read_text(folder.path() / "saved").substr(0, 500));
  expect_refused("run s.toml", "s.toml:10: saved: the modes file is truncated");
  expect_refused("inspect saved", "is truncated");
}

TEST_F(ModesCommand, ModesAndInspectReadAFile) {
  const json solved = ask("modes cube.msh --count 6 --young 4e6 --fix x=0 --fix x=1 --out a.modes");
  EXPECT_EQ(solved["unknowns"], 3 * (26 - 2 * 9));
  EXPECT_EQ(ask("modes a.modes"), solved);
  EXPECT_EQ(ask("modes a.modes --fix 'x = 0 or x = 1'"), solved);
  expect_refused("modes a.modes --backend cuda", "the cuda backend is not available");
  const json softer = ask("modes a.modes --young 1e6 --count 2 --shapes a.vtu");
  EXPECT_EQ(softer["frequencies_hz"].size(), 2U);
  EXPECT_DOUBLE_EQ(softer["frequencies_hz"][1], solved["frequencies_hz"][1].get<double>() / 2);
  EXPECT_THAT(read_text(folder.path() / "a.vtu"), HasSubstr("mode_2"));

  const json facts = ask("inspect a.modes");
  EXPECT_EQ(facts["modes"], 6);
  EXPECT_EQ(facts["fix"], "x=0 or x=1");
  EXPECT_EQ(facts["triangles"], 12);
  EXPECT_NEAR(facts["volume"], 1, 1e-12);
}

TEST_F(ModesCommand, DisconnectedPartsAreMentionedOnce) {
  folder.write("pair.node",
               "7 3\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n5 -1 0 0\n6 0 -1 0\n7 0 0 -1\n");
  folder.write("pair.ele", "2 4\n1 1 2 3 4\n2 1 6 5 7\n");
  for (const char* command : {"inspect pair.node", "modes pair.node --count 2"}) {
    const json warnings = ask(command)["warnings"];
    EXPECT_EQ(warnings.size(), 1U);
    EXPECT_THAT(warnings.dump(), HasSubstr("2 disconnected parts"));
  }
}

TEST_F(ModesCommand, AVolumeFormatWithOnlyFacesIsASurface) {
  folder.write(
      "tet.mesh",
      "MeshVersionFormatted 2\nDimension 3\nVertices 4\n0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 1 0\n"
      "Triangles 4\n1 3 2 0\n1 2 4 0\n2 3 4 0\n3 1 4 0\nEnd\n");
  const json facts = ask("inspect tet.mesh");
  EXPECT_EQ(facts["tets"], 0);
  EXPECT_EQ(facts["triangles"], 4);
  EXPECT_EQ(facts["closed"], true);
  EXPECT_NEAR(facts["volume"], 1.0 / 6, 1e-12);
  EXPECT_NEAR(ask("modes tet.mesh --count 0 --resolution 4")["mass"], 1000.0 / 6, 1e-9);
}

TEST_F(ModesCommand, RefusesABadRegionOrOutput) {
  expect_refused("modes cube.msh --fix 'x<0'", "cube.msh: fix 'x<0' selects no node");
  expect_refused("modes cube.msh --fix 'x<1mm'", "at character 4");
  expect_refused("modes cube.msh --out ./cube.msh", "must be different files");
  expect_refused("modes cube.msh --out a --shapes a", "must be different files");
  expect_refused("modes cube.msh --out .", "not the name of a regular file");
  expect_refused("modes cube.msh --out cube.msh/a", "cannot write");
  expect_refused("modes cube.msh --shapes a.vtk", "the extension .vtu");
  folder.write("other.msh", cube_mesh);
  expect_refused("modes other.msh --out cube.msh", "--out would replace this mesh");
  EXPECT_EQ(read_text(folder.path() / "cube.msh"), cube_mesh);
}

TEST_F(ModesCommand, AFixedBodyInAWallIsCheckedAtTheStart) {
  write_scene("mesh = 'cube.msh'\nmodes = 3\nscale = 0.1\nfix = 'z=0'");
  EXPECT_EQ(ask("run s.toml --set b.position.z=0.02")["warnings"].size(), 0U);
  EXPECT_THAT(undula("run s.toml --set b.position.z=-0.06").errors,
              HasSubstr("as if the wall were not there"));
  expect_refused("run s.toml --set b.position.z=-1", "is fixed and reaches 0.95 m through a wall");
  expect_refused("run s.toml --set b.position.z=0.02 --set obstacle0.velocity.x=1", "which moves");
}

}  // namespace
}  // namespace undula::test
