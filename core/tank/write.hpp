#pragma once

#include "core/tank/read.hpp"
#include "core/tank/start.hpp"

// What callers write to a tank world. Whatever already holds its value is left alone.
namespace undula::tank {
namespace figure {

/// Writes a figure's position, orientation or one of their rates, and returns whether it changed.
/// The first two move the model's frame, so they leave the joints as they are.
UNDULA_HOST_DEVICE bool write_motion(const Figures& figures, const Items& items, int figure) {
  const Numbers& values = items.values;
  const std::int64_t at = std::int64_t{figure} * items.width;
  if (items.field == Field::orientation) {
    const Rotation present = orientation_of(figures, figure);
    if (holds(values, at, present)) {
      return false;
    }
    const Rotation given = unit_rotation(get_quaternion(values, at));
    turn_figure(figures, figure, normalised(given * reversed(present)));
    return true;
  }
  const Centre centre = centre_of(figures, figure);
  const Vector present = items.field == Field::position   ? centre.position
                         : items.field == Field::velocity ? centre.velocity
                                                          : spin_of(figures, figure);
  if (holds(values, at, present)) {
    return false;
  }
  const Vector change = get_vector(values, at) - present;
  if (items.field == Field::position) {
    figures.state.parameters[figure].origin.position += change;
  } else {
    add_motion(figures, figure, centre.position,
               items.field == Field::velocity ? Twist{change, {}} : Twist{{}, change}, true);
  }
  return true;
}

UNDULA_HOST_DEVICE bool write_number(const Numbers& values, std::int64_t at, double& number) {
  const bool changed = !holds(values, at, number);
  number = changed ? get(values, at) : number;
  return changed;
}

UNDULA_HOST_DEVICE bool write_joint(const Figures& figures, const JointModel& joint,
                                    const Numbers& values, int at) {
  double* position = figures.state.positions + joint.position;
  if (joint.kind != Freedom::ball) {
    return write_number(values, at, *position);
  }
  if (holds(values, at, ball_of(figures, joint))) {
    return false;
  }
  put({position, ElementType::float64}, 0, unit_rotation(get_quaternion(values, at)));
  return true;
}

/// Any field of the joints of one figure. Returns whether it changed.
UNDULA_HOST_DEVICE bool write_joints(const Figures& figures, const Items& items) {
  bool changed = false;
  if (items.field == Field::joints) {
    for_each_shown_joint(figures.model, items.body, [&](const JointModel& joint, int at) {
      changed = write_joint(figures, joint, items.values, at) || changed;
    });
    return changed;
  }
  for (int item = 0; item < items.count; ++item) {
    changed = write_number(items.values, item, joint_value(figures, items, item)) || changed;
  }
  return changed;
}

UNDULA_HOST_DEVICE bool write_modes(const Figures& figures, const Items& items) {
  bool changed = false;
  for (int item = 0; item < items.count; ++item) {
    if (const ModalValue own = modal_value(figures, items, item);
        !holds(items.values, item, own.factor * own.value)) {
      own.value = get(items.values, item) / own.factor;
      changed = true;
    }
  }
  return changed;
}

/// Writes one figure's part of a field, and returns whether the figure has jumped, come or gone.
UNDULA_HOST_DEVICE bool write_figure(const Figures& figures, const Items& items, int figure) {
  const Field field = items.field;
  Inputs& inputs = figures.state.inputs[figure];
  bool changed = false;
  if (field == Field::force || field == Field::torque) {
    Vector& load = field == Field::force ? inputs.force : inputs.torque;
    const std::int64_t at = std::int64_t{3} * figure;
    load = holds(items.values, at, load) ? load : get_vector(items.values, at);
  } else if (field == Field::enabled) {
    const std::int32_t off = get(items.values, figure) == 0 ? 1 : 0;
    changed = off != inputs.off;
    inputs.off = off;
  } else if (needs_poses(field)) {
    changed = write_motion(figures, items, figure);
  } else if (field == Field::modal || field == Field::modal_velocity) {
    changed = figure == items.body && write_modes(figures, items);
  } else if (figure == items.body) {
    changed = write_joints(figures, items) &&
              (field == Field::joints || field == Field::joint_velocities);
  }
  const bool moved = field != Field::velocity && field != Field::angular_velocity &&
                     field != Field::joint_velocities && field != Field::modal_velocity;
  if (changed) {
    forget_past(figures, figure, moved);
  }
  return changed && moved;
}

/// One thread adds up a link's vertices, so the sums are the same on every backend.
UNDULA_HOST_DEVICE SurfaceLoad surface_load(const FigureModel& model, const Items& items,
                                            int link) {
  const LinkPoint* vertices = model.vertices + model.figures[items.body].vertices.first;
  int vertex = 0;
  for (int end = items.count; vertex < end;) {
    if (const int middle = (vertex + end) / 2; vertices[middle].link < link) {
      vertex = middle + 1;
    } else {
      end = middle;
    }
  }
  SurfaceLoad load{};
  for (; vertex < items.count && vertices[vertex].link == link; ++vertex) {
    const Vector force = get_vector(items.values, std::int64_t{3} * vertex);
    const Vector point = vertices[vertex].point;
    load.force += force;
    load.moments = load.moments + Mat3<double>{point.x * force, point.y * force, point.z * force};
  }
  return load;
}

/// The same for one of an elastic body's modes.
UNDULA_HOST_DEVICE Mat3<double> modal_load(const Skin& skin, const Items& items, int mode) {
  Mat3<double> load{};
  for (int vertex = 0; vertex < items.count; ++vertex) {
    const Vector force = get_vector(items.values, std::int64_t{3} * vertex);
    const Vector shape = mode_shape(skin, vertex, mode);
    load = load + Mat3<double>{shape.x * force, shape.y * force, shape.z * force};
  }
  return load;
}

UNDULA_HOST_DEVICE bool is_rotation(const Numbers& values, std::int64_t at) {
  return is_finite(unit_rotation(get_quaternion(values, at)).w);
}

/// Whether an item is finite and, if it is a quaternion, not zero. Item 0 answers for ball joints.
UNDULA_HOST_DEVICE bool can_write(const FigureModel& model, const Items& items, int item) {
  const std::int64_t at = std::int64_t{item} * items.width;
  bool good = all_finite(items.values, at, items.width) &&
              (items.field != Field::orientation || is_rotation(items.values, at));
  if (items.field == Field::joints && item == 0) {
    for_each_shown_joint(model, items.body, [&](const JointModel& joint, int place) {
      good = good && (joint.kind != Freedom::ball || is_rotation(items.values, place));
    });
  }
  return good;
}

}  // namespace figure

/// Gives each face the mean of its two cells' velocities, unless every cell has its own already.
/// The next substep removes any divergence, and starts afresh, as the first does.
template <class Gang, class Real>
UNDULA_TEAM_CALL void write_flow(Gang& gang, const FluidWorld<Real>& fluid, const Numbers& values) {
  const Grid& grid = fluid.model->grid;
  if (!figure::any_of(gang, cell_count(grid), [&](int n) {
        return !holds(values, std::int64_t{3} * n, cell_velocity(fluid, listed_cell(grid, n)));
      })) {
    return;
  }
  const std::int64_t steps[3] = {std::int64_t{3} * grid.size[1] * grid.size[2],
                                 std::int64_t{3} * grid.size[2], 3};
  const double speed = gang.most(cell_count(grid), [&](int n) {
    const Cell cell = listed_cell(grid, n);
    const int c = index_of(grid, cell.at[0], cell.at[1], cell.at[2]);
    double total = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t at = std::int64_t{3} * n + axis;
      fluid.velocity[axis][c] = static_cast<Real>(
          cell.at[axis] > 0 ? (get(values, at) + get(values, at - steps[axis])) / 2 : 0);
      total += magnitude(get(values, at));
    }
    return total;
  });
  gang.once([&] { fluid.state->speed = speed; });
  restart_fluid(gang, fluid);
  measure_energy(gang, fluid);
}

