#include <atomic>

#include <undula/error.hpp>
#include <undula/params.hpp>
#include <undula/variations.hpp>

#include "tests/run/sweeps.hpp"
#include "tests/run/thread_ranks.hpp"
#include "tests/scene/scenes.hpp"
#include "tests/support/text_variants.hpp"

namespace undula::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

constexpr const char* tetrahedron =
    "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";

constexpr const char* tank_scene = R"(
simulation = { duration = 0.004, worlds = 5 }
fluid = { size = [0.4, 0.4, 0.4], cell = 0.05 }
body = [{ name = "ball", shape = "sphere", radius = 0.1, modes = 0 }]
vary = { "ball.density" = { uniform = [1500, 3000] } }
output = { every = 0.002, fields = ["velocity", "fluid_force", "pressure"] }
)";

class Sweep : public testing::Test {
 protected:
  Sweep() { options.batch.backend = BackendKind::cpu; }

  /// Seven cubes that hit the floor, one of which fails.
  Scene bouncing(std::vector<std::string> overrides = {}) const {
    overrides.insert(overrides.begin(),
                     {"cube.position.z=0.051", "simulation.duration=0.02",
                      "output.fields=[position, energy, contact_force, modal, vertices]"});
    Scene scene = parse_scene(cube_scene, scratch.path() / "scene.toml", overrides);
    parse_params(scene, "cube.velocity.z\n-1\n-0.5\n1e30\n-2\n-0.2\n-0.7\n-1.5");
    return scene;
  }

  RunResult run(const Scene& scene, const char* folder, std::int64_t chunk = 0) {
    options.folder = scratch.path() / folder;
    options.chunk = chunk;
    return run_scene(scene, options);
  }

  /// Leaves the run in "out", stopped once that many worlds are done.
  RunResult stop_after(const Scene& scene, double worlds) {
    double done = 0;
    options.if_taken = IfTaken::resume;
    options.on_worlds_done = [&](double count, std::int64_t) { done = count; };
    options.should_stop = [&] { return done >= worlds; };
    RunResult result = run(scene, "out", 2);
    options.on_worlds_done = nullptr;
    options.should_stop = nullptr;
    return result;
  }

  /// Runs in "out" on three ranks, each of which `prepare` may change. Returns their errors.
  std::vector<std::string> share(const std::function<void(int, Scene&, RunOptions&)>& prepare) {
    std::vector<std::string> errors(3);
    const std::size_t left_over = ThreadRanks::run(3, [&](Ranks& ranks) {
      Scene scene = bouncing();
      RunOptions own = options;
      own.folder = out;
      own.chunk = 1;
      own.ranks = &ranks;
      prepare(ranks.place().rank, scene, own);
      try {
        EXPECT_EQ(run_scene(scene, own).failed_worlds, 1);
      } catch (const Error& error) {
        errors[ranks.place().rank] = error.what();
      }
    });
    EXPECT_EQ(left_over, 0U);
    return errors;
  }

  ScratchFolder scratch;
  fs::path out = scratch.path() / "out";
  fs::path whole = scratch.path() / "whole";
  RunOptions options;
};

