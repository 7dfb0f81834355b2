#pragma once

#include "core/figure/figures.hpp"

// An elastic body is a figure of one link whose shape is a mesh with modes. Each mode is a freedom
// with a mass, a spring and a damper of its own, which nothing but forces couples to the rest.
namespace undula::tank::figure {

/// The body's index among the elastic ones, or -1.
UNDULA_HOST_DEVICE int elastic_of(const FigureModel& model, int figure) {
  return model.figures[figure].elastic;
}

UNDULA_HOST_DEVICE int link_of_freedom(const FigureModel& model, int freedom) {
  const int mode = freedom - model.count.dofs;
  return mode < 0 ? model.dofs[freedom].link : model.elastics[model.modes[mode].elastic].link;
}

/// Calls `visit(freedom)` for a tree's joints and modes.
template <class Visitor>
UNDULA_HOST_DEVICE void for_each_freedom(const FigureModel& model, const TreeModel& tree,
                                         Visitor&& visit) {
  for (int dof = tree.dofs.first; dof < tree.dofs.end; ++dof) {
    visit(dof);
  }
  if (const int elastic = elastic_of(model, model.links[tree.root].figure); elastic >= 0) {
    const Range modes = model.elastics[elastic].modes;
    for (int mode = modes.first; mode < modes.end; ++mode) {
      visit(model.count.dofs + mode);
    }
  }
}

/// Of all modes, in m.
UNDULA_HOST_DEVICE double* mode_positions(const Figures& figures) {
  return figures.state.positions + figures.model.count.positions;
}

UNDULA_HOST_DEVICE double* mode_velocities(const Figures& figures) {
  return figures.state.velocities + figures.model.count.dofs;
}

UNDULA_HOST_DEVICE double mass_of(const Figures& figures, const ElasticModel& body) {
  return parameters_of(figures, body.link).mass_factor * figures.model.links[body.link].mass;
}

/// Less that of the fluid which it displaces.
UNDULA_HOST_DEVICE double net_mass_of(const Figures& figures, const ElasticModel& body) {
  return mass_of(figures, body) - figures.state.conditions->fluid_density *
                                      cubed(parameters_of(figures, body.link).scale) *
                                      figures.model.shapes[body.shape].volume;
}

struct Oscillator {
  double mass;
  double damping;
  double stiffness;
};

UNDULA_HOST_DEVICE Oscillator oscillator_of(const Figures& figures, int mode) {
  const ModeModel& own = figures.model.modes[mode];
  const Material& material = figures.state.materials[own.elastic];
  const double mass = mass_of(figures, figures.model.elastics[own.elastic]);
  const double stiffness = mass * square(material.frequency) * own.stiffness_ratio;
  return {mass, material.damping_mass * mass + material.damping_stiffness * stiffness, stiffness};
}

/// How far the modes move the centre of mass, or how fast, in the world's axes. Only that of a
/// fixed body moves.
UNDULA_HOST_DEVICE Vector sway_of(const Figures& figures, const ElasticModel& body,
                                  const double* values) {
  Vector total{};
  for (int mode = body.modes.first; mode < body.modes.end; ++mode) {
    total += values[mode] * figures.model.modes[mode].mean;
  }
  return rotated(figures.space.poses[body.link].orientation, total);
}

/// What the modes hold: kinetic, elastic and gravitational energy.
UNDULA_HOST_DEVICE Vector modal_energy(const Figures& figures, const ElasticModel& body) {
  Vector total{0, 0,
               -net_mass_of(figures, body) * dot(figures.state.conditions->gravity,
                                                 sway_of(figures, body, mode_positions(figures)))};
  for (int mode = body.modes.first; mode < body.modes.end; ++mode) {
    const Oscillator own = oscillator_of(figures, mode);
    total.x += own.mass * square(mode_velocities(figures)[mode]) / 2;
    total.y += own.stiffness * square(mode_positions(figures)[mode]) / 2;
  }
  return total;
}

/// Where one of a placed figure's vertices is, with `point` its place on the link at rest.
UNDULA_HOST_DEVICE Vector vertex_in_world(const Figures& figures, int link, int vertex,
                                          const Vector& point) {
  Vector local = parameters_of(figures, link).scale * point;
  if (const int elastic = elastic_of(figures.model, figures.model.links[link].figure);
      elastic >= 0) {
    const ElasticModel& body = figures.model.elastics[elastic];
    local += superposed(figures.space.skins[body.shape], vertex,
                        mode_positions(figures) + body.modes.first);
  }
  return carried(figures.space.poses[link], local);
}

/// Points a shape at its mesh, if it has one.
UNDULA_HOST_DEVICE const Skin* dress(const Figures& figures, int index, double scale) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  const SolidModel& shape = model.shapes[index];
  if (shape.mesh < 0) {
    return nullptr;
  }
  const MeshModel& mesh = model.meshes[shape.mesh];
  Skin skin{};
  skin.mesh = &mesh;
  skin.scale = scale;
  skin.triangles = model.triangles + mesh.first_triangle;
  skin.vertices = model.mesh_points + mesh.first_vertex;
  skin.boxes = model.boxes + mesh.first_box;
  if (shape.elastic >= 0) {
    const ElasticModel& body = model.elastics[shape.elastic];
    skin.vertices = space.vertices + body.first_vertex;
    skin.boxes = space.boxes + body.first_box;
    skin.modes = model.mode_values + mesh.first_shape;
    skin.velocities = space.vertex_velocities + body.first_vertex;
    skin.first_freedom = model.count.dofs + body.modes.first;
    skin.impulses = space.mode_impulses + body.modes.first;
    skin.loads = space.mode_loads + body.modes.first;
    skin.drags = space.mode_drags + body.modes.first;
  }
  space.skins[index] = skin;
  return space.skins + index;
}

/// Gives placed elastic bodies the vertices, their velocities and the trees of boxes that go with
/// the state.
template <class Gang>
UNDULA_TEAM_CALL void deform(Gang& gang, const Figures& figures) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  for (int elastic = 0; elastic < model.count.elastics; ++elastic) {
    const ElasticModel& body = model.elastics[elastic];
    const MeshModel& mesh = model.meshes[model.shapes[body.shape].mesh];
    const double* positions = mode_positions(figures) + body.modes.first;
    const double* velocities = mode_velocities(figures) + body.modes.first;
    gang.for_each(mesh.vertex_count, [&](int vertex) {
      const Skin& skin = space.skins[body.shape];
      space.vertices[body.first_vertex + vertex] =
          model.mesh_points[mesh.first_vertex + vertex] +
          (1 / skin.scale) * superposed(skin, vertex, positions);
      space.vertex_velocities[body.first_vertex + vertex] = superposed(skin, vertex, velocities);
    });
    Bounds* boxes = space.boxes + body.first_box;
    for (int level = 1 << mesh.depth; level > 0; level /= 2) {
      gang.for_each(level, [&](int i) {
        boxes[level + i] = node_bounds(mesh, model.triangles + mesh.first_triangle,
                                       space.vertices + body.first_vertex, boxes, level + i);
      });
    }
  }
}

}  // namespace undula::tank::figure