/// The figures are placed, if the field needs that.
template <class Gang, class Real>
UNDULA_TEAM_CALL void write_world(Gang& gang, const Figures& figures, const FluidWorld<Real>& fluid,
                                  Progress& progress, const Items& items) {
  using namespace figure;
  const FigureModel& model = figures.model;
  if (any_of(gang, items.count, [&](int item) { return !can_write(model, items, item); })) {
    gang.once([&] { progress.status = WorldStatus::non_finite; });
  } else if (items.field == Field::fluid_velocity) {
    write_flow(gang, fluid, items.values);
  } else if (items.field == Field::vertex_forces) {
    const Range links = model.figures[items.body].links;
    gang.for_each(links.end - links.first, [&](int i) {
      figures.state.surface_loads[links.first + i] = surface_load(model, items, links.first + i);
    });
    if (const int elastic = elastic_of(model, items.body); elastic >= 0) {
      const ElasticModel& body = model.elastics[elastic];
      place(gang, figures);
      gang.for_each(body.modes.end - body.modes.first, [&](int mode) {
        figures.state.pressed_modes[body.modes.first + mode] =
            modal_load(figures.space.skins[body.shape], items, mode);
      });
    }
    gang.once([&] { figures.state.inputs[items.body].pressed = 1; });
  } else if (any_of(gang, figures.figure_count,
                    [&](int figure) { return write_figure(figures, items, figure); })) {
    restart_fluid(gang, fluid);
    forget_contacts(gang, figures);
  }
}

}  // namespace undula::tank
