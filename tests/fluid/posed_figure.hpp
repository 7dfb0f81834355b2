#pragma once

#include "core/tank/backend.hpp"
#include "tests/fluid/coupled_world.hpp"
#include "tests/sampling/figure.hpp"

// What a CoupledWorld draws at random: its pose, its tank and its flow.
namespace undula::test {

/// A figure at rest and placed, turned any way. A hinge is anywhere in its range, and a ball joint
/// within 0.6 rad about each axis. An elastic ball is a few percent out of round.
struct PosedFigure {
  PosedFigure(const Setting& setting, Draws& draws);

  tank::TankModel model;
  tank::TankRecords records;
  tank::figure::HostFigures host;
  tank::Figures figures;
};

/// With sampled coupling, so that it has room for any. The grid's offset is random.
tank::FluidModel tank_around(const tank::Figures& figures, const Setting& setting, Draws& draws);

/// Adds vortices about each axis, one or two across the tank each way. They are differences of a
/// stream function that is zero on the walls, so no cell gains fluid.
void add_vortices(const tank::FluidWorld<double>& fluid, Draws& draws);

}  // namespace undula::test
