#pragma once

#include "core/figure/forces.hpp"

// The modes in a substep. Like a joint's spring they follow the midpoint rule: a mode moves at the
// mean of its old and new velocity. Its mobility is then positive for any stiffness, and whatever
// work the fluid or a contact does on it is what they lose, whatever the substeps' lengths.
namespace undula::tank::figure {

/// Gravity, buoyancy, timed forces and the host's, over the interval from `time`.
UNDULA_HOST_DEVICE double force_on_mode(const Figures& figures, int mode, double time, double h) {
  const FigureModel& model = figures.model;
  const ModeModel& own = model.modes[mode];
  const ElasticModel& body = model.elastics[own.elastic];
  const int figure = model.links[body.link].figure;
  const Inputs& inputs = figures.state.inputs[figure];
  const Mat3<double>& rotation = figures.shapes[body.shape].rotation;
  const Vector everywhere =
      net_mass_of(figures, body) * figures.state.conditions->gravity + inputs.force;
  double total = dot(everywhere, rotation * own.mean);
  for (int i = 0; i < model.count.pushes; ++i) {
    if (const PushModel& target = model.pushes[i]; target.figure == figure) {
      const Vector shape = target.link < 0 ? own.mean
                                           : mode_shape(figures.space.skins[body.shape],
                                                        target.vertex, mode - body.modes.first);
      total += dot(mean_force(figures.state.pushes[i], time, h), rotation * shape);
    }
  }
  if (inputs.pressed != 0) {
    const Mat3<double> axes = transposed(rotation);
    const Mat3<double>& load = figures.state.pressed_modes[mode];
    total += dot(axes.x, load.x) + dot(axes.y, load.y) + dot(axes.z, load.z);
  }
  return total;
}

/// Fills in the modes' `applied` forces and their mobilities. Only the diagonal of a fluid's drag
/// is implicit. Where that would be unstable, for a light body in a thick fluid, a bound on the
/// whole matrix takes its place.
template <class Gang>
UNDULA_TEAM_CALL void load_modes(Gang& gang, const Figures& figures, double time, double h) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  gang.for_each(model.count.modes, [&](int mode) {
    const Oscillator own = oscillator_of(figures, mode);
    double force = force_on_mode(figures, mode, time, h) -
                   own.stiffness * mode_positions(figures)[mode] -
                   own.damping * mode_velocities(figures)[mode];
    double inertia = own.mass + h * own.damping / 2 + square(h) * own.stiffness / 4;
    if (figures.drags != nullptr) {
      const Skin& skin = space.skins[model.elastics[model.modes[mode].elastic].shape];
      const double drag = h * space.mode_drags[mode];
      force += space.mode_loads[mode];
      inertia += max(drag, skin.mesh->likeness * drag - own.mass);
    }
    space.applied[model.count.dofs + mode] = force;
    space.mode_mobilities[mode] = 1 / root(inertia);
  });
}

/// Contacts do not drive a stiff body's modes, so their share of its strain is estimated: the dent
/// that their forces would hold, scaled in an impact until it holds the impact's energy.
UNDULA_HOST_DEVICE void find_dent(const Figures& figures, const ElasticModel& body, double* dent) {
  const PlacedShape& shape = figures.shapes[body.shape];
  double impact = 0;
  for (int index = 0; index < figures.contact_count; ++index) {
    const Contact& contact = figures.space.contacts[index];
    const int side = contact.shapes[0] == body.shape ? 0 : 1;
    if (contact.shapes[side] != body.shape || !(contact.reaction.x > 0)) {
      continue;
    }
    const Row& row = figures.space.rows[figures.model.count.constraints + index];
    const Vector force =
        ((side == 0 ? 1 : -1) / figures.substep) * (contact.reaction * contact.axes);
    if (row.bounce > 0) {
      const double change = row.target + row.bounce - row.before.x;
      impact += contact.reaction.x / change * square(row.before.x) / 2;
    }
    for (int mode = body.modes.first; mode < body.modes.end; ++mode) {
      dent[mode] += dot(force * shape.rotation,
                        mode_shape(*shape.skin, contact.places[side], mode - body.modes.first)) /
                    oscillator_of(figures, mode).stiffness;
    }
  }
  double held = 0;
  for (int mode = body.modes.first; impact > 0 && mode < body.modes.end; ++mode) {
    held += oscillator_of(figures, mode).stiffness * square(dent[mode]) / 2;
  }
  for (int mode = body.modes.first; held > 0 && mode < body.modes.end; ++mode) {
    dent[mode] *= root(impact / held);
  }
}

/// The largest principal strain at a probe, at scale 1, unless that is below `floor`.
UNDULA_HOST_DEVICE double strain_at(const double* probe, int count, const double* coordinates,
                                    double floor) {
  double e[6] = {};
  for (double& component : e) {
    for (int mode = 0; mode < count; ++mode) {
      component += coordinates[mode] * *probe++;
    }
  }
  const Mat3<double> strain{{e[0], e[5], e[4]}, {e[5], e[1], e[3]}, {e[4], e[3], e[2]}};
  const double bound =
      length_squared(strain.x) + length_squared(strain.y) + length_squared(strain.z);
  return bound > square(floor) ? spectral_radius(strain) : 0;
}

/// Counts the end of the substep, where the modes have these velocities, towards the peak strain.
template <class Gang>
UNDULA_TEAM_CALL void record_strain(Gang& gang, const Figures& figures, const double* velocities) {
  const FigureModel& model = figures.model;
  double* coordinates = figures.space.strained;
  for (int elastic = 0; elastic < model.count.elastics; ++elastic) {
    const ElasticModel& body = model.elastics[elastic];
    const MeshModel& mesh = model.meshes[model.shapes[body.shape].mesh];
    const Material material = figures.state.materials[elastic];
    if (!is_on(figures, body.link)) {
      continue;
    }
    const bool dented = material.stiff != 0 && figures.engaged;
    if (dented) {
      gang.once([&] {
        for (int mode = body.modes.first; mode < body.modes.end; ++mode) {
          coordinates[mode] = 0;
        }
        find_dent(figures, body, coordinates);
      });
    }
    const double amplitude = root(gang.sum(mesh.mode_count, [&](int i) {
      const int mode = body.modes.first + i;
      coordinates[mode] = (dented ? coordinates[mode] : 0) + mode_positions(figures)[mode] +
                          figures.substep / 2 * velocities[mode];
      return model.modes[mode].stiffness_ratio * square(coordinates[mode]);
    }));
    const double scale = parameters_of(figures, body.link).scale;
    const double floor = scale * material.max_strain;
    if (mesh.strain_gain * amplitude > floor) {
      const double peak = gang.most(mesh.probe_count, [&](int probe) {
        return strain_at(
            model.mode_values + mesh.first_probe + std::int64_t{6} * probe * mesh.mode_count,
            mesh.mode_count, coordinates + body.modes.first, floor);
      });
      gang.once([&] {
        figures.state.materials[elastic].max_strain = max(material.max_strain, peak / scale);
      });
    }
  }
}

}  // namespace undula::tank::figure
