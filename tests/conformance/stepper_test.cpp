// The modal stepper, against closed forms.

#include <cmath>

#include <gmock/gmock.h>
#include <undula/error.hpp>
#include <undula/modal_stepper.hpp>

#include "tests/conformance/fixture.hpp"
#include "tests/support/buffers.hpp"

namespace undula::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Values = std::vector<double>;
using enum ModalField;

/// Numbers between -1 and 1 that a float holds exactly.
Values pattern(std::int64_t count) {
  Values values(count);
  for (std::int64_t i = 0; i < count; ++i) {
    values[i] = static_cast<float>(std::sin(1.0 + static_cast<double>(i * i)));
  }
  return values;
}

/// No real body's: mode m has the frequency m + 1 at unit parameters.
ModalBasis made_up_basis(int modes, int vertex_count) {
  ModalBasis basis;
  basis.volume = 2;
  basis.centre_of_mass = {1, 0, 0};
  for (int mode = 0; mode < modes; ++mode) {
    basis.eigenvalues.push_back(square(mode + 1.0));
  }
  for (int vertex = 0; vertex < vertex_count; ++vertex) {
    basis.surface.vertices.push_back({vertex + 1.0, 1, 0});
  }
  basis.surface_modes = pattern(3 * vertex_count * modes);
  return basis;
}

class Steppers : public Conformance {
 protected:
  static ModalStepper stepper_of(const ModalBasis& basis, ModalStepperOptions options = {}) {
    options.backend = GetParam().backend;
    options.precision = GetParam().precision;
    return ModalStepper(basis, options);
  }

  static void write(ModalStepper& stepper, ModalField field, const Values& values) {
    stepper.write_array(field, host_array(values));
  }
};

/// These are small enough for the race checks.
using StepperStages = Steppers;
INSTANTIATE_TEST_SUITE_P(, Steppers, testing::ValuesIn(targets), target_name);
INSTANTIATE_TEST_SUITE_P(, StepperStages, testing::ValuesIn(targets), target_name);

TEST_P(Steppers, ASuddenForceGivesTheStepResponseWhateverTheIntervals) {
  // w = sqrt(128 / 2) / 2 = 4, and the mass ratio is 16.
  const ModalBasis basis = made_up_basis(1, 1);
  ModalStepper stepper =
      stepper_of(basis, {.young = 128, .density = 2, .scale = 2, .damping_stiffness = 0});
  const Values force{3, 0, 0};
  const double sag = square(basis.surface_modes[0]) * 3 / (16 * 16);
  double time = 0;
  for (const double dt : {0.001, 0.1, 0.1, 0.001, 7.0, 0.3}) {
    stepper.step(dt, {.vertex_forces = host_array(force)});
    time += dt;
    // A rounding or two for each step.
    EXPECT_NEAR(stepper.read(displacements)[0], sag * (1 - std::cos(4 * time)),
                32 * rounding() * sag);
    EXPECT_NEAR(stepper.read(vertex_velocities)[0], 4 * sag * std::sin(4 * time),
                32 * rounding() * 4 * sag);
  }
}

TEST_P(Steppers, EachInstanceRingsDownWithItsOwnDamping) {
  ModalStepper stepper =
      stepper_of(made_up_basis(1, 1), {.instances = 4, .young = 25, .density = 1});
  stepper.step(0.05);  // Its coefficients must not outlast the writes.
  write(stepper, damping_mass, {0, 6, 5, 26});
  write(stepper, damping_stiffness, {0, 0, 0.2, 0});
  write(stepper, coordinates, {1, 1, 1, 1});
  for (int step = 0; step < 10; ++step) {
    stepper.step(0.05);
  }
  const double t = 0.5;
  const Values expected{
      std::cos(5 * t), std::exp(-3 * t) * (std::cos(4 * t) + 0.75 * std::sin(4 * t)),
      std::exp(-5 * t) * (1 + 5 * t), (25 * std::exp(-t) - std::exp(-25 * t)) / 24};
  EXPECT_THAT(stepper.read(coordinates),
              testing::Pointwise(testing::DoubleNear(20 * rounding()), expected));
  const Values energies = stepper.read(energy);
  EXPECT_NEAR(energies[0], 12.5 * square(std::sin(5 * t)), 500 * rounding());
  EXPECT_NEAR(energies[1], 12.5 * square(std::cos(5 * t)), 500 * rounding());
  EXPECT_THAT(stepper.read(frequencies), Each(testing::DoubleEq(2.5 / pi)));
}