class SweepOn : public Sweep, public testing::WithParamInterface<BackendKind> {
 protected:
  void SetUp() override {
    options.batch.backend = GetParam();
    if (GetParam() == BackendKind::cuda && list_devices().devices.size() < 2) {
      GTEST_SKIP() << "there is no CUDA plug-in";
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, SweepOn, testing::Values(BackendKind::cpu, BackendKind::cuda),
                         [](const auto& test) { return test.index == 0 ? "cpu" : "cuda"; });

TEST_P(SweepOn, NeitherChunksNorAStopChangeAByte) {
  for (const Scene& scene : {bouncing(), parse_scene(tank_scene)}) {
    options.if_taken = IfTaken::overwrite;
    run(scene, "whole", 100);
    run(scene, "out", 3);
    expect_same_results(out, whole);

    fs::remove_all(out);
    EXPECT_EQ(stop_after(scene, 2.5).finished_worlds, 2);
    EXPECT_EQ(run(scene, "out").resumed_worlds, 2);
    expect_same_results(out, whole);
  }
}

TEST_F(Sweep, FramesThatPassAPieceOfMemoryLandInPlace) {
  // 50,001 frames of 26 vertices are 31 MB in double precision, and a piece holds 1.
  options.batch.precision = Precision::float64;
  run(parse_scene(cube_scene, "scene.toml",
                  {"cube.modes=0", "simulation.worlds=2", "simulation.gravity=[0, 0, 0]",
                   "simulation.dt=1e-6", "simulation.duration=0.05", "output.every=1e-6",
                   "output.fields=[position, vertices]"}),
      "out", 2);
  const Array position(out / "position.npy");
  const Array vertices(out / "vertices_cube.npy");
  ASSERT_GT(vertices.numbers.size() * sizeof(double), 2U << 24);
  for (int world = 0; world < 2; ++world) {
    const double speed = std::stod(read_csv(out / "summary.csv").at("cube.velocity.x").at(world));
    for (int frame = 0; frame <= 50000; ++frame) {
      // Rounding over all the steps is far below the move of one.
      ASSERT_NEAR(position.at({world, frame, 0, 0}), speed * frame * 1e-6, 1e-11);
      ASSERT_NEAR(vertices.at({world, frame, 0, 0}) - vertices.at({world, 0, 0, 0}),
                  speed * frame * 1e-6, 1e-11);
    }
  }
}

TEST_F(Sweep, FramesTooLargeToShareAPieceLandInPlace) {
  // 36,000 cells are 576 kB in each frame of each world.
  const Scene scene = parse_scene(R"(
simulation = { dt = 0.01, duration = 0.02, worlds = 2 }
fluid = { size = [0.4, 0.3, 0.3], cell = 0.01, viscosity = 1 }
vary = { "fluid.lid_velocity.x" = { uniform = [0.01, 0.1] } }
output = { every = 0.01, fields = ["fluid_velocity", "pressure"] }
)");
  run(scene, "out", 2);
  Batch batch(scene, options.batch);
  for (int frame = 0; frame < 3; ++frame, batch.step(1)) {
    for (const auto& [field, file] : {std::pair(Field::fluid_velocity, "fluid_velocity.npy"),
                                      std::pair(Field::pressure, "pressure.npy")}) {
      std::vector<float> expected(batch.read(field).size());
      batch.read(field, std::span(expected));
      const std::size_t each = expected.size() / 2;
      const Array written(out / file);
      ASSERT_EQ(written.numbers.size(), 3 * expected.size());
      ASSERT_TRUE(frame == 0 || expected[each - 1] != expected.back());
      for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(written.numbers[(i / each * 3 + frame) * each + i % each], expected[i]) << file;
      }
    }
  }
}

TEST_F(Sweep, BadInputInTheLastChunkIsRefusedBeforeTheDiskChanges) {
  Scene scene = parse_scene(cube_scene);
  parse_params(scene, "cube.position.x\n0\n0\n0\n0\n5");
  EXPECT_THAT(refusal_of([&] { run(scene, "out", 1); }), HasSubstr("in world 4"));
  EXPECT_FALSE(exists(out));
}

TEST_F(Sweep, AStoppedRunIsMarkedAndHasNoFileThatPassesForAResult) {
  stop_after(bouncing(), 4);
  const RunResult saved = read_results(out).result;
  EXPECT_FALSE(saved.complete);
  EXPECT_EQ(saved.finished_worlds, 4);
  for (const auto& [name, bytes] : results_in(out)) {
    EXPECT_TRUE(name.starts_with("params_") ||
                (name.ends_with(".partial") && !bytes.starts_with("\x93NUMPY")))
        << name;
  }
  options.if_taken = IfTaken::refuse;
  EXPECT_THAT(refusal_of([&] { run(bouncing(), "out"); }), HasSubstr("--resume"));
  options.if_taken = IfTaken::overwrite;
  EXPECT_EQ(run(bouncing(), "out").resumed_worlds, 0);
}

TEST_F(Sweep, OtherInputIsNotResumedAndNothingChanges) {
  scratch.write("part.obj", tetrahedron);
  const auto scene = [&](const char* change = "cube.modes=0") {
    return bouncing({"cube.mesh=part.obj", "cube.modes=0", "cube.position.z=0.5", change});
  };
  stop_after(scene(), 2);
  const auto before = contents_of(out);
  const auto expect_refused = [&](const Scene& other, const char* cause) {
    EXPECT_THAT(refusal_of([&] { run(other, "out"); }), HasSubstr(cause));
    EXPECT_TRUE(contents_of(out) == before);
  };
  expect_refused(scene("cube.density=900"), "cube.density is 900.0, not 1000.0");
  expect_refused(scene("simulation.seed=5"), "simulation.seed is 5, not 0");
  Scene other_rows = scene();
  parse_params(other_rows, "cube.velocity.z\n1\n2\n3\n4\n5\n6\n7");
  expect_refused(other_rows, "the rule of cube.velocity.z is a column of 7 rows");
  options.batch.precision = Precision::float64;
  expect_refused(scene(), "the precision is double, not single");
  options.batch = {.backend = BackendKind::cuda};
  expect_refused(scene(), "the backend is cuda, not cpu");
  options.batch = {};
  scratch.write("part.obj", replaced(tetrahedron, "v .1", "v .2"));
  expect_refused(scene(), "the mesh or model of 'cube' has other contents");
  EXPECT_THAT(read_results(out).changed_inputs, ElementsAre(HasSubstr("'cube'")));

  scratch.write("moved.obj", tetrahedron);
  EXPECT_EQ(run(scene("cube.mesh=moved.obj"), "out").resumed_worlds, 2);
  const auto complete = contents_of(out);
  EXPECT_EQ(run(scene("cube.mesh=moved.obj"), "out").resumed_worlds, 7);
  EXPECT_TRUE(contents_of(out) == complete);
}

TEST_F(Sweep, ABodyThatSwapsOneOfTheScenesMeshesForAnotherIsNotResumed) {
  scratch.write("a.obj", tetrahedron);
  scratch.write("b.obj", replaced(tetrahedron, "v .1", "v .2"));
  const auto scene = [&](const char* change) {
    return parse_scene(R"(
simulation = { duration = 0 }
body = [{ name = "a", mesh = "a.obj", modes = 0 },
        { name = "b", mesh = "b.obj", modes = 0, position = [1, 0, 0] },
        { name = "c", mesh = "a.obj", modes = 0, position = [2, 0, 0] }])",
                       scratch.path() / "scene.toml", {change});
  };
  options.if_taken = IfTaken::resume;
  run(scene("c.mesh=a.obj"), "out");
  EXPECT_THAT(refusal_of([&] { run(scene("c.mesh=b.obj"), "out"); }),
              HasSubstr("c.mesh is that of 'b', not that of 'a'"));
}

