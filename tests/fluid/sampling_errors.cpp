#include "tests/fluid/sampling_errors.hpp"

#include <algorithm>
#include <cmath>

namespace undula::test {

Setting three_links() {
  return {R"(
    <mujoco>
      <default>
        <joint type="ball"/>
        <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.06"/>
      </default>
      <worldbody>
        <body><freejoint/><geom/>
          <body pos="0.3 0 0"><joint/><geom/>
            <body pos="0.3 0 0"><joint/><geom/></body>
          </body>
        </body>
      </worldbody>
    </mujoco>)",
          0.024};
}

Setting capsule_human(double faces) {
  constexpr double voxel_area = 2.7;  // m^2, over random poses.
  return {
#include "capsule_human.inc"
      , std::sqrt(voxel_area / faces)};
}

Setting example_human() {
  return {
#include "human.inc"
      , 0.035};
}

Setting elastic_ball(int modes) {
  return {"", 0.2 / 16, FluidBoundary::cut_cell, modes};
}

double relative_difference(const std::vector<double>& found, const std::vector<double>& exact) {
  double miss = 0;
  double size = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    miss += square(found[i] - exact[i]);
    size += square(exact[i]);
  }
  return std::sqrt(miss / size);
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void Errors::add(const CoupledWorld& world, const Outcome& found, const Outcome& exact) {
  faces.push_back(static_cast<double>(world.faces().size()));
  sampled_share.push_back(world.sampled_share());
  force.push_back(relative_difference(found.force, exact.force));
  face_acceleration.push_back(
      relative_difference(found.face_acceleration, exact.face_acceleration));
  body_acceleration.push_back(
      relative_difference(found.body_acceleration, exact.body_acceleration));
}

std::vector<Errors> measure_errors(const Setting& setting, const std::vector<Coupling>& couplings,
                                   int poses) {
  std::vector<Errors> errors(couplings.size());
  for (int pose = 0; pose < poses; ++pose) {
    CoupledWorld world(setting, pose);
    const auto outcome_of = [&](Coupling coupling) {
      world.use(coupling);
      world.solve();
      return world.outcome();
    };
    for (const Load load : {Load::torques, Load::flow}) {
      world.apply(load);
      const Outcome exact = outcome_of(Coupling::exact);
      for (std::size_t i = 0; i < couplings.size(); ++i) {
        errors[i].add(world, outcome_of(couplings[i]), exact);
      }
    }
  }
  return errors;
}

}  // namespace undula::test
