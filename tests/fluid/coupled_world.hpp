#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <undula/scene.hpp>

#include "core/fluid/couple_face.hpp"

// One substep of a figure in water, stage by stage, through the simulation's own code in double.
namespace undula::test {

enum class Coupling {
  exact,
  sampled,
  without_edge_rule,
  scalar,        ///< Interpolates the faces' normal parts, as the paper does.
  dense,         ///< The paper's matrices, over all faces. Not with modes.
  dense_sampled  ///< The same with three rows for each sample.
};

/// What sets a figure at rest in motion.
enum class Load {
  torques,  ///< At every joint or mode, each in proportion to the root of its inertia.
  flow      ///< The tank's largest vortices.
};

struct Setting {
  std::string model;  ///< MJCF, with a free root.
  double cell;
  FluidBoundary boundary = FluidBoundary::voxel;
  int modes = 0;  ///< With any, an elastic ball of radius 0.1 m stands in for the model.
};

/// Each list is scaled so that its 2-norm is the norm named.
struct Outcome {
  std::vector<double> force;              ///< Of the pressure on the freedoms, by M^-1.
  std::vector<double> face_acceleration;  ///< Along the normals, by area.
  std::vector<double> body_acceleration;  ///< Of the freedoms, by M.
};

/// What the pressure gives in one substep, N s.
struct Impulses {
  Vec3<double> to_figure;
  Vec3<double> to_fluid;
  Vec3<double> to_walls;
};

/// A figure in a random pose, in a closed tank that leaves a margin around it. Its joints' limits,
/// springs and dampers do not act.
class CoupledWorld {
 public:
  /// Finds the faces, and starts with exact coupling.
  CoupledWorld(const Setting& setting, int seed);
  ~CoupledWorld();

  /// A substep's set-up under any coupling: the faces and the multigrid levels. use() follows.
  void find_faces();

  /// What this coupling adds to that set-up: the samples, the modes' rows and the matrices.
  void use(Coupling coupling);

  /// Draws a new one.
  void apply(Load load);

  /// From zero pressure. Returns the iterations; throws Error if they do not converge.
  int solve();

  /// Of the last solve.
  Outcome outcome();
  Impulses impulses();

  /// The figure's term of the operator alone, on the last pressure, for timing.
  void apply_coupling();

  /// (L + C) x, where both have entries() numbers.
  std::vector<double> apply_operator(const std::vector<double>& x);

  int entries() const;
  int cells() const;
  int wet_cells() const;
  int freedoms() const;
  std::span<const tank::CoupleFace> faces() const;
  double sampled_share() const;
  Vec3<double> centre_of(int cell) const;

  /// Of the figure's shapes.
  int cell_centres_inside() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula::test
