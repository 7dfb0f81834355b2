#include <sstream>

#include <gmock/gmock.h>
#include <undula/error.hpp>
#include <undula/mesh_data.hpp>

#include "tests/conformance/fixture.hpp"
#include "tests/snapshot/scenes.hpp"
#include "tests/snapshot/unpacked.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(Refusal);

Batch on_cpu(const Scene& scene) {
  return Batch(scene, {.backend = BackendKind::cpu, .threads = 1});
}

void expect_refused(Batch& batch, const Bytes& snapshot, const std::string& reason) {
  const Bytes before = batch.snapshot();
  EXPECT_THAT([&] { batch.restore(snapshot); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
  EXPECT_TRUE(batch.snapshot() == before) << reason;
}

void expect_foreign(const Scene& here, const Scene& there, const std::string& reason) {
  Batch batch = on_cpu(here);
  expect_refused(batch, on_cpu(there).snapshot(), reason);
}

TEST_P(Refusal, DamagedBytesGiveTheirReasonAndChangeNothing) {
  Batch batch = start(ball_scene());
  const Bytes good = batch.snapshot();
  batch.step(2);
  const auto changed = [&](std::size_t index, int bits) {
    Bytes bytes = good;
    bytes[index] ^= static_cast<std::byte>(bits);
    return bytes;
  };
  expect_refused(batch, {}, "cut short: it has only 0 bytes");
  expect_refused(batch, changed(0, 1), "not an Undula snapshot");
  expect_refused(batch, changed(8, 3), "format version 2, but this release");
  expect_refused(batch, changed(8, 1), "damaged: its version is 0");
  expect_refused(batch, {good.begin(), good.begin() + 1000}, "cut short: it has 1000 of its");
  expect_refused(batch, changed(good.size() / 2, 4), "damaged: its checksum is wrong");
  Bytes longer = good;
  longer.emplace_back();
  expect_refused(batch, longer, "bytes, but should have");
  seal(longer);
  expect_refused(batch, longer, "a column runs past its end");
}

TEST_P(Refusal, ANumberThatAKernelCouldNotTakeIsRefusedDespiteItsChecksum) {
  Batch batch = start(heap_scene());
  stir_heap(batch);
  const Unpacked good(batch.snapshot());
  batch.step();
  const auto expect_checked = [&](const std::string& column, auto value) {
    // In the last world, so that the first would show a change that came too early.
    const std::size_t last = good.columns.at(column).count - 1;
    expect_refused(batch, Unpacked(good).set(column, last, value).pack(), column + " cannot be");
  };
  for (const char* column :
       {"world.status", "body.control", "body.contact_count", "body.pair_count", "contact.point",
        "contact.wall", "pair.other", "manifold.count", "feature.kind", "feature.points"}) {
    expect_checked(column, -1);
    expect_checked(column, 100000);
  }
  expect_checked("world.clock", std::int64_t{-1});
  expect_checked("batch.steps_taken", std::int64_t{-1});
  expect_checked("value.body.density", 0.0);

  Unpacked painted = good;
  for (const std::int32_t colour : {0, 32, -1}) {  // The block has several manifolds.
    for (std::size_t i = 0; i < good.columns.at("manifold.colour").count; ++i) {
      painted.set("manifold.colour", i, colour);
    }
    expect_refused(batch, painted.pack(), "manifold.colour cannot be");
  }
}

TEST_P(Refusal, SoIsOneOfAFigureOrAFluid) {
  Batch batch = start(swimmer_scene());
  const Unpacked good(batch.snapshot());
  stir_eel(batch);
  const auto expect_checked = [&](const std::string& column, auto value) {
    expect_refused(batch, Unpacked(good).set(column, 1, value).pack(), column + " cannot be");
  };
  expect_checked("world.status", 99);
  expect_checked("world.clock", std::int64_t{1} << 60);
  expect_checked("motor.saturation", 2);
  expect_checked("figure.scale", 100.0);
  expect_checked("fluid.faces", std::int64_t{-1});
}

TEST(Refusals, DamageInTheLastOfManyWorldsLeavesTheFirstAlone) {
  Batch batch = on_cpu(ball_scene({"simulation.worlds=4096"}));
  Unpacked unpacked(batch.snapshot());
  batch.step();
  expect_refused(batch, unpacked.set("body.contact_count", 4095, 33).pack(),
                 "body.contact_count cannot be 33, as it is in world 4095");
}

TEST(Refusals, ColumnsMustHaveTheirTypeAndLength) {
  Batch batch = on_cpu(ball_scene());
  const Unpacked good(batch.snapshot());
  batch.step();
  const auto with = [&](auto change) {
    Unpacked copy = good;
    change(copy.columns.at("body.velocity"));
    return copy.pack();
  };
  expect_refused(batch, with([](auto& column) { --column.count; }), "body.velocity is too short");
  expect_refused(batch, with([](auto& column) { column.count = ~0ULL; }), "is too long");
  expect_refused(batch, with([](auto& column) { column.type = 1; }), "has the wrong type");
  expect_refused(batch, with([](auto& column) { column.type = 9; }), "impossible type");
  expect_refused(batch, with([](auto& column) { column.stored.clear(); }), "or length");
  Unpacked lacking = good;
  lacking.columns.erase("body.velocity");
  expect_refused(batch, lacking.pack(), "has no column body.velocity");
}

TEST(Refusals, AnotherSceneIsNamedByWhatDiffers) {
  expect_foreign(ball_scene({"ball.young=2e6"}), ball_scene(),
                 "another scene: ball.young is 2000000 here, but 1000000 in the snapshot");
  expect_foreign(ball_scene({"simulation.dt=0.001"}), ball_scene(), "simulation.dt is 0.001 here");
  expect_foreign(ball_scene({"simulation.seed=5"}), ball_scene(), "simulation.seed is 5 here");
  expect_foreign(ball_scene({"room.size.x=2"}), ball_scene(), "room.size is [2, 1, 1] here");
  expect_foreign(ball_scene({"ball.modes=0"}), ball_scene(), "ball.modes is 0 here, but 8");
  expect_foreign(ball_scene(), swimmer_scene(), "the container count is 1 here, but 0");
  expect_foreign(crawler_scene({"stroke.kind=torque"}), crawler_scene(),
                 "stroke.kind is 'torque' here, but 'position'");
  expect_foreign(swimmer_scene({"fluid.cell=0.02"}), swimmer_scene(), "fluid.cell is 0.02 here");
  expect_foreign(ball_scene({"simulation.worlds=4"}), ball_scene(),
                 "the snapshot has 3 worlds, but the batch has 4");

  Scene varied = ball_scene();
  varied.variations[0].numbers[1] = 6;
  expect_foreign(varied, ball_scene(), "\"ball.angular_velocity.x\" is [-5, 6] here, but [-5, 5]");
  varied.variations.clear();
  expect_foreign(varied, ball_scene(), "varied keys is [] here, but [ball.angular_velocity.x]");

  Batch batch = on_cpu(ball_scene());
  const Bytes snapshot = batch.snapshot();
  batch.load_worlds(3, 3);
  expect_refused(batch, snapshot, "first_world is 3 here, but 0 in the snapshot");
}

TEST(Refusals, AModelIsKnownByItsContents) {
  const auto edited = [](const std::string& from, const std::string& to) {
    Scene scene = crawler_scene();
    std::string& text = scene.articulations[0].text;
    text.replace(text.find(from), from.size(), to);
    return scene;
  };
  expect_foreign(edited("0.04", "0.039"), crawler_scene(), "some shape in the model of 'eel'");
  expect_foreign(edited("-60", "-50"), crawler_scene(), "some range in the model of 'eel'");
  expect_foreign(edited("range", "damping='1' range"), crawler_scene(), "some damping");
  Scene moved = edited("<freejoint/>", "<!-- the same -->  <freejoint/>");
  moved.articulations[0].model = "elsewhere/other.xml";
  EXPECT_NO_THROW(on_cpu(moved).restore(on_cpu(crawler_scene()).snapshot()));
}

std::string medit_text(const TetMesh& mesh) {
  std::ostringstream text;
  text.precision(17);
  text << "MeshVersionFormatted 2\nDimension 3\nVertices\n" << mesh.nodes.size() << '\n';
  for (const auto& [x, y, z] : mesh.nodes) {
    text << x << ' ' << y << ' ' << z << " 0\n";
  }
  text << "Tetrahedra\n" << mesh.tet_count() << '\n';
  for (std::size_t i = 0; i < mesh.tets.size(); ++i) {
    text << mesh.tets[i] + 1 << (i % 4 == 3 ? " 0\n" : " ");
  }
  return text.str() + "End\n";
}

TEST(Refusals, AMeshIsKnownByItsContentsToWithinRounding) {
  const TetMesh bar = make_box({0.19, 0.13, 0.07}, 2);
  const ScratchFolder folder;
  const auto scene_of = [&](const TetMesh& mesh, const char* name) {
    Scene scene = ball_scene();
    scene.bodies[0].geometry = {};
    scene.bodies[0].geometry.mesh = folder.write(name, medit_text(mesh));
    return scene;
  };
  const Bytes snapshot = on_cpu(scene_of(bar, "bar.mesh")).snapshot();
  TetMesh rounded = bar;
  for (Vector3& node : rounded.nodes) {
    node = {static_cast<float>(node[0]), static_cast<float>(node[1]), static_cast<float>(node[2])};
  }
  Scene in_memory = scene_of({}, "unread.mesh");
  in_memory.bodies[0].geometry.data = std::make_shared<MeshData>(MeshData{.tets = rounded});
  Batch batch = on_cpu(in_memory);
  EXPECT_NO_THROW(batch.restore(snapshot));

  TetMesh dented = bar;
  (*std::ranges::max_element(dented.nodes))[2] -= 1e-4;  // A corner.
  Batch other = on_cpu(scene_of(dented, "bar.mesh"));
  expect_refused(other, snapshot, "a vertex of 'ball' differs");

  // As from a basis in which the third mode has the other sign.
  Unpacked flipped(snapshot);
  const std::string shapes = "scene.body.0.mesh.shapes";
  for (const std::size_t i : {4, 5}) {
    flipped.set(shapes, i, -flipped.get<double>(shapes, i));
  }
  expect_refused(batch, flipped.pack(), "a mode shape of 'ball' differs");
}

TEST(Refusals, OutputDurationAndWhatAnotherReleaseAddsOrLacksAreNoDifference) {
  Batch source = on_cpu(ball_scene());
  source.step(3);
  Unpacked unpacked(source.snapshot());
  ASSERT_EQ(unpacked.columns.erase("scene.body.0.poisson"), 1);
  unpacked.columns["scene.body.0.colour"] = {0, 3, "red"};
  unpacked.columns["body.temperature"] = {0, 3, "hot"};
  Batch batch = on_cpu(ball_scene({"simulation.duration=7", "output.every=0.1"}));
  batch.restore(unpacked.pack());
  EXPECT_TRUE(batch.snapshot() == source.snapshot());
}

TEST(Refusals, AThousandCopiesHaveASmallSignatureThatStillKnowsEach) {
  const Scene scene = parse_scene(R"(
    [[body]]
    name = "grain"
    shape = "box"
    size = [0.1, 0.1, 0.1]
    resolution = 2
    modes = 0
    copies = [10, 10, 10]
    spacing = [1, 1, 1])");
  const Bytes snapshot = on_cpu(scene).snapshot();
  Unpacked signature(snapshot);
  std::erase_if(signature.columns,
                [](auto& column) { return !column.first.starts_with("scene."); });
  EXPECT_LT(signature.pack().size(), 5000);
  Scene other = scene;
  other.bodies[617].properties.friction = 0.31;
  Batch batch = on_cpu(other);
  expect_refused(batch, snapshot, "the friction of a copy of 'grain' differs");
}

}  // namespace
}  // namespace undula::test
