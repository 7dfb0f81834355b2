#include <undula/error.hpp>
#include <undula/figure_dynamics.hpp>

#include "tests/tank/figures.hpp"

namespace undula::test {
namespace {

// From MuJoCo 3.12: compare_mujoco.py --show build/bin/undula_accelerations every_joint.xml
constexpr double positions[] = {0.02, 0.9,   -0.71, 0.9,  -0.38, -0.15, 0.66, -0.18,
                                0.1,  -0.94, 0.51,  0.08, -0.34, 0.58,  -0.39};
constexpr double velocities[] = {-0.28, -2.2, -0.58, -1.78, -1.43, 1.5,  -1.32,
                                 -0.09, 2.88, 2.77,  1.35,  0.25,  -1.34};
constexpr double forces[] = {-0.68, 0.94,  0.03, -0.77, 0.25,  0.55, 0.23,
                             0.83,  -0.92, 0.06, -0.08, -0.88, 0.28};
constexpr double accelerations[] = {-2.54238166882, 2.77167310306,  -12.5529090196, 48.1839715867,
                                    -10.3497616658, -28.4035316329, 174.069219908,  -9.91934741059,
                                    -80.8975682682, 45.6507810947,  32.9742509646,  -162.583137108,
                                    182.171776039};

ArticulatedModel every_joint() {
  const ScratchFolder folder;
  return read_articulation(folder.write("model.xml", every_joint_model));
}

TEST(JointAccelerations, MatchMuJoCosForEveryKindOfJoint) {
  const std::vector<double> found =
      joint_accelerations(every_joint(), positions, velocities, forces);
  ASSERT_EQ(found.size(), std::size(accelerations));
  for (std::size_t dof = 0; dof < found.size(); ++dof) {
    EXPECT_NEAR(found[dof], accelerations[dof], 1e-6) << dof;
  }
}

TEST(JointAccelerations, RefuseBadStatesAndModels) {
  ArticulatedModel model = every_joint();
  EXPECT_THROW(joint_accelerations(model, velocities, velocities), InputError);
  EXPECT_THROW(joint_accelerations(model, positions, velocities, positions), InputError);
  EXPECT_THROW(joint_accelerations(model, std::vector<double>(std::size(positions)), velocities),
               InputError);
  model.links[1].parent = 2;
  EXPECT_THROW(joint_accelerations(model, positions, velocities), InputError);
  EXPECT_THROW(joint_accelerations({}, {}, {}), InputError);
}

}  // namespace
}  // namespace undula::test
