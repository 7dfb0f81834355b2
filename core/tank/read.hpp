#pragma once

#include "core/figure/budget.hpp"
#include "core/figure/constraints.hpp"
#include "core/figure/whole.hpp"
#include "core/fluid/observe.hpp"
#include "core/host/access.hpp"
#include "core/tank/views.hpp"

// What callers read from a tank world. Reading changes nothing.
namespace undula::tank {

/// One world's part of an access to a field, as items of `width` numbers.
struct Items {
  Field field;
  int body;
  int count;
  int width;
  Numbers values;
};

UNDULA_HOST_DEVICE int item_width(Field field) {
  switch (field) {
    case Field::joints:
    case Field::joint_velocities:
    case Field::joint_targets:
    case Field::joint_forces:
    case Field::modal:
    case Field::modal_velocity:
    case Field::enabled:
    case Field::pressure:
    case Field::time:
    case Field::status:
      return 1;
    case Field::orientation:
      return 4;
    case Field::link_poses:
      return 7;
    default:
      return 3;
  }
}

UNDULA_HOST_DEVICE Items items_of(const Access& access, std::int64_t index) {
  const int width = item_width(access.field);
  return {access.field, access.body, static_cast<int>(access.values_per_world / width), width,
          from_element(access.values, index * access.values_per_world)};
}

/// Whether reading or writing a field needs the figures placed.
UNDULA_HOST_DEVICE bool needs_poses(Field field) {
  return field == Field::position || field == Field::orientation || field == Field::velocity ||
         field == Field::angular_velocity || field == Field::energy || field == Field::vertices ||
         field == Field::link_poses;
}

namespace figure {

/// Kinetic, elastic and gravitational, of the figures that are on.
UNDULA_HOST_DEVICE Vector energy_of(const Figures& figures) {
  Vector energy{};
  for (int index = 0; index < figures.model.count.trees; ++index) {
    const TreeModel& tree = figures.model.trees[index];
    if (!is_on(figures, tree.root)) {
      continue;
    }
    const Potential potential = potential_of(figures, tree);
    energy += Vector{movement_of(figures, tree).energy, potential.elastic, potential.gravitational};
    if (const int elastic = elastic_of(figures.model, figures.model.links[tree.root].figure);
        elastic >= 0) {
      energy += modal_energy(figures, figures.model.elastics[elastic]);
    }
  }
  return energy;
}

/// Of any field whose name starts with "joint".
UNDULA_HOST_DEVICE double& joint_value(const Figures& figures, const Items& items, int item) {
  const FigureModel& model = figures.model;
  const FigureLayout& layout = model.figures[items.body];
  const State& state = figures.state;
  if (items.field == Field::joints) {
    return state.positions[model.shown_positions[layout.positions.first + item]];
  }
  if (items.field == Field::joint_targets) {
    return state.targets[model.shown_motors[layout.motors.first + item]];
  }
  double* values = items.field == Field::joint_forces ? state.joint_forces : state.velocities;
  return values[model.shown_dofs[layout.dofs.first + item]];
}

/// A modal coordinate or its rate, and the factor by which a host sees it: the root of the mass.
struct ModalValue {
  double& value;
  double factor;
};

UNDULA_HOST_DEVICE ModalValue modal_value(const Figures& figures, const Items& items, int item) {
  const ElasticModel& body = figures.model.elastics[elastic_of(figures.model, items.body)];
  double* values = items.field == Field::modal ? mode_positions(figures) : mode_velocities(figures);
  return {values[body.modes.first + item], root(mass_of(figures, body))};
}

UNDULA_HOST_DEVICE void read_item(const Figures& figures, const Items& items, int item) {
  const FigureModel& model = figures.model;
  const State& state = figures.state;
  const Numbers& out = items.values;
  const std::int64_t at = std::int64_t{item} * items.width;
  switch (items.field) {
    case Field::position:
      return put(out, at, centre_of(figures, item).position);
    case Field::velocity:
      return put(out, at, centre_of(figures, item).velocity);
    case Field::orientation:
      return put(out, at, orientation_of(figures, item));
    case Field::angular_velocity:
      return put(out, at, spin_of(figures, item));
    case Field::contact_impulse:
      return put(out, at, state.contact_impulses[item]);
    case Field::force:
      return put(out, at, state.inputs[item].force);
    case Field::torque:
      return put(out, at, state.inputs[item].torque);
    case Field::enabled:
      return put(out, at, state.inputs[item].off == 0 ? 1 : 0);
    case Field::fluid_impulse:
      return put(out, at, state.fluid_impulses[model.figures[items.body].links.first + item]);
    case Field::link_poses: {
      const Pose& pose = figures.space.poses[model.figures[items.body].links.first + item];
      put(out, at, pose.position);
      return put(out, at + 3, pose.orientation);
    }
    case Field::vertices: {
      const LinkPoint& vertex = model.vertices[model.figures[items.body].vertices.first + item];
      return put(out, at, vertex_in_world(figures, vertex.link, item, vertex.point));
    }
    case Field::modal:
    case Field::modal_velocity: {
      const ModalValue own = modal_value(figures, items, item);
      return put(out, at, own.factor * own.value);
    }
    default:
      return put(out, at, joint_value(figures, items, item));
  }
}

/// The figure that a shape belongs to or, counting on from the figures, the fixture.
UNDULA_HOST_DEVICE int member_of(const FigureModel& model, int index) {
  const SolidModel& shape = model.shapes[index];
  return shape.link < 0 ? model.count.figures + shape.fixture : model.links[shape.link].figure;
}

/// The contacts that pushed in the last substep. The figures are placed.
UNDULA_HOST_DEVICE void list_contacts(const Figures& figures, ContactList& list) {
  const FigureModel& model = figures.model;
  for (int index = 0; index < model.count.constraints; ++index) {
    const ConstraintModel& contact = model.constraints[index];
    const Vector reaction = figures.state.reactions[index];
    if (is_contact(contact) && reaction.x > 0) {
      const HalfSpace& wall = model.walls[contact.wall];
      list.add(model.links[contact.link].figure, model.count.figures + wall.fixture,
               origin_of(figures, contact.link) + locate(figures, contact).arm, wall.axes.x,
               (1 / figures.state.conditions->last_substep) * (reaction * wall.axes));
    }
  }
  for (int index = 0; model.count.room.contacts > 0 && index < *figures.state.touch_count;
       ++index) {
    if (const Touch& touch = figures.state.touches[index]; touch.impulse != Vector{}) {
      list.add(member_of(model, touch.first), member_of(model, touch.second), touch.point,
               touch.normal, (1 / figures.state.conditions->last_substep) * touch.impulse);
    }
  }
}

}  // namespace figure

template <class Real>
UNDULA_HOST_DEVICE void read_item(const Figures& figures, const FluidWorld<Real>& fluid,
                                  const Progress& progress, const Items& items, int item) {
  const Numbers& out = items.values;
  switch (items.field) {
    case Field::time:
      return put(out, 0, static_cast<double>(progress.clock) * figures.model.count.dt);
    case Field::status:
      return put(out, 0, static_cast<int>(progress.status));
    case Field::energy: {
      const double flow = fluid.state != nullptr ? fluid.state->kinetic_energy : 0;
      return put(out, 0, figure::energy_of(figures) + figure::Vector{flow, 0, 0});
    }
    case Field::pressure:
      return put(out, item, cell_pressure(fluid, listed_cell(fluid.model->grid, item)));
    case Field::fluid_velocity:
      return put(out, std::int64_t{3} * item,
                 cell_velocity(fluid, listed_cell(fluid.model->grid, item)));
    default:
      return figure::read_item(figures, items, item);
  }
}

}  // namespace undula::tank