TEST_F(Sweep, AMeshIsFoundIfItMovesWithTheResultsOrIsCopiedIntoThem) {
  const fs::path home = scratch.path();
  create_directory(home / "old");
  scratch.write("old/part.obj", tetrahedron);
  run(bouncing({"cube.mesh=old/part.obj", "cube.modes=0", "cube.position.z=0.5"}), "old/out");
  const auto mesh_of = [](const fs::path& folder) {
    const SavedRun saved = read_results(folder);
    EXPECT_THAT(saved.changed_inputs, ElementsAre());
    return saved.result.scene.bodies.at(0).geometry.mesh;
  };
  rename(home / "old", home / "new");
  EXPECT_EQ(mesh_of(home / "new/out"), canonical(home / "new/part.obj"));
  rename(home / "new/out", out);
  EXPECT_THAT(read_results(out).changed_inputs, ElementsAre(HasSubstr("cannot be read")));
  rename(home / "new/part.obj", out / "part.obj");
  EXPECT_EQ(mesh_of(out), canonical(out / "part.obj"));
}

TEST_F(Sweep, WhateverACrashLeavesOfTheFilesOnlySoundWorkIsKept) {
  run(bouncing(), "whole");
  const fs::path journal = out / "run.journal.partial";
  const auto resumed_after = [&](const std::function<void()>& damage) {
    fs::remove_all(out);
    stop_after(bouncing(), 2);
    stop_after(bouncing(), 4);
    damage();
    const RunResult result = run(bouncing(), "out");
    EXPECT_TRUE(results_in(out) == results_in(whole));
    return result.resumed_worlds;
  };
  EXPECT_EQ(resumed_after([&] { resize_file(journal, file_size(journal) + 100); }), 4);
  EXPECT_EQ(resumed_after([&] { resize_file(journal, file_size(journal) - 1); }), 2);
  EXPECT_EQ(resumed_after([&] { resize_file(journal, 5); }), 0);
  EXPECT_EQ(resumed_after([&] { rename(out / "energy.npy.partial", out / "energy.npy"); }), 4);
  EXPECT_EQ(resumed_after([&] { fs::remove(out / "energy.npy.partial"); }), 0);
  const auto flip = [&](std::streamoff at) {
    std::fstream(journal, std::ios::in | std::ios::out | std::ios::binary).seekp(at).put('\x55');
  };
  EXPECT_EQ(resumed_after([&] { flip(70); }), 0);
  EXPECT_THAT(refusal_of([&] { resumed_after([&] { flip(8); }); }), HasSubstr("has version 85"));
}

