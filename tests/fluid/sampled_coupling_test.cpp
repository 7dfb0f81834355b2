#include <algorithm>
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include "tests/fluid/sampling_errors.hpp"
#include "tests/sampling/figure.hpp"

namespace undula::test {
namespace {

using Values = std::vector<double>;

constexpr double rounding = 1e-12;

double inner(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Setting human_with(FluidBoundary boundary) {
  Setting human = capsule_human(2200);
  human.boundary = boundary;
  return human;
}

/// The bars of docs/sampling.md.
void expect_within_bars(int poses) {
  const Errors errors = measure_errors(capsule_human(2200), {Coupling::sampled}, poses)[0];
  EXPECT_LE(median_of(errors.faces), 2200) << "a finer grid makes the bars easier";
  EXPECT_LE(std::ranges::max(errors.sampled_share), 0.45);
  EXPECT_LE(std::ranges::max(errors.force), 0.07);
  EXPECT_LE(std::ranges::max(errors.face_acceleration), 0.18);
  EXPECT_LE(std::ranges::max(errors.body_acceleration), 0.05);
  EXPECT_GT(std::ranges::min(errors.force), 1e-3) << "sampling is not in use";
}

void expect_symmetric(CoupledWorld& world, Draws& draws) {
  // Only the cells at couple faces, so that the Laplacian does not drown the figure's term.
  const auto draw_pressure = [&] {
    Values pressure(world.entries());
    for (const tank::CoupleFace& face : world.faces()) {
      pressure[face.cell] = draws.number();
    }
    return pressure;
  };
  const Values p = draw_pressure();
  const Values q = draw_pressure();
  const Values of_p = world.apply_operator(p);
  const Values of_q = world.apply_operator(q);
  EXPECT_GT(inner(p, of_p), 0);
  EXPECT_NEAR(inner(q, of_p), inner(p, of_q),
              rounding * std::sqrt(inner(p, of_p) * inner(q, of_q)));
  const Values of_constant = world.apply_operator(Values(world.entries(), 1));
  EXPECT_LT(std::sqrt(inner(of_constant, of_constant) / inner(of_p, of_p)), rounding);
}

void expect_momentum_kept(CoupledWorld& world) {
  world.solve();
  const Impulses impulses = world.impulses();
  EXPECT_LT(length(impulses.to_figure + impulses.to_fluid + impulses.to_walls),
            rounding * length(impulses.to_figure));
}

void expect_invariants(int poses) {
  Draws draws(1);
  for (const FluidBoundary boundary : {FluidBoundary::voxel, FluidBoundary::cut_cell}) {
    for (int pose = 0; pose < poses; ++pose) {
      CoupledWorld world(human_with(boundary), pose);
      world.apply(pose % 2 == 0 ? Load::torques : Load::flow);
      for (const Coupling coupling : {Coupling::exact, Coupling::sampled}) {
        SCOPED_TRACE(testing::Message() << "pose " << pose << ", " << world.faces().size()
                                        << " faces, coupling " << static_cast<int>(coupling));
        world.use(coupling);
        expect_symmetric(world, draws);
        expect_momentum_kept(world);
      }
    }
  }
}

TEST(SampledCoupling, IsNearExactCoupling) {
  expect_within_bars(2);
}

TEST(SlowSampledCoupling, IsNearExactCoupling) {
  expect_within_bars(20);
}

TEST(SampledCoupling, IsSymmetricAndKeepsMomentumAsExactCouplingDoes) {
  expect_invariants(1);
}

TEST(SlowSampledCoupling, IsSymmetricAndKeepsMomentumAsExactCouplingDoes) {
  expect_invariants(10);
}

TEST(SampledCoupling, IsSymmetricAndNearExactCouplingOnAnElasticBall) {
  Draws draws(1);
  CoupledWorld world(elastic_ball(32), 0);
  world.apply(Load::torques);
  for (const Coupling coupling : {Coupling::exact, Coupling::sampled}) {
    world.use(coupling);
    expect_symmetric(world, draws);
    expect_momentum_kept(world);
  }
  for (const FluidBoundary boundary : {FluidBoundary::voxel, FluidBoundary::cut_cell}) {
    SCOPED_TRACE(static_cast<int>(boundary));
    Setting ball = elastic_ball(32);
    ball.boundary = boundary;
    const Errors errors = measure_errors(ball, {Coupling::sampled}, 2)[0];
    EXPECT_LE(std::ranges::max(errors.body_acceleration), 0.05);
    EXPECT_GT(std::ranges::min(errors.force), 1e-3) << "sampling is not in use";
  }
}

TEST(SampledCoupling, NeedsTheEdgeRuleAndVectors) {
  const std::vector<Errors> errors = measure_errors(
      three_links(), {Coupling::sampled, Coupling::without_edge_rule, Coupling::scalar}, 2);
  EXPECT_LT(median_of(errors[1].sampled_share), median_of(errors[0].sampled_share));
  EXPECT_GT(median_of(errors[1].face_acceleration), median_of(errors[0].face_acceleration));
  EXPECT_GT(median_of(errors[2].face_acceleration), 0.5);
}

// The iterations are the same but for rounding, which they amplify.
TEST(DenseMatrices, GiveTheSolutionOfTheCouplingThatNeverFormsThem) {
  CoupledWorld world(capsule_human(600), 0);
  world.apply(Load::torques);
  const auto outcome_of = [&](Coupling coupling) {
    world.use(coupling);
    world.solve();
    return world.outcome();
  };
  for (const auto& [dense, implicit] : {std::pair(Coupling::dense, Coupling::exact),
                                        {Coupling::dense_sampled, Coupling::sampled}}) {
    const Outcome found = outcome_of(dense);
    const Outcome expected = outcome_of(implicit);
    EXPECT_LT(relative_difference(found.force, expected.force), 1e-9);
    EXPECT_LT(relative_difference(found.face_acceleration, expected.face_acceleration), 1e-9);
  }
}

}  // namespace
}  // namespace undula::test
