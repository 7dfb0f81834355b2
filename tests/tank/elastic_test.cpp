#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "tests/tank/figures.hpp"

// Elastic bodies among figures, without a fluid. An elastic world, whose modes are exact and whose
// contacts are found and solved by other code, is the reference.
namespace undula::test {
namespace {

using Values = std::vector<double>;

constexpr const char* board =
    "[[body]]\nname = 'body'\nshape = 'box'\nsize = [0.4, 0.1, 0.04]\nresolution = 8\nmodes = 6\n"
    "young = 2e7\nfix = 'x<=-0.15'\nposition = [0.15, 0, 0]\n";

class ElasticFigures : public FigureTest {
 protected:
  struct Twins {
    Batch mixed;
    Batch plain;

    void step(int count) {
      mixed.step(count);
      plain.step(count);
    }

    void write(Field field, const Values& values) {
      mixed.write(field, values);
      plain.write(field, values);
    }

    /// Over the elastic world's numbers, against the largest of them.
    double difference(Field field) {
      const Values found = mixed.read(field);
      const Values expected = plain.read(field);
      double miss = 0;
      double size = 0;
      for (std::size_t i = 0; i < expected.size(); ++i) {
        miss = max(miss, magnitude(found.at(i) - expected[i]));
        size = max(size, magnitude(expected[i]));
      }
      return miss / size;
    }
  };

  Twins twins_of(const std::string& bodies, const std::string& head) const {
    return {start(with_figure(bodies, head)),
            Batch(parse_scene(head + bodies),
                  {.backend = BackendKind::cpu, .precision = Precision::float64})};
  }
};

using ElasticStages = ElasticFigures;
INSTANTIATE_TEST_SUITE_P(, ElasticFigures, testing::ValuesIn(figure_targets), target_name);
INSTANTIATE_TEST_SUITE_P(, ElasticStages, testing::ValuesIn(figure_targets), target_name);

/// The midpoint rule slows the lowest modes by 0.5%, which these runs of up to 6 rad turn into
/// this.
constexpr double phase_error = 0.04;

TEST_P(ElasticStages, WrittenModesGiveTheSameSurfaceAndEnergyAndRingAlike) {
  Twins twins = twins_of("[[body]]\n" + soft_ball() + "scale = 1.3\norientation = [1, 2, 3, 4]\n" +
                             "angular_velocity = [1, 0, 2]\ndamping_mass = 20\n",
                         weightless);
  Values modal(twins.mixed.shape(Field::modal).at(0));
  ASSERT_EQ(modal.size(), 10);
  modal[1] = 0.01;
  twins.write(Field::modal, modal);
  std::swap(modal[1], modal[7]);
  modal[7] *= 100;
  twins.write(Field::modal_velocity, modal);
  for (const Field field : {Field::modal, Field::modal_velocity, Field::vertices, Field::energy}) {
    EXPECT_LT(twins.difference(field), 1e-12) << field_name(field);
  }
  twins.step(8);
  for (const Field field : {Field::modal, Field::modal_velocity, Field::vertices, Field::energy}) {
    EXPECT_LT(twins.difference(field), phase_error) << field_name(field);
  }
}

TEST_P(ElasticFigures, AnUndampedBodyKeepsItsEnergyAtAnyStiffness) {
  Batch batch = start(
      with_figure("[[body]]\nname = 'body'\ndamping_stiffness = 0\n" + soft_ball(), weightless));
  for (const double young : {1e5, 1e7, 2e11}) {
    batch.write_parameter("body.young", host_array(Values{young}));
    set(batch, Field::modal, Values(10, 1e-4));
    const double before = energy(batch);
    batch.step(sized(100, 3));
    EXPECT_NEAR(energy(batch) / before, 1, 1e-9) << young;
    EXPECT_EQ(batch.reports()[0].stiff, young > 1e7);
  }
  batch.reset(std::vector<std::int64_t>{0});
  EXPECT_EQ(energy(batch), 0);
  EXPECT_EQ(batch.reports()[0].max_strain, 0);
}

TEST_P(ElasticFigures, ABallBouncesAsItDoesInAnElasticWorld) {
  for (const char* material : {"", "scale = 0.01\n"}) {
    const bool stiff = *material != 0;
    Twins twins =
        twins_of("[[body]]\n" + soft_ball() + material + "velocity = [0, 0, -1]\n" +
                     (stiff ? "position = [0, 0, 0.0025]\n" : "position = [0, 0, 0.102]\n"),
                 std::string(weightless) + ground);
    twins.step(stiff ? 3 : 25);
    const WorldReport found = twins.mixed.reports()[0];
    EXPECT_EQ(found.stiff, stiff);
    // The two schemes differ in how they treat the first touch, by a few substeps' worth.
    EXPECT_LT(measured(stiff ? "stiff" : "soft", twins.difference(Field::velocity)), 0.05);
    EXPECT_NEAR(found.max_strain / twins.plain.reports()[0].max_strain, 1, 0.1) << stiff;
  }
}

TEST_P(ElasticStages, AClampedBoardInAWallSwaysUnderEveryKindOfLoad) {
  Twins twins =
      twins_of(std::string(board) +
                   "[[force]]\nbody = 'body'\nforce = [0, 30, 10]\npoint = [0.2, 0.05, 0.02]\n",
               "simulation.substeps = 16\n[[obstacle]]\nshape = 'plane'\nnormal = [1, 0, 0]\n");
  EXPECT_THAT(twins.mixed.warnings(), testing::IsEmpty());
  Values forces(twins.mixed.read(Field::vertices).size());
  for (std::size_t i = 2; i < forces.size(); i += 3) {
    forces[i] = -0.1;
  }
  twins.write(Field::vertex_forces, forces);
  twins.mixed.write(Field::force, Values{0, 0, -5, 0, 0, 0});
  twins.plain.write(Field::force, Values{0, 0, -5});
  twins.step(15);
  for (const Field field : {Field::modal, Field::velocity}) {
    // Sixteen substeps follow even the highest mode.
    EXPECT_LT(twins.difference(field), phase_error / 4) << field_name(field);
  }
  EXPECT_LT(twins.difference(Field::position), 1e-3);
  EXPECT_EQ(twins.mixed.reports()[0].max_penetration, 0);
}

TEST_P(ElasticFigures, AClampedBoardTradesGravityForStrainAndMotion) {
  Batch batch = start(with_figure(std::string(board) + "damping_stiffness = 0\n"));
  const Point before = vector(batch, Field::energy);
  batch.step(20);
  const Point gained = vector(batch, Field::energy) - before;
  EXPECT_GT(gained.y, 0.01);
  EXPECT_NEAR((gained.x + gained.y) / gained.z, -1, 1e-9);
}

}  // namespace
}  // namespace undula::test