TEST_P(Steppers, ACantileverBendsAsBeamTheorySaysUnderItsWeightAndAnEndLoad) {
  // 2 m long and 0.1 m thick. At Poisson 0 the clamp does not stiffen it.
  ModalStepper stepper =
      stepper_of(compute_modes_with(make_box({1, 0.05, 0.05}, 12), {.poisson = 0, .count = 16},
                                    {.fix = "x<=-0.5"}),
                 {.instances = 2, .young = 2e9, .density = 500, .scale = 2, .damping_mass = 100});
  const std::vector<Vector3>& rest = stepper.surface().vertices;
  std::vector<std::int32_t> end;
  for (std::int32_t vertex = 0; vertex < std::ssize(rest); ++vertex) {
    if (rest[vertex][0] > 0.499) {
      end.push_back(vertex);
    }
  }
  Values forces(6 * rest.size());
  for (const std::int32_t vertex : end) {
    forces[3 * (rest.size() + vertex) + 2] = -10.0 / static_cast<double>(end.size());
  }
  const Values down{0, 0, -gravity, 0, 0, 0};
  stepper.step(10, {.vertex_forces = host_array(forces), .gravity = host_array(down)});
  const Values moved = stepper.read(displacements);
  const double bending = 2e9 * 1e-4 / 12;
  const double tolerance = 0.005;  // The theory leaves out shear, which adds 0.2%.
  EXPECT_NEAR(moved[3 * end[0] + 2] / (-5 * gravity * 16 / (8 * bending)), 1, tolerance);
  EXPECT_NEAR(moved[3 * (rest.size() + end[0]) + 2] / (-10.0 * 8 / (3 * bending)), 1, tolerance);
}

TEST_P(Steppers, ARigidBoxGivesWhatAHostsIntegratorNeeds) {
  ModalStepper stepper = stepper_of(bar_basis(0), {.density = 500, .scale = 10});
  const double box_mass = 500 * 3 * 1 * 0.6;
  EXPECT_NEAR(stepper.read(mass)[0], box_mass, 1e-9);
  EXPECT_NEAR(stepper.read(inertia)[8], box_mass * (9 + 1) / 12, 1e-9);
  const std::vector<std::int32_t> vertex{5, -1};
  const Values force{0, 0, 2, 7, 7, 7};
  stepper.step(1, {.listed_vertices = host_array(vertex), .listed_forces = host_array(force)});
  const auto [x, y, z] = stepper.surface().vertices[5];
  const auto near = testing::DoubleNear(16 * rounding());
  EXPECT_THAT(stepper.read(net_force), ElementsAre(0, 0, 2));
  EXPECT_THAT(stepper.read(net_torque), testing::Pointwise(near, Values{20 * y, -20 * x, 0}));

  const Values quarter_turn{1, 2, 3, 2, 0, 0, 2};
  Values placed(3 * stepper.surface().vertices.size());
  stepper.read_world_vertices(host_array(quarter_turn), host_array(placed));
  EXPECT_THAT(Values(&placed[15], &placed[18]),
              testing::Pointwise(near, Values{1 - 10 * y, 2 + 10 * x, 3 + 10 * z}));
  stepper.step(1);
  EXPECT_THAT(stepper.read(net_force), Each(0));
}

TEST_P(StepperStages, EveryWayOfGivingForcesGivesTheSumsOfTheDefinition) {
  // More than a warp of modes, a block of vertices and a tile of instances.
  constexpr int modes = 35;
  constexpr int rows = 3 * 260;
  constexpr int count = 9;
  const ModalBasis basis = made_up_basis(modes, rows / 3);
  const Values forces = pattern(count * rows);
  std::vector<std::int32_t> all(count * rows / 3);
  Values projected(count * modes);
  Values expected(forces.size());
  for (int i = 0; i < count * rows; ++i) {
    all[i / 3] = i % rows / 3;
    for (int mode = 0; mode < modes; ++mode) {
      projected[i / rows * modes + mode] +=
          basis.surface_modes[i % rows * modes + mode] * forces[i];
    }
  }
  for (int i = 0; i < count * rows; ++i) {
    for (int mode = 0; mode < modes; ++mode) {
      expected[i] += basis.surface_modes[i % rows * modes + mode] *
                     projected[i / rows * modes + mode] / basis.eigenvalues[mode];
    }
  }
  ModalStepper stepper =
      stepper_of(basis, {.instances = count, .young = 1, .density = 1, .damping_mass = 2});
  for (const ModalForces& given :
       {ModalForces{.vertex_forces = host_array(forces)},
        ModalForces{.listed_vertices = host_array(all), .listed_forces = host_array(forces)},
        ModalForces{.modal_forces = host_array(projected)}}) {
    stepper.reset_where();
    stepper.step(100, given);
    // The sums have `rows` terms of size 1.
    EXPECT_THAT(stepper.read(displacements),
                testing::Pointwise(testing::DoubleNear(rows * rounding()), expected));
  }
}

TEST_P(Steppers, AnInstanceGivesTheSameBitsInAnyCompanyAndFromTheDevice) {
  constexpr int rows = 3 * 200;
  constexpr int count = 19;
  const ModalBasis basis = made_up_basis(40, rows / 3);
  const Values forces = pattern(count * rows);
  ModalStepper many = stepper_of(basis, {.instances = count, .threads = 3});
  ModalStepper one = stepper_of(basis);
  const Buffer given = uploaded(many.device(), std::vector<float>(forces.begin(), forces.end()));
  for (int step = 0; step < 2; ++step) {
    many.step(0.01, {.vertex_forces = given.array()});
    one.step(0.01, {.vertex_forces = host_array(std::span(forces).last(rows))});
  }
  for (const ModalField field : {coordinates, velocities, net_torque, vertices}) {
    const Values alone = one.read(field);
    const Buffer out(many.device(), ElementType::float64, {count, std::ssize(alone)});
    many.read_array(field, out.array());
    const Values all = downloaded<double>(out);
    EXPECT_EQ(Values(all.end() - std::ssize(alone), all.end()), alone) << modal_field_name(field);
    EXPECT_NE(alone.back(), 0);
  }
}

