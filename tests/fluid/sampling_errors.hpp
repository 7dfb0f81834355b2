#pragma once

#include "tests/fluid/coupled_world.hpp"

// How far each coupling is from the exact one, for the tests and `scripts/bench --coupling`.
namespace undula::test {

/// A chain of three capsules, with about 1,000 faces.
Setting three_links();

/// capsule_human.xml, with about so many faces if they are voxels.
Setting capsule_human(double faces);

/// The examples' human, whose torso, hands and feet are boxes, with about 2,200 faces.
Setting example_human();

/// A ball 16 cut cells across, with about 4,600 faces.
Setting elastic_ball(int modes);

/// The 2-norm of the difference, over that of `exact`.
double relative_difference(const std::vector<double>& found, const std::vector<double>& exact);

double median_of(std::vector<double> values);

/// Relative errors, with an entry for each pose and load.
struct Errors {
  void add(const CoupledWorld& world, const Outcome& found, const Outcome& exact);

  std::vector<double> faces;
  std::vector<double> sampled_share;
  std::vector<double> force;
  std::vector<double> face_acceleration;
  std::vector<double> body_acceleration;
};

/// For each of the couplings, over the same poses, each under both loads.
std::vector<Errors> measure_errors(const Setting& setting, const std::vector<Coupling>& couplings,
                                   int poses);

}  // namespace undula::test
