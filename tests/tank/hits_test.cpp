#include <undula/mesh_data.hpp>

#include "tests/tank/bodies.hpp"

// A hit or a servo moves a shape further in one substep than its velocity before foretold.
namespace undula::test {
namespace {

UNDULA_FIGURE_SUITE(Hits);
UNDULA_FIGURE_SUITE(HitStages);

TEST_P(Hits, AStruckCubeStaysAboveAThinFloor) {
  const std::string bodies =
      rigid(cube, "position = [0, 0, 0.106]") +
      rigid(ball,
            "density = 8000\nrestitution = 1\nposition = [0, 0, 0.31]\nvelocity = [0, 0, -8]");
  const std::string slab =
      "[[obstacle]]\nshape = 'box'\nsize = [2, 2, 0.004]\nposition = [0, 0, -0.002]\n";
  Scene sheet = with_figure(bodies, weightless);
  sheet.obstacles.emplace_back().name = "sheet";
  sheet.obstacles[0].geometry.data = std::make_shared<const MeshData>(MeshData{
      .surface = {{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}}});
  for (const Scene& scene : {sheet, with_figure(bodies, weightless + slab)}) {
    Batch batch = start(scene);
    for (int step = 0; step < 4; ++step) {
      batch.step();
      EXPECT_GT(value(batch, Field::position, 2), 0.1 - 1e-6);
    }
    expect_all_ok(batch);
    EXPECT_GT(of_body(batch, Field::velocity, 1).z, 0);
  }
}

TEST_P(HitStages, AHitRunsDownARowOfBallsAndStopsAtAFixedPlate) {
  Batch batch = start(
      with_figure(rigid(ball, "density = 80000\nposition = [-0.201, 0, 0]\nvelocity = [5, 0, 0]") +
                      rigid(ball) + rigid(ball, "position = [0.204, 0, 0]") +
                      rigid("shape = 'box'\nsize = [0.004, 0.5, 0.5]\n",
                            "fix = 'x<1'\nposition = [0.3105, 0, 0]"),
                  weightless));
  batch.step(3);
  expect_all_ok(batch);
  EXPECT_LT(of_body(batch, Field::position, 2).x, 0.2085 + 1e-4);
  EXPECT_GT(of_body(batch, Field::contact_impulse, 3).x, 1);
}

TEST_P(Hits, AServoThatJerksStrikesARodAtAnyGap) {
  Batch batch =
      start(scene_of("<body><joint name='j' axis='0 0 1'/>"
                     "<geom type='capsule' size='0.03' fromto='0 0 0 0.5 0 0'/></body>",
                     "[[drive]]\njoint = 'j'\noffset = 1\n" +
                         rigid("shape = 'capsule'\nradius = 0.01\nlength = 0.3\n",
                               "name = 'rod'\nposition = [0.4, 0.046, 0]") +
                         "[vary]\n'rod.position.y' = { values = [0.045, 0.047, 0.049] }\n",
                     weightless));
  batch.step(2);
  for (int world = 0; world < 3; ++world) {
    EXPECT_GT(of_body(batch, Field::velocity, 2 * world).y, 5) << world;
    EXPECT_LT(batch.reports()[world].max_penetration, 1e-4) << world;
  }
}

TEST_P(Hits, AStruckBallInAFluidStopsAtAFixedPlate) {
  Batch batch = start(
      with_figure(rigid(ball, "density = 80000\nposition = [-0.201, 0, 0]\nvelocity = [5, 0, 0]") +
                      rigid(ball, "density = 3000") +
                      rigid("shape = 'box'\nsize = [0.004, 0.3, 0.3]\n",
                            "fix = 'x<1'\nposition = [0.107, 0, 0]"),
                  weightless + std::string("[fluid]\nsize = [0.8, 0.4, 0.4]\ncell = 0.05\n")));
  batch.step(2);
  expect_all_ok(batch);
  EXPECT_LT(of_body(batch, Field::position, 1).x, 0.005 + 1e-4);
}

}  // namespace
}  // namespace undula::test
