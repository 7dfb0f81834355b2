#pragma once

#include "core/figure/budget.hpp"
#include "core/fluid/observe.hpp"
#include "core/fluid/probe.hpp"
#include "core/tank/views.hpp"

// What callers read from a tank world and write to it. Reading changes nothing.
namespace undula::tank {
namespace figure {

UNDULA_HOST_DEVICE void store(double* out, const Vector& value) {
  out[0] = value.x;
  out[1] = value.y;
  out[2] = value.z;
}

UNDULA_HOST_DEVICE void store(double* out, const Rotation& value) {
  out[0] = value.w;
  store(out + 1, value.axis);
}

struct Centre {
  Vector position;
  Vector velocity;
};

/// A figure's centre of mass, or its first link's origin if it has no mass.
UNDULA_HOST_DEVICE Centre centre_of(const Figures& figures, int figure) {
  const FigureLayout& layout = figures.model.figures[figure];
  const Vector origin = figures.space.poses[layout.links.first].position;
  const double mass = figures.state.parameters[figure].mass_factor * layout.mass;
  Centre total{};
  for (int link = layout.links.first; link < layout.links.end; ++link) {
    const Inertia& inertia = figures.space.inertias[link];
    total.position += inertia.moment + inertia.mass * (origin_of(figures, link) - origin);
    total.velocity += momentum(inertia, figures.space.motions[link]).force;
  }
  const double share = mass > 0 ? 1 / mass : 0;
  return {origin + share * total.position, share * total.velocity};
}

/// Kinetic, elastic and gravitational.
UNDULA_HOST_DEVICE Vector energy_of(const Figures& figures) {
  Vector energy{};
  for (int index = 0; index < figures.model.count.trees; ++index) {
    const TreeModel& tree = figures.model.trees[index];
    const Potential potential = potential_of(figures, tree);
    energy += Vector{movement_of(figures, tree).energy, potential.elastic, potential.gravitational};
  }
  return energy;
}

/// The numbers in one item of a figure's field.
UNDULA_HOST_DEVICE int item_width(Field field) {
  switch (field) {
    case Field::joints:
    case Field::joint_velocities:
      return 1;
    case Field::orientation:
      return 4;
    case Field::link_poses:
      return 7;
    default:
      return 3;
  }
}

UNDULA_HOST_DEVICE double& joint_value(const Figures& figures, Field field, int body, int item) {
  const FigureModel& model = figures.model;
  return field == Field::joints
             ? figures.state
                   .positions[model.shown_positions[model.figures[body].positions.first + item]]
             : figures.state.velocities[model.shown_dofs[model.figures[body].dofs.first + item]];
}

UNDULA_HOST_DEVICE void read_item(const Figures& figures, Field field, int body, int item,
                                  double* out) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  switch (field) {
    case Field::position:
      return store(out, centre_of(figures, item).position);
    case Field::velocity:
      return store(out, centre_of(figures, item).velocity);
    case Field::orientation:
      return store(out, space.poses[model.figures[item].links.first].orientation);
    case Field::angular_velocity:
      return store(out, space.motions[model.figures[item].links.first].angular);
    case Field::energy:
      return store(out, energy_of(figures));
    case Field::contact_impulse:
      return store(out, figures.state.contact_impulses[item]);
    case Field::fluid_impulse:
      return store(out, figures.state.fluid_impulses[model.figures[body].links.first + item]);
    case Field::link_poses: {
      const Pose& pose = space.poses[model.figures[body].links.first + item];
      store(out, pose.position);
      return store(out + 3, pose.orientation);
    }
    case Field::vertices: {
      const LinkPoint& vertex = model.vertices[model.figures[body].vertices.first + item];
      return store(out, carried(space.poses[vertex.link],
                                figures.state.parameters[body].scale * vertex.point));
    }
    default:
      *out = joint_value(figures, field, body, item);
  }
}

template <class Gang>
UNDULA_TEAM_CALL void read_field(Gang& gang, const Figures& figures, const Transfer& transfer,
                                 double* out) {
  const int width = item_width(transfer.field);
  place(gang, figures);
  gang.for_each(static_cast<int>(transfer.values_per_world / width), [&](int item) {
    read_item(figures, transfer.field, transfer.body, item, out + std::int64_t{item} * width);
  });
}

/// The figure also forgets how it last accelerated, which no longer foretells anything.
template <class Gang>
UNDULA_TEAM_CALL void write_joints(Gang& gang, const Figures& figures, const Transfer& transfer,
                                   const double* values) {
  const FigureModel& model = figures.model;
  gang.for_each(static_cast<int>(transfer.values_per_world), [&](int item) {
    joint_value(figures, transfer.field, transfer.body, item) = values[item];
  });
  gang.for_each(model.count.dofs, [&](int dof) {
    if (model.links[model.dofs[dof].link].figure == transfer.body) {
      figures.state.changes[dof] = 0;
    }
  });
}

}  // namespace figure

template <class Real>
UNDULA_HOST_DEVICE void report_world(const TankView<Real>& tank, std::int64_t world, double* out) {
  const Progress& progress = tank.arrays.progress[world];
  out[status_value] = static_cast<int>(progress.status);
  out[penetration_value] = tank.arrays.figures.conditions[world].max_penetration;
  out[substeps_value] =
      static_cast<double>(progress.substeps) / max(1.0, static_cast<double>(progress.clock));
  const FluidState fluid =
      tank.model.cell_count > 0 ? tank.arrays.fluid.states[world] : FluidState{};
  const double substeps = max(1.0, static_cast<double>(progress.substeps));
  out[faces_value] = static_cast<double>(fluid.faces) / substeps;
  out[samples_value] = static_cast<double>(fluid.samples) / substeps;
  out[iterations_value] = static_cast<double>(fluid.iterations) / substeps;
}

/// Carries out a transfer for the world with this index among its own.
template <class Gang, class Real>
UNDULA_TEAM void transfer_world(Gang& gang, const TankView<Real>& tank, const Transfer& transfer,
                                std::int64_t index, const TankSpace<Real>& space) {
  const std::int64_t world = transfer.first_world + index;
  double* values = transfer.values + index * transfer.values_per_world;
  const Figures figures = bind_figures(tank, world, space);
  const FluidWorld<Real> fluid =
      bind_fluid(tank.model.fluid, tank.arrays.fluid, world, &space.fluid);
  const bool of_cells =
      transfer.field == Field::fluid_velocity || transfer.field == Field::pressure;
  if (transfer.kind == Transfer::Kind::report) {
    gang.once([&] { report_world(tank, world, values); });
  } else if (transfer.kind == Transfer::Kind::faces) {
    place(gang, figures);
    probe_faces(gang, fluid, figures, values);
  } else if (transfer.kind == Transfer::Kind::write && of_cells) {
    write_velocity(gang, fluid, values);
  } else if (transfer.kind == Transfer::Kind::write) {
    figure::write_joints(gang, figures, transfer, values);
  } else if (of_cells) {
    read_cells(gang, fluid, transfer.field == Field::pressure, values);
  } else {
    figure::read_field(gang, figures, transfer, values);
    if (transfer.field == Field::energy && fluid.state != nullptr) {
      gang.once([&] { values[0] += fluid.state->kinetic_energy; });
    }
  }
}

}  // namespace undula::tank
