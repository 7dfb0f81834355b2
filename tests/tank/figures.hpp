#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/conformance/fixture.hpp"
#include "tests/support/files.hpp"

// Scenes of figures for the tests, which write their models into a scratch folder.
namespace undula::test {

/// A free box with a ball, hinges and a slide, some limited, and a massless link.
extern const std::string_view every_joint_model;

/// A ball of radius 0.05 m that hangs 0.5 m below the hinge "pivot", which takes the attributes.
std::string pendulum(const std::string& attributes = "");
inline constexpr double bob_mass = 1000 * 4 * pi / 3 * 0.05 * 0.05 * 0.05;
inline constexpr double pendulum_inertia = bob_mass * (0.5 * 0.5 + 0.4 * 0.05 * 0.05);

/// Three capsules along x, with the hinges "neck" and "tail"; the first has these joints.
std::string eel(const std::string& root = "<freejoint/>");

/// The keys of a coarse elastic ball of radius 0.1 m, and its mass.
std::string soft_ball();
double soft_ball_mass();

inline constexpr const char* weightless = "simulation.gravity = [0, 0, 0]\n";
inline constexpr const char* ground = "[[obstacle]]\nshape = 'plane'\nfriction = 0.5\n";

class FigureTest : public Conformance {
 protected:
  /// The articulation "figure", of MJCF bodies or a whole file, with more of its keys and then more
  /// tables. `head` comes before it.
  Scene scene_of(std::string_view bodies, const std::string& tail = "",
                 const std::string& head = "") const;

  /// These tables, with a fixed figure far above them to make the scene one of figures.
  Scene with_figure(const std::string& tables, const std::string& head = "") const;

  /// The same for one rigid body.
  Scene body_scene(const std::string& keys, const std::string& head = "") const;

  /// A number of the first world's field.
  static double value(Batch& batch, Field field, int index = 0, int body = 0);
  static Point vector(Batch& batch, Field field);
  static double energy(Batch& batch);
  static void set(Batch& batch, Field field, const std::vector<double>& values);

 private:
  ScratchFolder folder_;
};

/// Without a fluid the precision changes nothing.
inline constexpr Target figure_targets[] = {targets[0], targets[2]};

}  // namespace undula::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name.
#define UNDULA_FIGURE_SUITE(Suite) \
  using Suite = FigureTest;        \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(figure_targets), target_name)
// NOLINTEND(bugprone-macro-parentheses)
