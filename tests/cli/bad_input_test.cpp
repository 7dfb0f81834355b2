#include "tests/cli/program.hpp"

namespace undula::test {
namespace {

using testing::HasSubstr;
using testing::Key;

class BadInput : public Program {
 protected:
  void expect_refused(const std::string& arguments, const std::string& cause) const {
    SCOPED_TRACE(arguments);
    const auto before = contents_of(folder.path());
    const Outcome outcome = undula(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(contents_of(folder.path()), before);
  }

  /// Neither makes a new folder nor touches old results, even with --overwrite.
  void expect_run_refused(const std::string& arguments, const std::string& cause) const {
    expect_refused("run --json " + arguments, cause);
    folder.write("summary.csv", "earlier results");
    expect_refused("run --out . --overwrite " + arguments, cause);
  }

  void edit_scene(const std::string& old_text, const std::string& new_text) const {
    std::string text = cube_scene;
    folder.write("scene.toml", text.replace(text.find(old_text), old_text.size(), new_text));
  }
};

TEST_F(BadInput, MissingScene) {
  expect_run_refused("none.toml", "none.toml: cannot read the scene file");
  expect_refused("validate none.toml", "none.toml: cannot read the scene file");
}

TEST_F(BadInput, MissingMesh) {
  expect_run_refused("scene.toml --set cube.mesh=none.msh", "none.msh");
  expect_refused("modes none.msh", "none.msh");
  expect_refused("inspect none.msh", "none.msh");
}

TEST_F(BadInput, TruncatedMesh) {
  folder.write("short.msh", cube_mesh.substr(0, cube_mesh.size() - 40));
  expect_run_refused("scene.toml --set cube.mesh=short.msh", "short.msh");
  expect_refused("modes short.msh", "short.msh");
  expect_refused("inspect short.msh --json", "short.msh");
}

TEST_F(BadInput, UnknownKey) {
  expect_run_refused("scene.toml --set cube.yung=1", "did you mean 'young'?");
  edit_scene("modes = 6", "nodes = 6");
  expect_run_refused("scene.toml", "scene.toml:17: unknown key 'nodes'");
}

TEST_F(BadInput, IncompressibleMaterial) {
  edit_scene("modes = 6", "poisson = 0.5");
  expect_run_refused("scene.toml", "scene.toml:17: cube.poisson must be above -1 and below 0.5");
  expect_refused("modes cube.msh --poisson 0.5", "--poisson must be");
}

TEST_F(BadInput, NegativeStep) {
  edit_scene("dt = 0.002", "dt = -0.002");
  expect_run_refused("scene.toml", "scene.toml:2: simulation.dt must be above 0");
}

TEST_F(BadInput, BodyOutsideItsContainer) {
  expect_run_refused("scene.toml --set cube.position.z=5", "outside");
  expect_run_refused("scene.toml --set 'vary.cube.position.x={values=[0, 0, 5]}'", "outside");
}

TEST_F(BadInput, DrawOutOfRange) {
  expect_run_refused("scene.toml --worlds 50 --set 'vary.cube.density={normal=[1, 100]}'",
                     "cube.density must be above 0, but world");
}

TEST_F(BadInput, BatchThatCannotFit) {
  expect_run_refused("scene.toml --worlds 100000000000", "GB free");
  expect_run_refused("scene.toml --worlds 100000000000 --chunk 100000000000", "has memory for");
  expect_run_refused("scene.toml --worlds 18446744073709551617", "memory");
}

TEST_F(BadInput, ResultsThatCannotFit) {
  expect_run_refused("scene.toml --worlds 1000 --set simulation.duration=1e10", "GB free");
}

TEST_F(BadInput, FolderThatHoldsResults) {
  ASSERT_EQ(undula("run scene.toml --out .").status, 0);
  expect_refused("run scene.toml --out .", "already holds results");
  // The folder is looked at before any mesh.
  expect_refused("run scene.toml --out . --set cube.mesh=none.msh", "already holds results");
  expect_refused("run scene.toml --out cube.msh --overwrite", "is not a folder");

  ASSERT_EQ(undula("run scene.toml --out . --overwrite --set output.fields=[]").status, 0);
  EXPECT_THAT(contents_of(folder.path()),
              testing::ElementsAre(Key("cube.msh"), Key("run.json"), Key("scene.toml"),
                                   Key("summary.csv"), Key("view.html")));
}

TEST_F(BadInput, CudaWhereThereIsNone) {
  expect_run_refused("scene.toml --backend cuda", "cuda backend is not available");
  expect_refused("validate scene.toml --backend cuda", "cuda backend is not available");
  expect_refused("modes cube.msh --backend cuda", "the cuda backend is not available");
}

TEST_F(BadInput, Usage) {
  expect_refused("", "Usage");
  expect_refused("rn scene.toml", "unknown command 'rn'");
  expect_refused("run", "SCENE is required");
  expect_refused("run scene.toml --world 3", "see `undula run --help`");
  expect_refused("run scene.toml --worlds 0", "--worlds must be a whole number from 1");
  expect_refused("run scene.toml --worlds 2.5", "not '2.5'");
  expect_refused("run scene.toml --threads -1", "--threads must be");
  expect_refused("run scene.toml --backend gpu", "one of auto, cpu, cuda");
  expect_refused("run scene.toml --out ''", "--out must be");
  expect_refused("modes cube.msh --young nan", "--young must be a number above 0");
  expect_refused("modes cube.msh --order 3", "--order must be");
}

}  // namespace
}  // namespace undula::test