TEST_P(StepperStages, BadNumbersOnTheDeviceFreezeOnlyTheirInstancesUntilAReset) {
  ModalStepper stepper = stepper_of(made_up_basis(1, 2), {.instances = 5});
  const Device& device = stepper.device();
  stepper.write_array(coordinates, uploaded(device, Values{1, 1, 1, 1, NAN}).array());
  stepper.write_array(density, uploaded(device, Values{9, 9, 9, -1, 9}).array());
  Values forces(15, 1);
  forces[4] = INFINITY;
  const Buffer listed = uploaded(device, std::vector<std::int32_t>{1, 1, 2, 1, 1});
  const ModalForces given{.listed_vertices = listed.array(), .listed_forces = host_array(forces)};
  stepper.step(0.01, given);
  const auto non_finite = static_cast<int>(WorldStatus::non_finite);
  const auto invalid = static_cast<int>(WorldStatus::invalid);
  EXPECT_THAT(stepper.read(status), ElementsAre(0, non_finite, invalid, invalid, non_finite));
  EXPECT_THAT(stepper.read(density), ElementsAre(9, 9, 9, 1000, 9));

  forces[4] = 1;
  stepper.reset_where(uploaded(device, std::vector<std::uint8_t>{0, 1, 0, 0, 0}).array());
  stepper.step(0.01, given);
  EXPECT_THAT(stepper.read(status), ElementsAre(0, 0, invalid, invalid, non_finite));
  EXPECT_THAT(stepper.read(coordinates), ElementsAre(testing::Ne(1), testing::Ne(0), 1, 1, 0));
  EXPECT_THAT(stepper.read(net_force), ElementsAre(1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0));
}

TEST_P(Steppers, BadInputIsRefusedWithItsCauseAndChangesNothing) {
  ModalBasis basis = made_up_basis(1, 2);
  ModalStepper stepper = stepper_of(basis, {.instances = 2});
  write(stepper, velocities, {1, 2});
  const auto refused = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
  Values six(6);
  const std::vector<std::int32_t> listed{0, 2};
  EXPECT_THAT([&] { stepper.step(0); }, refused("dt must be positive"));
  EXPECT_THAT([&] { stepper.step(1, {.vertex_forces = host_array(six)}); },
              refused("vertex_forces: the array has 6 elements, but the shape [2, 2, 3] needs 12"));
  EXPECT_THAT([&] { stepper.step(1, {.modal_forces = host_array(listed)}); }, refused("int32"));
  EXPECT_THAT([&] { stepper.step(1, {.gravity = {nullptr, 6}}); }, refused("null"));
  EXPECT_THAT([&] { stepper.step(1, {.listed_forces = host_array(six)}); },
              refused("listed_vertices"));
  const ModalForces beyond{.listed_vertices = host_array(listed), .listed_forces = host_array(six)};
  EXPECT_THAT([&] { stepper.step(1, beyond); }, refused("instance 1, force 0 names vertex 2"));
  EXPECT_THAT([&] { write(stepper, young, {5, 0}); }, refused("instance 1: young must be"));
  EXPECT_THAT([&] { write(stepper, mass, {1, 1}); }, refused("mass can only be read"));
  EXPECT_THAT([&] { stepper.reset_where(host_array(listed)); }, refused("mask"));
  EXPECT_THAT([&] { stepper.read(static_cast<ModalField>(17)); }, refused("no field 17"));
  EXPECT_THAT([&] { stepper.read_world_vertices(host_array(Values(14)), host_array(Values(12))); },
              refused("orientation is zero"));
  EXPECT_THAT([] { modal_field_named("net_froce"); }, refused("did you mean 'net_force'"));
  EXPECT_THAT(stepper.read(velocities), ElementsAre(1, 2));
  EXPECT_THAT(stepper.read(young), Each(1e6));
  stepper.write_array(young, host_array(Values{5, 0}), host_array(std::vector<std::uint8_t>{1, 0}));
  EXPECT_THAT(stepper.read(young), ElementsAre(5, 1e6));

  EXPECT_THAT([&] { stepper_of(basis, {.instances = 0}); }, refused("instances must be"));
  EXPECT_THAT([&] { stepper_of(basis, {.damping_mass = -1}); }, refused("damping_mass must be"));
  EXPECT_THROW(stepper_of(basis, {.instances = std::int64_t{1} << 62}), OutOfMemory);
  basis.surface_modes.pop_back();
  EXPECT_THAT([&] { stepper_of(basis); }, refused("take 6 surface_modes, not 5"));
}

}  // namespace
}  // namespace undula::test
