#include <gmock/gmock.h>
#include <undula/error.hpp>

#include "tests/tank/bodies.hpp"

// Shapes that are put inside each other or close together, and the room for their contacts.
namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

UNDULA_FIGURE_SUITE(Overlaps);
UNDULA_FIGURE_SUITE(OverlapStages);

TEST_P(Overlaps, ABallThatStartsInAThinFixedTableIsEasedOut) {
  Batch batch = start(scene_of("<body><geom type='box' size='0.5 0.5 0.005'/></body>",
                               rigid(ball, "position = [0, 0, 0.102]")));
  EXPECT_THAT(batch.warnings(), ElementsAre(HasSubstr("eased apart")));
  batch.step(30);
  EXPECT_GT(value(batch, Field::position, 2), 0.1049);
}

TEST_P(OverlapStages, FlushCubesAreEasedApartFromAnyDepth) {
  for (const double offset : {0.0, 0.1, 0.185}) {
    Batch batch = start(
        with_figure(rigid(cube, "position = [" + std::to_string(offset) + ", 0, 0]") + rigid(cube),
                    weightless));
    EXPECT_THAT(batch.warnings(), ElementsAre(HasSubstr("eased apart")));
    batch.step(2);
    EXPECT_NEAR(batch.reports()[0].max_penetration, 0.2 - offset, 1e-12);
    // The easing speed is one radius in a second.
    const Point parting = of_body(batch, Field::velocity, 0) - of_body(batch, Field::velocity, 1);
    EXPECT_LT(length(parting - Point{0.1 * root(3.0), 0, 0}), 1e-5) << offset;
  }
}

TEST_P(Overlaps, SurfacesThatCoincideAreRefusedAtAStartAndInAReset) {
  const auto refused = [&](const Scene& scene) {
    EXPECT_THAT([&] { start(scene); }, ThrowsMessage<InputError>(HasSubstr("starts inside")));
  };
  refused(with_figure(body(soft_ball()) + body(soft_ball())));
  refused(with_figure(rigid(cube), std::string("[[obstacle]]\n") + cube));

  Batch batch = start(
      with_figure(body(soft_ball() + "name = 'a'\nposition = [1, 0, 0]") + body(soft_ball())));
  batch.write_parameter("a.position", host_array(std::vector{0.0, 0.0, 0.0}));
  batch.reset(std::vector<std::int64_t>{0});
  EXPECT_EQ(batch.reports()[0].status, WorldStatus::invalid);
}

TEST_P(Overlaps, AHostThatPutsABallInAFigureMakesGhostsOfThem) {
  Batch batch = start(scene_of(eel(), rigid(ball, "position = [0, 0, 1]"), weightless));
  batch.step();
  std::vector<double> positions = batch.read(Field::position);
  positions[2] = 0.01;
  set(batch, Field::position, positions);
  batch.step(3);
  EXPECT_EQ(length(of_body(batch, Field::contact_impulse, 0)), 0);
}

TEST_P(Overlaps, FiguresThatMeetStaySolidHoweverDeepTheySink) {
  // Poses lead by half a substep, which carries the ball 5 cm into the eel before any solve.
  Batch batch = start(scene_of(eel(), rigid(ball, "position = [-0.15, 0, 0.15]"),
                               weightless + std::string("simulation.substeps = 1\n")));
  batch.step();
  set(batch, Field::velocity, {0, 0, -60, 0, 0, 0});
  batch.step();
  EXPECT_GT(batch.reports()[0].max_penetration, 0.04);
  EXPECT_GT(of_body(batch, Field::contact_impulse, 0).z, 1);
}

TEST_P(OverlapStages, AnyNumberOfFiguresMayStartInOnePlace) {
  Scene eels = scene_of(eel(), "", weightless);
  for (int copy = 1; copy < 40; ++copy) {
    eels.articulations.push_back(eels.articulations[0]);
    eels.articulations.back().name += std::to_string(copy);
  }
  std::string cubes;
  for (int copy = 0; copy < 40; ++copy) {
    cubes += rigid(cube);
  }
  for (const Scene& scene : {eels, with_figure(cubes, weightless)}) {
    Batch batch = start(scene);
    batch.step(2);
    expect_all_ok(batch);
    EXPECT_THAT(batch.read(Field::contact_impulse), testing::Each(0));
  }
}

TEST_P(Overlaps, OneTrayCarriesMoreBallsThanAShapeMayHaveNeighbours) {
  Batch batch =
      start(with_figure(rigid("shape = 'box'\nsize = [2, 2, 0.2]\n", "fix = 'x<9'") +
                        rigid(ball, "copies = [6, 6, 1]\nspacing = 0.25\nposition = [0, 0, 0.2]")));
  batch.step();
  expect_all_ok(batch);
}

TEST_P(Overlaps, ASoftCubeHasRoomForAllSixWallsOfASnugBox) {
  Batch batch = start(with_figure(body(cube + std::string("modes = 6")),
                                  "[[container]]\nshape = 'box'\nsize = [0.204, 0.204, 0.204]\n"));
  batch.step();
  expect_all_ok(batch);
}

}  // namespace
}  // namespace undula::test
