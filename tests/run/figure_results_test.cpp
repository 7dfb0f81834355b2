#include <cmath>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <undula/undula.hpp>

#include "tests/run/results.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

/// A wheel on a fixed axle, with 0.4 kg m^2 about it, and a cap that is welded to it.
constexpr const char* wheel_model = R"(<mujoco><option timestep="1"/><worldbody>
  <body name="hub" pos="0 0 1"><joint name="axle"/><geom size="0.5" mass="4"/>
    <body name="cap" pos="1 0 0"/></body></worldbody></mujoco>)";

constexpr const char* wheel_scene = R"(
simulation = { duration = 0.1, gravity = [0, 0, 0] }
articulation = [{ name = "wheel", model = "wheel.xml" }]
body = [{ name = "ball", shape = "sphere", radius = 0.1, modes = 0, position = [3, 0, 0] }]
drive = [{ joint = "axle", kind = "torque" }]
vary = { "axle.offset" = { values = [2, 4] } }
output = { fields = ["position", "modal", "vertices", "joints", "joint_velocities", "links"] }
)";

class FigureResults : public testing::Test {
 protected:
  FigureResults() {
    scratch.write("wheel.xml", wheel_model);
    options.folder = scratch.path() / "out";
    options.if_taken = IfTaken::overwrite;
    options.batch.backend = BackendKind::cpu;
  }

  RunResult run(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return run_scene(parse_scene(text, scratch.path() / "scene.toml", overrides), options);
  }

  Array array(const std::string& name) const { return Array(options.folder / (name + ".npy")); }
  auto json() const { return nlohmann::json::parse(read_text(options.folder / "run.json")); }

  ScratchFolder scratch;
  RunOptions options;
};

TEST_F(FigureResults, ArticulationsFollowTheBodiesAndHaveArraysOfTheirOwn) {
  EXPECT_THAT(run(wheel_scene).files,
              ElementsAre("run.json", "summary.csv", "time.npy", "position.npy", "modal_ball.npy",
                          "vertices_ball.npy", "triangles_ball.npy", "vertices_wheel.npy",
                          "triangles_wheel.npy", "joints_wheel.npy", "joint_velocities_wheel.npy",
                          "links_wheel.npy", "view.html"));
  EXPECT_THAT(array("position").shape, ElementsAre(2, 11, 2, 3));
  EXPECT_EQ(array("position").at({0, 10, 0, 0}), 3);
  EXPECT_EQ(array("position").at({0, 10, 1, 2}), 1);
  EXPECT_THAT(array("joints_wheel").shape, ElementsAre(2, 11, 1));
  EXPECT_THAT(array("links_wheel").shape, ElementsAre(2, 11, 2, 7));

  // 4 N m for 0.1 s. A first-order step may miss the angle by one part in the 50 steps.
  const double angle = array("joints_wheel").at({1, 10, 0});
  EXPECT_NEAR(angle, 0.05, 0.0011);
  EXPECT_NEAR(array("joint_velocities_wheel").at({1, 10, 0}), 1, 1e-5);
  EXPECT_NEAR(array("joint_velocities_wheel").at({0, 10, 0}), 0.5, 1e-5);
  EXPECT_NEAR(array("links_wheel").at({1, 10, 1, 1}), std::sin(angle), 1e-6);
  EXPECT_NEAR(array("links_wheel").at({1, 10, 1, 6}), std::sin(angle / 2), 1e-6);
}

TEST_F(FigureResults, RunJsonNamesTheColumnsAndHoldsTheResolvedTables) {
  run(wheel_scene);
  const nlohmann::json run_json = json();
  EXPECT_EQ(run_json["bodies"].dump(), R"(["ball","wheel"])");
  EXPECT_EQ(run_json["figures"].dump(), R"({"wheel":{"joints":["axle"],"links":["hub","cap"]}})");
  EXPECT_THAT(run_json["warnings"].dump(), HasSubstr("<option timestep>"));
  EXPECT_FALSE(run_json.contains("couple_faces"));
  EXPECT_EQ(run_json["scene"]["articulation"][0]["root"], "model");
  EXPECT_EQ(run_json["scene"]["drive"][0]["kind"], "torque");
  EXPECT_FALSE(run_json["scene"]["drive"][0].contains("stiffness"));
}

TEST_F(FigureResults, AForceActsOnAnArticulation) {
  run(R"(simulation = { duration = 0.1 }
         articulation = [{ name = "wheel", model = "wheel.xml", root = "free" }]
         force = [{ body = "wheel", force = [8, 0, 0] }])");
  EXPECT_NEAR(array("velocity").at({0, 10, 0, 0}), 8 * 0.1 / 4, 1e-5);
}

TEST_F(FigureResults, OverwritingRemovesAFiguresArraysButNotTheUsersOwn) {
  run(wheel_scene);
  scratch.write("out/pressure.npy", "mine");
  scratch.write("out/joints_fit.npy", "mine");
  const RunResult result = run(wheel_scene, {"output.fields=[pressure]"});
  EXPECT_THAT(contents_of(options.folder),
              ElementsAre(Key("joints_fit.npy"), Key("pressure.npy"), Key("run.json"),
                          Key("summary.csv"), Key("time.npy"), Key("view.html")));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("'pressure', but the scene has no [fluid]")));
}

constexpr const char* tank_scene = R"(
simulation = { dt = 0.01, duration = 0.04 }
fluid = { size = [0.12, 0.1, 0.08], cell = 0.01, coupling = "sampled" }
output = { every = 0.02, fields = ["energy", "fluid_force", "fluid_velocity", "pressure"] }
)";

TEST_F(FigureResults, AFluidReportsItsFieldsItsFacesAndItsForceOnEachLink) {
  run(std::string(tank_scene) +
      R"(body = [{ name = "cube", shape = "box", size = [0.03, 0.03, 0.03], modes = 0 }])");
  EXPECT_THAT(array("fluid_velocity").shape, ElementsAre(1, 3, 12, 10, 8, 3));
  EXPECT_THAT(array("pressure").shape, ElementsAre(1, 3, 12, 10, 8));
  EXPECT_THAT(array("fluid_force_cube").shape, ElementsAre(1, 3, 1, 3));
  EXPECT_NEAR(array("fluid_force_cube").at({0, 2, 0, 2}), 1000 * 27e-6 * 9.81, 1e-6);
  EXPECT_GT(json()["sampled_faces"].get<double>(), 0);
  EXPECT_GT(json()["couple_faces"].get<double>(), 2 * json()["sampled_faces"].get<double>());
}

TEST_F(FigureResults, AFluidNeedsNoBodyAndItsLidDragsItAlong) {
  run(tank_scene, {"fluid.lid_velocity=[0, 0.1, 0]", "fluid.viscosity=1"});
  EXPECT_EQ(json()["couple_faces"], 0);
  EXPECT_GT(array("fluid_velocity").at({0, 2, 6, 5, 7, 1}), 0.01);
  EXPECT_LT(array("fluid_velocity").at({0, 2, 6, 5, 3, 1}), 0);
  // The pressure is highest in the corner that the lid runs into.
  EXPECT_GT(array("pressure").at({0, 2, 6, 9, 7}), 0);
  EXPECT_GT(array("energy").at({0, 2, 0}), 0);
}

}  // namespace
}  // namespace undula::test
