#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <undula/undula.hpp>

#include "tests/run/results.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

constexpr double g = 9.81;

constexpr const char* all_fields =
    "output.fields=[position, orientation, velocity, angular_velocity, energy, contact_force, "
    "modal, vertices]";

class RunScene : public testing::Test {
 protected:
  RunScene() {
    options.folder = scratch.path();
    options.if_taken = IfTaken::overwrite;
    options.batch.backend = BackendKind::cpu;
  }

  RunResult run(const std::vector<std::string>& overrides = {}, const std::string& more = "") {
    return run_scene(parse_scene(cube_scene + more, "scene.toml", overrides), options);
  }

  Array array(const std::string& name) const { return Array(scratch.path() / (name + ".npy")); }
  auto summary() const { return read_csv(scratch.path() / "summary.csv"); }
  auto json() const { return nlohmann::json::parse(read_text(scratch.path() / "run.json")); }

  ScratchFolder scratch;
  RunOptions options;
};

TEST_F(RunScene, CopiesShareAColumnAndKeepTheirDrawsInAnArray) {
  const RunResult result = run({"cube.copies=[1, 3, 1]", "cube.spacing=0.25", "cube_2.young=2e6"});
  EXPECT_THAT(result.files, Contains("draws_cube.velocity.x.npy"));
  const Array draws = array("draws_cube.velocity.x");
  ASSERT_THAT(draws.shape, ElementsAre(3, 3));
  double sum = 0;
  for (std::int64_t copy = 0; copy < 3; ++copy) {
    // The velocities are stored in single precision.
    EXPECT_NEAR(draws.at({1, copy}), array("velocity").at({1, 0, copy, 0}), 1e-7);
    sum += draws.at({1, copy});
  }
  EXPECT_NEAR(std::stod(summary().at("cube.velocity.x").at(1)), sum / 3, 1e-15);
  EXPECT_EQ(json()["scene"]["body"][2], nlohmann::json::parse(R"({
      "name": "cube_2", "like": "cube_0", "young": 2e6, "position": [0, 0.25, 0.55]})"));
  run();
  EXPECT_FALSE(exists(scratch.path() / "draws_cube.velocity.x.npy"));
}

TEST_F(RunScene, WritesMoreArraysThanItMayHaveOpenFiles) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &before), 0);
  const rlimit few{100, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
  EXPECT_NO_THROW(run({"cube.copies=125", "cube.spacing=0.18", "simulation.duration=0.002",
                       "output.fields=[vertices]"}));
  setrlimit(RLIMIT_NOFILE, &before);
  // The last cube is centred at 0.55 + 2 x 0.18 and falls by 0.02 mm.
  EXPECT_NEAR(std::ranges::max(array("vertices_cube_124").numbers), 0.96, 1e-6);
  EXPECT_NEAR(array("vertices_cube_124").at({2, 1, 0, 2}), 0.91, 0.0501);
}

TEST_F(RunScene, WritesEveryFieldWithItsShapeAndType) {
  const RunResult result = run({all_fields}, R"([[body]]
name = "rock"
shape = "box"
size = [0.1, 0.1, 0.1]
resolution = 1
modes = 0
position = [0, 0.3, 0.5])");
  for (const char* name : {"position", "velocity", "angular_velocity", "contact_force"}) {
    EXPECT_THAT(array(name).shape, ElementsAre(3, 11, 2, 3)) << name;
    EXPECT_EQ(array(name).numbers.size(), 3U * 11 * 2 * 3);
    EXPECT_EQ(array(name).type, "<f4");
  }
  EXPECT_THAT(array("time").shape, ElementsAre(11));
  EXPECT_THAT(array("orientation").shape, ElementsAre(3, 11, 2, 4));
  EXPECT_THAT(array("energy").shape, ElementsAre(3, 11, 3));
  EXPECT_THAT(array("modal_cube").shape, ElementsAre(3, 11, 6));
  EXPECT_THAT(array("modal_rock").shape, ElementsAre(3, 11, 0));

  // Euler: a closed surface without holes has 2 V - 4 triangles.
  const std::int64_t vertices = array("vertices_cube").shape.at(2);
  const Array triangles = array("triangles_cube");
  EXPECT_EQ(triangles.type, "<i4");
  EXPECT_THAT(triangles.shape, ElementsAre(2 * vertices - 4, 3));
  EXPECT_EQ(std::ranges::max(triangles.numbers), vertices - 1);

  EXPECT_EQ(contents_of(scratch.path()).size(), result.files.size());
  for (const std::string& file : result.files) {
    EXPECT_TRUE(exists(scratch.path() / file)) << file;
  }
}

TEST_F(RunScene, FramesFollowFreeFallAtTheTimesGivenEvenOffTheStep) {
  options.batch.precision = Precision::float64;
  const RunResult result = run({"simulation.dt=0.004", "simulation.duration=0.25"});
  EXPECT_THAT(result.warnings, Contains(HasSubstr("not a multiple of dt")));
  const Array time = array("time");
  const Array position = array("position");
  auto columns = summary();
  EXPECT_EQ(position.type, "<f8");
  EXPECT_EQ(time.numbers.size(), 26U);
  EXPECT_EQ(time.numbers.front(), 0);
  EXPECT_EQ(time.numbers.back(), 0.25);
  constexpr double tolerance = 1e-12;  // Free flight is exact; this is rounding over 63 steps.
  for (int world = 0; world < 3; ++world) {
    const double speed = std::stod(columns["cube.velocity.x"].at(world));
    EXPECT_EQ(array("velocity").at({world, 0, 0, 0}), speed);  // The text reads back exactly.
    for (int frame = 0; frame < 26; ++frame) {
      const double t = time.at({frame});
      EXPECT_NEAR(position.at({world, frame, 0, 0}), speed * t, tolerance);
      EXPECT_NEAR(position.at({world, frame, 0, 2}), 0.55 - g * t * t / 2, tolerance);
    }
    const double energy = speed * speed / 2 + g * 0.55;
    EXPECT_NEAR(std::stod(columns["first_energy"].at(world)), energy, 10 * tolerance);
    EXPECT_NEAR(std::stod(columns["last_energy"].at(world)), energy, 10 * tolerance);
  }
}

