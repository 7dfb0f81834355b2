#pragma once

#include "core/figure/constraints.hpp"
#include "core/figure/contacts.hpp"
#include "core/figure/inner_balls.hpp"
#include "core/figure/whole.hpp"
#include "core/fluid/observe.hpp"
#include "core/host/values.hpp"
#include "core/tank/views.hpp"

// From a world's values to its parameters and to its state at time 0.
namespace undula::tank {

struct WorldRow {
  ValueLayout layout;
  const double* numbers;
};

namespace figure {

/// A quaternion of any size at unit length, or NaN if it is zero. It divides, as a scene's reader
/// does, so that (0, 0, 3, 4) is exactly (0, 0, 0.6, 0.8).
UNDULA_HOST_DEVICE Rotation unit_rotation(const Rotation& q) {
  const auto over = [](const Rotation& a, double size) {
    return Rotation{a.w / size, {a.axis.x / size, a.axis.y / size, a.axis.z / size}};
  };
  const Rotation tame = over(q, max(max(magnitude(q.w), magnitude(q.axis.x)),
                                    max(magnitude(q.axis.y), magnitude(q.axis.z))));
  return over(
      tame, root(square(tame.w) + square(tame.axis.x) + square(tame.axis.y) + square(tame.axis.z)));
}

/// What a body and an articulation have in common.
struct FigureValues {
  Pose pose;  ///< Its orientation may have any length.
  Twist motion;
  double scale;
  double density;
  double friction;
  double restitution;
};

template <class Properties>
UNDULA_HOST_DEVICE FigureValues common_values(const Properties& given, double restitution) {
  return {{vector_at(given.position), quaternion_at(given.orientation)},
          {vector_at(given.velocity), vector_at(given.angular_velocity)},
          given.scale,
          given.density,
          given.friction,
          restitution};
}

UNDULA_HOST_DEVICE FigureValues values_of_figure(const WorldRow& row, int figure) {
  const ValueLayout& layout = row.layout;
  const int bodies = (layout.frictions - layout.bodies) / values_of<BodyProperties>;
  if (figure >= bodies) {
    return common_values(
        part_at<ArticulationProperties>(row.numbers, layout.articulations, figure - bodies), 0);
  }
  const auto& body = part_at<BodyProperties>(row.numbers, layout.bodies, figure);
  return common_values(body, body.restitution);
}

UNDULA_HOST_DEVICE FigureParameters parameters_from(const FigureModel& model, int figure,
                                                    const FigureValues& given, const Pose& origin) {
  const double mass = model.figures[figure].mass;
  const double denser =
      given.density > 0 && mass > 0 ? given.density * volume_of(model, figure) / mass : 1;
  return {origin, given.scale, denser * cubed(given.scale), given.friction, given.restitution};
}

/// Whether values that are each in range can be run together.
UNDULA_HOST_DEVICE bool can_run(const FigureModel& model, int figure, const FigureValues& given) {
  const double factor = parameters_from(model, figure, given, {}).mass_factor;
  return factor > 0 && is_finite(factor) && given.scale <= model.figures[figure].largest_scale;
}

/// A body is stiff unless the scene fixes enough substeps to follow it. Keeps its peak strain.
UNDULA_HOST_DEVICE void tune_material(const Figures& figures, const WorldRow& row, int figure) {
  const FigureModel& model = figures.model;
  const int elastic = elastic_of(model, figure);
  if (elastic < 0) {
    return;
  }
  const auto& given = part_at<BodyProperties>(row.numbers, row.layout.bodies, figure);
  const double frequency =
      root(model.elastics[elastic].lowest_eigenvalue * given.young / given.density) / given.scale;
  const double turn = frequency * model.count.dt;
  Material& material = figures.state.materials[elastic];
  material.frequency = frequency;
  material.damping_mass = given.damping_mass;
  material.damping_stiffness = given.damping_stiffness;
  material.stiff = turn > stiff_mode_turn && turn > model.count.substeps ? 1 : 0;
}

/// What belongs to no figure.
UNDULA_HOST_DEVICE void tune_surroundings(const Figures& figures, const WorldRow& row, bool wet) {
  const Counts& count = figures.model.count;
  const State& state = figures.state;
  const auto& fluid = part_at<FluidProperties>(row.numbers, row.layout.fluid);
  state.conditions->gravity = vector_at(part_at<Vector3>(row.numbers, 0));
  state.conditions->fluid_density = wet ? fluid.density : 0;
  for (int i = 0; i < count.drives; ++i) {
    const auto& drive = part_at<DriveProperties>(row.numbers, row.layout.drives, i);
    state.drives[i] = {drive.offset,    drive.amplitude,  2 * pi * drive.frequency,
                       drive.phase,     drive.phase_step, drive.ramp,
                       drive.stiffness, drive.damping,    drive.max_torque};
  }
  for (int i = 0; i < count.pushes; ++i) {
    const auto& pulse = part_at<Pulse>(row.numbers, row.layout.pulses, i);
    state.pushes[i] = {vector_at(pulse.force), pulse.start, pulse.stop};
  }
  for (int i = 0; i < count.fixtures; ++i) {
    state.wall_friction[i] =
        i + 1 < count.fixtures ? row.numbers[row.layout.frictions + i] : fluid.friction;
  }
}

/// Leaves the figures placed as they start, though not yet moving. A zero orientation gives NaN.
template <class Gang>
UNDULA_TEAM_CALL void pose_figures(Gang& gang, const Figures& figures, const WorldRow& row) {
  const FigureModel& model = figures.model;
  gang.for_each(model.count.figures, [&](int figure) {
    const FigureValues given = values_of_figure(row, figure);
    const Pose origin{given.pose.position, unit_rotation(given.pose.orientation)};
    figures.state.parameters[figure] = parameters_from(model, figure, given, origin);
    tune_material(figures, row, figure);
  });
  gang.for_each(model.count.joints, [&](int index) {
    const JointModel& joint = model.joints[index];
    figures.state.positions[joint.position] =
        joint.kind == Freedom::ball ? 1 : joint.reference * position_scale(figures, joint);
  });
  place(gang, figures);
}

UNDULA_HOST_DEVICE double depth_through(const PlacedShape& shape, const HalfSpace& wall) {
  const Vector along = wall.axes.x * shape.rotation;
  const double across = shape.kind == ShapeKind::box
                            ? magnitude(along.x) * shape.half.x + magnitude(along.y) * shape.half.y
                            : shape.half.x;
  return wall.offset - dot(wall.axes.x, shape.centre) + across + magnitude(along.z) * shape.half.z;
}

/// What is fixed has no constraints, and may reach into a wall: a post stands in the floor. The
/// host has refused deeper overlaps in episode 0, and rounding must not refuse any more.
UNDULA_HOST_DEVICE bool starts_outside(const Figures& figures, const ConstraintModel& constraint) {
  return is_contact(constraint) && -locate(figures, constraint).gap >
                                       (max_initial_overlap + slop) * size_of(figures, constraint);
}

/// Whether two measured shapes overlap by more than they may at a start.
UNDULA_HOST_DEVICE bool starts_inside(const Figures& figures, int first, int second, double depth,
                                      double allowance) {
  return !may_be_ghosts(figures.model, first, second) &&
         depth > (max_initial_overlap + allowance) * pair_size(figures, first, second);
}

template <class Gang>
UNDULA_TEAM_CALL bool any_starts_inside(Gang& gang, const Figures& figures) {
  const bool sunken = any_of(gang, find_contacts(gang, figures, 0, false), [&](int index) {
    const Contact& contact = figures.space.contacts[index];
    return starts_inside(figures, contact.shapes[0], contact.shapes[1], -contact.gap, slop);
  });
  return sunken || any_of(gang, figures.shape_count, [&](int shape) {
           bool found = false;
           for_each_listed_pair(figures, shape, [&](int first, int second) {
             found = found || starts_inside(figures, first, second,
                                            intrusion_of<Gang>(figures, first, second).depth, slop);
           });
           return found;
         });
}

template <class Gang>
UNDULA_TEAM void forget_contacts(Gang& gang, const Figures& figures) {
  if (figures.model.count.room.contacts > 0) {
    keep_touches(gang, figures, 0);
  }
}

}  // namespace figure

UNDULA_HOST_DEVICE void tune_fluid(FluidState& state, const WorldRow& row) {
  const auto& given = part_at<FluidProperties>(row.numbers, row.layout.fluid);
  state.density = given.density;
  state.viscosity = given.viscosity;
  state.lid_velocity = vector_at(given.lid_velocity);
}

template <class Gang>
UNDULA_TEAM_CALL bool is_runnable(Gang& gang, const Figures& figures, const WorldRow& row) {
  return !figure::any_of(gang, row.layout.count, [&](int i) {
    return !is_finite(row.numbers[i]) ||
           (i < figures.figure_count &&
            !figure::can_run(figures.model, i, figure::values_of_figure(row, i)));
  });
}

template <class Gang, class T>
UNDULA_TEAM void clear(Gang& gang, T* array, int count) {
  gang.for_each_cell(count, [array](int i) { array[i] = T{}; });
}

/// Makes a world a new one, whatever it held.
template <class Gang, class Real>
UNDULA_TEAM_CALL void start_world(Gang& gang, const Figures& figures, const FluidWorld<Real>& fluid,
                                  Progress& progress, const WorldRow& row) {
  using namespace figure;
  const FigureModel& model = figures.model;
  const bool wet = fluid.state != nullptr;
  State state = figures.state;
  for_each_record(state, model.count, [&](auto* array, int count) { clear(gang, array, count); });
  if (wet) {
    const int cells = fluid.model->grid.storage;
    clear(gang, fluid.state, 1);
    clear(gang, fluid.pressure, cells);
    for (int axis = 0; axis < 3; ++axis) {
      clear(gang, fluid.velocity[axis], cells);
      clear(gang, fluid.advection[axis], cells);
      clear(gang, fluid.solid[axis], fluid.solid[axis] != nullptr ? cells : 0);
    }
  }
  pose_figures(gang, figures, row);
  const bool unoriented = any_of(gang, model.count.figures, [&](int figure) {
    add_motion(figures, figure, centre_of(figures, figure).position,
               values_of_figure(row, figure).motion, false);
    return !is_finite(state.parameters[figure].origin.orientation.w);
  });
  const bool outside = any_of(gang, model.count.constraints, [&](int index) {
    return starts_outside(figures, model.constraints[index]);
  });
  bool valid = is_runnable(gang, figures, row) && !unoriented && !outside;
  if (valid && model.count.room.contacts > 0) {
    valid = !any_starts_inside(gang, figures);
  }
  gang.once([&] {
    tune_surroundings(figures, row, wet);
    if (wet) {
      tune_fluid(*fluid.state, row);
    }
    progress.status = valid ? WorldStatus::ok : WorldStatus::invalid;
    progress.clock = 0;
    progress.substeps = 0;
  });
}

/// Without this the fluid would take a figure's jump for a motion within one substep.
template <class Gang, class Real>
UNDULA_TEAM void restart_fluid(Gang& gang, const FluidWorld<Real>& fluid) {
  if (fluid.state != nullptr) {
    gang.once([&] { fluid.state->last_substep = 0; });
  }
}

/// Everything keeps its velocity, and the figures their poses.
template <class Gang, class Real>
UNDULA_TEAM_CALL void retune_world(Gang& gang, const Figures& figures,
                                   const FluidWorld<Real>& fluid, Progress& progress,
                                   const WorldRow& row) {
  using namespace figure;
  if (!is_runnable(gang, figures, row)) {
    gang.once([&] { progress.status = WorldStatus::invalid; });
    return;
  }
  place(gang, figures);
  const bool resized = any_of(gang, figures.figure_count, [&](int figure) {
    FigureParameters& own = figures.state.parameters[figure];
    const FigureValues given = values_of_figure(row, figure);
    const FigureParameters before = own;
    const bool stretched = given.scale != before.scale;
    if (stretched) {
      stretch_figure(figures, figure, given.scale / before.scale);
    }
    own = parameters_from(figures.model, figure, given, own.origin);
    tune_material(figures, row, figure);
    if (stretched || own.mass_factor != before.mass_factor) {
      forget_past(figures, figure, true);
    }
    return stretched;
  });
  if (resized) {
    forget_contacts(gang, figures);
    restart_fluid(gang, fluid);
  }
  const bool wet = fluid.state != nullptr;
  gang.once([&] { tune_surroundings(figures, row, wet); });
  if (wet) {
    const double density = gang.read(fluid.state->density);
    gang.once([&] { tune_fluid(*fluid.state, row); });
    if (gang.read(fluid.state->density) != density) {
      measure_energy(gang, fluid);
    }
  }
}

}  // namespace undula::tank