TEST_F(Sweep, AFolderGivesBackItsSceneAndAnyWorldOfItReplays) {
  options.batch = {.backend = BackendKind::cpu, .precision = Precision::float64, .first_world = 3};
  const RunResult result = run(bouncing({"cube.copies=2", "cube.spacing=0.3", "cube_1.young=3e6",
                                         "vary.cube.position.y={uniform=[0, 0.1]}"}),
                               "out");
  SavedRun saved = read_results(out);
  EXPECT_EQ(to_json(saved.result), to_json(result));
  saved.batch.first_world += 1;
  saved.batch.worlds = 1;
  Batch batch(saved.result.scene, saved.batch);
  batch.step(result.steps);
  const std::vector<double> all = Array(out / "position.npy").numbers;
  const auto end_of_second = all.begin() + 2 * result.frames * 6;
  EXPECT_EQ(batch.read(Field::position), std::vector(end_of_second - 6, end_of_second));

  fs::resize_file(out / "params_cube.velocity.z.npy", 130);
  EXPECT_THAT(refusal_of([&] { read_results(out); }), HasSubstr("parameters are damaged"));
  scratch.write("out/run.json", "{\"format\": 2}");
  EXPECT_THAT(refusal_of([&] { read_results(out); }), HasSubstr("a newer one is needed"));
  scratch.write("out/run.json", "{\"form");
  EXPECT_THAT(refusal_of([&] { read_results(out); }), HasSubstr("run.json: the file is damaged"));
}

TEST_F(Sweep, AFolderOfTheFirstReleaseOpensButCannotBeResumed) {
  fs::copy(UNDULA_RELEASED_RESULTS, out);
  const Scene scene = load_scene(out / "scene.toml");
  const Scene saved = read_results(out).result.scene;
  EXPECT_EQ(Batch(saved, options.batch).read(Field::position),
            Batch(scene, options.batch).read(Field::position));
  EXPECT_EQ(varied_values(saved, 1).at(0).value,
            std::stod(read_csv(out / "summary.csv").at("cube.position.x").at(1)));
  options.if_taken = IfTaken::resume;
  EXPECT_EQ(run(scene, "out").resumed_worlds, 2);
  scratch.write("out/run.json",
                replaced(read_text(out / "run.json"), "\"complete\": true", "\"complete\": false"));
  EXPECT_THAT(refusal_of([&] { run(scene, "out"); }), HasSubstr("kept no journal"));
}