TEST_F(RunScene, ContactForceAccountsForTheChangeOfMomentumInEveryFrame) {
  options.batch.precision = Precision::float64;
  run({all_fields, "cube.position.z=0.1", "simulation.dt=0.004", "simulation.duration=0.2"});
  const Array time = array("time");
  const Array force = array("contact_force");
  const Array velocity = array("velocity");
  EXPECT_GT(std::ranges::max(force.numbers), 5 * g);
  for (int world = 0; world < 3; ++world) {
    EXPECT_EQ(force.at({world, 0, 0, 2}), 0);
    for (int frame = 1; frame < time.shape[0]; ++frame) {
      const double gained =
          velocity.at({world, frame, 0, 2}) - velocity.at({world, frame - 1, 0, 2});
      const double interval = time.at({frame}) - time.at({frame - 1});
      // Newton's second law for 1 kg; the tolerance is rounding in forces of 100 N.
      EXPECT_NEAR(force.at({world, frame, 0, 2}), gained / interval + g, 1e-8);
    }
  }
}

TEST_F(RunScene, NeitherFramesNorProgressChangeTheOutcome) {
  const std::string low = "cube.position.z=0.06";
  run({low, "output.fields=[]"});
  EXPECT_THAT(contents_of(scratch.path()),
              ElementsAre(Key("run.json"), Key("summary.csv"), Key("view.html")));
  const auto plain = summary();
  std::vector<std::int64_t> done;
  options.on_progress = [&](std::int64_t step, std::int64_t) { done.push_back(step); };
  run({low, all_fields});
  EXPECT_EQ(summary(), plain);
  EXPECT_TRUE(std::ranges::is_sorted(done));
  EXPECT_EQ(done.back(), 50);
}

TEST_F(RunScene, ALargeBatchKeepsItsWorldsInOrderAndAPartOfItMatches) {
  options.batch.worlds = 20000;  // More than one block of the summary.
  const std::vector<std::string> quick{"cube.modes=0", "simulation.duration=0.002"};
  run(quick);
  auto whole = summary();
  const Array velocity = array("velocity");
  ASSERT_EQ(whole["world"].size(), 20000U);
  for (int world = 0; world < 20000; ++world) {
    ASSERT_EQ(static_cast<float>(std::stod(whole["cube.velocity.x"][world])),
              velocity.at({world, 1, 0, 0}));
  }
  options.batch.first_world = 19999;
  options.batch.worlds = 1;
  run(quick);
  for (const auto& [name, cells] : summary()) {
    EXPECT_THAT(cells, ElementsAre(whole[name].back())) << name;
  }
}

TEST_F(RunScene, RunJsonIsIncompleteUntilTheEndAndHoldsTheResolvedScene) {
  options.batch.worlds = 2;
  bool complete_at_start = true;
  options.on_start = [&](const RunResult&) { complete_at_start = json()["complete"]; };
  run({"cube.density=900"});
  EXPECT_FALSE(complete_at_start);
  auto saved = json();
  EXPECT_EQ(saved["complete"], true);
  EXPECT_EQ(saved["worlds"], 2);
  EXPECT_EQ(saved["steps"], 50);
  EXPECT_EQ(saved["scene"]["simulation"]["worlds"], 2);
  EXPECT_EQ(saved["scene"]["body"][0]["density"], 900);
  EXPECT_EQ(saved["scene"]["body"][0]["poisson"], 0.3);
  EXPECT_FALSE(saved["scene"]["body"][0].contains("radius"));
  EXPECT_EQ(saved["scene"]["vary"].dump(), R"({"cube.velocity.x":{"uniform":[-1.0,1.0]}})");
}

TEST_F(RunScene, WarnsOfLargeStrainStiffBodiesAndFailedWorlds) {
  EXPECT_TRUE(run({"cube.position.z=0.06"}).warnings.empty());
  EXPECT_TRUE(run({"cube.modes=0"}).warnings.empty());

  const RunResult soft = run({"cube.young=1e5", "cube.modes=32", "cube.velocity.z=-6"});
  EXPECT_GT(soft.max_strain, linear_strain_limit);
  EXPECT_THAT(soft.warnings, Contains(HasSubstr("strain left the linear range")));

  EXPECT_THAT(run({"cube.young=2e11"}).warnings, ElementsAre(HasSubstr("`restitution`")));
  EXPECT_THAT(summary()["stiff"], Each("1"));

  const RunResult poisoned = run({"vary.cube.velocity.y={values=[0, 1e30, 0]}"});
  EXPECT_EQ(poisoned.failed_worlds, 1);
  EXPECT_THAT(summary()["status"], ElementsAre("ok", testing::Ne("ok"), "ok"));
  EXPECT_THAT(poisoned.warnings, Contains(HasSubstr("world 1 failed")));
  EXPECT_EQ(json()["warnings"], poisoned.warnings);
  EXPECT_TRUE(std::isfinite(poisoned.mean_last_energy));
}

}  // namespace
}  // namespace undula::test
