#pragma once

#include "core/figure/arrays.hpp"
#include "core/figure/settings.hpp"

namespace undula::tank {

/// One world's figures, as one thread of its gang sees them. core/figure/substep.hpp moves them.
struct Figures {
  UNDULA_HOST_DEVICE Figures(const figure::FigureModel& shared, const figure::State& world,
                             const figure::Space& room)
      : model(shared),
        state(world),
        space(room),
        shape_count(shared.count.shapes),
        figure_count(shared.count.figures),
        shapes(room.shapes),
        twists(room.twists) {}

  const figure::FigureModel& model;
  figure::State state;
  const figure::Space& space;

  int shape_count;
  int figure_count;
  const PlacedShape* shapes;  ///< By figure and link.
  Twist* twists;

  double step_end = 0;  ///< s, as are the next two.
  double pose_time = 0;
  double substep = 0;
  const Drag* drags = nullptr;
  int contact_count = 0;
  int hold_count = 0;
  bool crowded = false;   ///< Whether contacts have found no room.
  bool engaged = false;   ///< Whether any constraint is in the solver.
  bool factored = false;  ///< Whether the mobility is that of the servos as they are.
};

namespace figure {

UNDULA_HOST_DEVICE const FigureParameters& parameters_of(const Figures& figures, int link) {
  return figures.state.parameters[figures.model.links[link].figure];
}

/// A figure that is off is solved with the others, but nothing takes up the result.
UNDULA_HOST_DEVICE bool is_on(const Figures& figures, int link) {
  return figures.state.inputs[figures.model.links[link].figure].off == 0;
}

UNDULA_HOST_DEVICE bool is_on(const Figures& figures, const JointModel& joint) {
  return is_on(figures, figures.model.dofs[joint.dof].link);
}

UNDULA_HOST_DEVICE const TreeModel& tree_of(const Figures& figures, int link) {
  return figures.model.trees[figures.model.links[link].tree];
}

UNDULA_HOST_DEVICE Vector origin_of(const Figures& figures, int link) {
  return figures.space.poses[tree_of(figures, link).root].position;
}

/// From the tree's origin to a shape's centre.
UNDULA_HOST_DEVICE Vector arm_of(const Figures& figures, int shape) {
  return figures.shapes[shape].centre - origin_of(figures, figures.shapes[shape].link);
}

UNDULA_HOST_DEVICE double cubed(double value) {
  return value * value * value;
}

/// The mass of a link's tree and of the fluid that it displaces.
UNDULA_HOST_DEVICE double wet_mass(const Figures& figures, int link) {
  const TreeModel& tree = tree_of(figures, link);
  const FigureParameters& parameters = parameters_of(figures, link);
  return parameters.mass_factor * tree.mass +
         figures.state.conditions->fluid_density * cubed(parameters.scale) * tree.volume;
}

/// The order of the most inertia that a freedom can have.
UNDULA_HOST_DEVICE double whole_inertia(const Figures& figures, int dof) {
  const DofModel& model = figures.model.dofs[dof];
  const double reach =
      parameters_of(figures, model.link).scale * tree_of(figures, model.link).reach;
  const bool slide = figures.model.joints[model.joint].kind == Freedom::slide;
  return wet_mass(figures, model.link) * (slide ? 1 : square(reach));
}

/// What a joint's positions are multiplied by at the figure's scale.
UNDULA_HOST_DEVICE double position_scale(const Figures& figures, const JointModel& joint) {
  return joint.kind == Freedom::slide
             ? parameters_of(figures, figures.model.dofs[joint.dof].link).scale
             : 1;
}

/// Armature, damping and stiffness grow as inertia does, so that they keep their time constants.
UNDULA_HOST_DEVICE double joint_scale(const Figures& figures, const JointModel& joint) {
  const double scale = parameters_of(figures, figures.model.dofs[joint.dof].link).scale;
  return cubed(scale) * (joint.kind == Freedom::slide ? 1 : square(scale));
}

UNDULA_HOST_DEVICE Rotation ball_of(const Figures& figures, const JointModel& joint) {
  const double* q = figures.state.positions + joint.position;
  return {q[0], {q[1], q[2], q[3]}};
}

/// The part of a joint-space vector that belongs to a joint, padded with zeros.
UNDULA_HOST_DEVICE Vector part_of(const double* values, const JointModel& joint) {
  const double* at = values + joint.dof;
  return joint.kind == Freedom::ball ? Vector{at[0], at[1], at[2]} : Vector{at[0], 0, 0};
}

/// The same for its position: a ball joint's is the turn from its rest.
UNDULA_HOST_DEVICE Vector coordinates_of(const Figures& figures, const JointModel& joint) {
  return joint.kind == Freedom::ball ? turn_of(ball_of(figures, joint))
                                     : Vector{figures.state.positions[joint.position], 0, 0};
}

/// Whether `test(i)` holds for any of `count` items. It is called for all of them.
template <class Gang, class Test>
UNDULA_TEAM bool any_of(Gang& gang, int count, Test test) {
  return count > 0 && gang.most(count, [&](int i) { return test(i) ? 1.0 : 0.0; }) > 0;
}

}  // namespace figure
}  // namespace undula::tank
