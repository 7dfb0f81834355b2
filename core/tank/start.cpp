#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/figure/constraints.hpp"
#include "core/fluid/model.hpp"
#include "core/math/arrays.hpp"
#include "core/tank/compile.hpp"
#include "core/tank/observe.hpp"

namespace undula::tank {
namespace {

using namespace figure;

/// A body as the articulation of its one link.
ArticulationProperties properties_of(const WorldValues& values, int figure) {
  if (figure >= std::ssize(values.bodies)) {
    return values.articulations[figure - values.bodies.size()];
  }
  const BodyProperties& body = values.bodies[figure];
  return {body.scale,       body.density,  body.friction,        body.position,
          body.orientation, body.velocity, body.angular_velocity};
}

double volume_of(const FigureTables& tables, int figure) {
  double volume = 0;
  for (int i = tables.figures[figure].trees.first; i < tables.figures[figure].trees.end; ++i) {
    volume += tables.trees[i].volume;
  }
  return volume;
}

void set_parameters(const WorldValues& values, const TankModel& model, const State& state) {
  const FigureTables& tables = model.figures;
  *state.conditions = {to_vec3(values.gravity), model.cell_count > 0 ? values.fluid.density : 0, 0,
                       0};
  for (int figure = 0; figure < std::ssize(tables.figures); ++figure) {
    const ArticulationProperties given = properties_of(values, figure);
    const double mass = tables.figures[figure].mass;
    const double denser =
        given.density > 0 && mass > 0 ? given.density * volume_of(tables, figure) / mass : 1;
    state.parameters[figure] = {
        {to_vec3(given.position), to_quat(given.orientation)},
        given.scale,
        denser * cubed(given.scale),
        given.friction,
        figure < std::ssize(values.bodies) ? values.bodies[figure].restitution : 0};
  }
  std::ranges::transform(values.drives, state.drives, [](const DriveProperties& drive) {
    return DriveParameters{drive.offset,    drive.amplitude,  2 * pi * drive.frequency,
                           drive.phase,     drive.phase_step, drive.ramp,
                           drive.stiffness, drive.damping,    drive.max_torque};
  });
  std::ranges::transform(values.pulses, state.pushes, [](const Pulse& pulse) {
    return Push{to_vec3(pulse.force), pulse.start, pulse.stop};
  });
  *std::ranges::copy(values.container_friction, state.wall_friction).out = values.fluid.friction;
}

/// Gives a free root, or one that starts with a slide, its share of the figure's velocity.
void launch(const Figures& figures, int figure, const ArticulationProperties& given) {
  const Vector centre = centre_of(figures, figure).position;
  const Range trees = figures.model.figures[figure].trees;
  for (int index = trees.first; index < trees.end; ++index) {
    const TreeModel& tree = figures.model.trees[index];
    const Twist twist = seen_at({to_vec3(given.velocity), to_vec3(given.angular_velocity)},
                                origin_of(figures, tree.root) - centre);
    for (int dof = tree.dofs.first; dof < tree.dofs.first + tree.base_dofs; ++dof) {
      const Twist& axis = figures.space.axes[dof];
      figures.state.velocities[dof] = axis.angular == Vector{} ? dot(axis.linear, twist.linear)
                                                               : dot(axis.angular, twist.angular);
    }
  }
}

/// Leaves the figures placed, though not yet moving.
Figures start_figures(const WorldValues& values, const TankModel& model, const HostFigures& host,
                      const State& state) {
  const FigureTables& tables = model.figures;
  const Figures figures(host.model, state, host.space);
  set_parameters(values, model, state);
  std::ranges::copy(tables.rest_positions, state.positions);
  for (const JointModel& joint : tables.joints) {
    state.positions[joint.position] *= position_scale(figures, joint);
  }
  HostGang gang;
  place(gang, figures);
  return figures;
}

std::string describe_wall(const Scene& scene, std::size_t fixture) {
  if (fixture < scene.containers.size()) {
    return fmt::format("container '{}'", scene.containers[fixture].name);
  }
  fixture -= scene.containers.size();
  return fixture < scene.obstacles.size() ? fmt::format("plane '{}'", scene.obstacles[fixture].name)
                                          : "the fluid's tank";
}

struct StartChecker {
  const Scene& scene;
  const FigureTables& tables;
  std::vector<std::string>& warnings;
  std::set<std::pair<int, int>> warned{};  ///< Figures, each with a joint or a negative topic.