TEST_F(Sweep, AnyNameStaysTextAndInTheFolderAndItsSummaryFeedsBack) {
  for (const auto& [name, heading, file] : std::vector<std::array<std::string, 3>>{
           {"=1+1", "'=1+1.young", "modal_%3D1%2B1.npy"},
           {"</script>", "</script>.young", "modal_%3C%2Fscript%3E.npy"},
           {"@a,\"b\"", "\"'@a,\"\"b\"\".young\"", "modal_%40a%2C%22b%22.npy"},
           {"my ball-1", "my ball-1.young", "modal_my ball-1.npy"},
           {std::string(200, '/'), std::string(200, '/') + ".young",
            array_file_name("modal", std::string(200, '/'))}}) {
    const std::string text =
        "[[body]]\nshape = 'box'\nsize = [1, 1, 1]\nmodes = 0\nname = '" + name + "'";
    const std::vector<std::string> quick{"simulation.duration=0", "output.fields=[modal]",
                                         name + ".density=5"};
    std::vector<std::string> varied = quick;
    varied.push_back("vary." + name + ".young={uniform=[1, 2]}");
    options.if_taken = IfTaken::overwrite;
    run(parse_scene(text, "scene.toml", varied), "out");
    const std::string summary = read_text(out / "summary.csv");
    EXPECT_THAT(summary, testing::StartsWith("world,status," + heading + ",max_penetration"));
    EXPECT_THAT(results_in(out), ElementsAre(Key(file), Key("summary.csv"), Key("time.npy")));
    EXPECT_THAT(read_text(out / "run.json"), HasSubstr("\"modal\": \"" + file));

    Scene again = parse_scene(text, "scene.toml", quick);
    load_params(again, out / "summary.csv", quick);
    run(again, "out");
    EXPECT_EQ(read_text(out / "summary.csv"), summary);
  }
  EXPECT_THAT(contents_of(scratch.path()), ElementsAre(Key("out")));
}

TEST_F(Sweep, OtherRanksDoAllTheRestWhileTheFirstIsHeldUp) {
  run(bouncing(), "whole");
  std::atomic<bool> held = false;
  const auto errors = share([&](int rank, Scene&, RunOptions& own) {
    own.should_stop = [&, rank] {
      if (rank == 0) {
        held = true;
        held.notify_all();
      }
      held.wait(false);
      // The arrays get their full length with the last world, which the first rank has not taken.
      for (std::error_code ignored; rank == 0 && file_size(out / "energy.npy.partial", ignored) !=
                                                     file_size(whole / "energy.npy");) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      return false;
    };
    own.on_modal_progress = [rank](const std::string&, const ModalProgress&) {
      EXPECT_EQ(rank, 0);
    };
  });
  EXPECT_THAT(errors, Each(""));
  expect_same_results(out, whole);
}

TEST_F(Sweep, AFailureOnAnyRankEndsAllAndTheRunResumes) {
  EXPECT_THAT(share([](int rank, Scene& scene, RunOptions&) { scene.simulation.seed = rank / 2; }),
              Each(HasSubstr("rank 2: its run differs from that of rank 0: simulation.seed is 1")));
  EXPECT_FALSE(exists(out));
  run(bouncing(), "whole");
  options.if_taken = IfTaken::resume;
  for (const int failing : {0, 2}) {
    std::atomic<bool> failed = false;
    const auto errors = share([&](int rank, Scene&, RunOptions& own) {
      own.should_stop = [&, rank] {
        if (rank == failing) {
          failed = true;
          failed.notify_all();
          throw Error("the device is gone");
        }
        failed.wait(false);
        return false;
      };
    });
    EXPECT_THAT(errors, Each(HasSubstr("the device is gone")));
    EXPECT_FALSE(read_results(out).result.complete);
    run(bouncing(), "out");
    expect_same_results(out, whole);
    fs::remove_all(out);
  }
}

}  // namespace
}  // namespace undula::test