  void check_shape(const Figures& figures, int index, const std::string& world) {
    const PlacedShape& shape = figures.shapes[index];
    const double radius = parameters_of(figures, shape.link).scale * tables.shapes[index].radius;
    // What is fixed may reach into a wall: a post stands in the floor.
    const bool fixed = tables.links[shape.link].last_dof < 0;
    for (const HalfSpace& wall : tables.walls) {
      const Vector along = wall.axes.x * shape.rotation;
      const double across = shape.kind == ShapeKind::box ? magnitude(along.x) * shape.half.x +
                                                               magnitude(along.y) * shape.half.y
                                                         : shape.half.x;
      const double depth =
          wall.offset - dot(wall.axes.x, shape.centre) + across + magnitude(along.z) * shape.half.z;
      const bool outside = depth > max_initial_overlap * radius;
      if (fixed || depth <= slop * radius ||
          (!outside && !warned.insert({shape.figure, -1}).second)) {
        continue;
      }
      const std::string cause = fmt::format(
          "{}{}: link '{}', at [{:.4g}, {:.4g}, {:.4g}], reaches {:.3g} m through a wall",
          describe_wall(scene, wall.fixture), world,
          tables.names[shape.figure].links[shape.link - tables.figures[shape.figure].links.first],
          shape.centre.x, shape.centre.y, shape.centre.z, depth);
      const std::string who = describe_figure(scene, shape.figure);
      if (outside) {
        throw InputError(fmt::format("{} starts outside {}", who, cause));
      }
      warnings.push_back(fmt::format("{} overlaps {}, and is eased back in", who, cause));
    }
  }

  void check_limit(const Figures& figures, const ConstraintModel& limit) {
    const int figure = tables.links[limit.link].figure;
    if (locate(figures, limit).gap < -slop * size_of(figures, limit) &&
        warned.insert({figure, limit.joint}).second) {
      const Names& names = tables.names[figure];
      const auto at = std::ranges::find(names.joint_indices, limit.joint);
      warnings.push_back(fmt::format(
          "{}: joint '{}' starts outside its range, and is eased into it",
          describe_figure(scene, figure), names.joints[at - names.joint_indices.begin()]));
    }
  }

  void check_properties(int figure, const ArticulationProperties& given) {
    if (given.density > 0 && !(volume_of(tables, figure) > 0)) {
      throw InputError(fmt::format("{} has no shapes, so it cannot be given a density",
                                   describe_figure(scene, figure)));
    }
    const bool moving = given.velocity != Vector3{} || given.angular_velocity != Vector3{};
    if (moving && !tables.trees[tables.figures[figure].trees.first].free &&
        warned.insert({figure, -2}).second) {
      warnings.push_back(
          fmt::format("{}: its root is not free, so its velocity counts only along the freedoms of "
                      "a sliding root",
                      describe_figure(scene, figure)));
    }
  }
};

}  // namespace

void check_tank_starts(const Scene& scene, const TankModel& model, std::int64_t first,
                       std::int64_t count, std::vector<std::string>& warnings) {
  const WorldSampler sampler(scene);
  const bool varied = !scene.variations.empty();
  const HostFigures host(model.figures);
  HostArrays arrays;
  State state{};
  for_each_record(state, host.model.count, arrays);
  StartChecker checker{scene, model.figures, warnings};
  WorldValues values;
  for (std::int64_t world = first; world < first + (varied ? count : 1); ++world) {
    sampler.draw(world, values);
    const Figures figures = start_figures(values, model, host, state);
    const std::string in_world = varied ? fmt::format(" in world {}", world) : "";
    for (int figure = 0; figure < figures.figure_count; ++figure) {
      checker.check_properties(figure, properties_of(values, figure));
    }
    for (int shape = 0; shape < figures.shape_count; ++shape) {
      checker.check_shape(figures, shape, in_world);
    }
    for (const ConstraintModel& constraint : model.figures.constraints) {
      if (!is_contact(constraint)) {
        checker.check_limit(figures, constraint);
      }
    }
  }
}

TankRecords start_tanks(const WorldSampler& sampler, const TankModel& model, std::int64_t first,
                        std::int64_t count) {
  TankRecords records(model.view(), count);
  const HostFigures host(model.figures);
  WorldValues values;
  for (std::int64_t world = 0; world < count; ++world) {
    sampler.draw(first + world, values);
    if (model.cell_count > 0) {
      records.arrays.fluid.states[world] = start_fluid(values.fluid);
    }
    const Figures figures = start_figures(
        values, model, host, state_of(records.arrays.figures, host.model.count, world));
    for (int figure = 0; figure < figures.figure_count; ++figure) {
      launch(figures, figure, properties_of(values, figure));
    }
  }
  return records;
}

}  // namespace undula::tank
