#include "core/tank/compile.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/scene_assets.hpp>

#include "core/math/arrays.hpp"
#include "core/scene/suggest.hpp"

namespace undula::tank {
namespace {

using namespace figure;

std::string describe(const std::string& source, const char* table, const std::string& name) {
  return fmt::format("{}{}{} '{}'", source, source.empty() ? "" : ": ", table, name);
}

void add_wall(const Vector& normal, const Vector& point, int fixture, FigureTables& tables) {
  tables.walls.push_back({frame_around(normal), dot(normal, point), fixture});
}

void add_room(const Pose& pose, const Vector& size, FigureTables& tables) {
  for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
    for (const double side : {1.0, -1.0}) {
      add_wall(rotated(pose.orientation, side * axis),
               carried(pose, (-side * dot(size, axis) / 2) * axis), tables.fixtures, tables);
    }
  }
}

/// The fixtures are the containers, the obstacles and the tank. A tank's walls hide all others,
/// which check_scene keeps out of it.
void add_walls(const Scene& scene, FigureTables& tables) {
  for (const auto* fixtures : {&scene.containers, &scene.obstacles}) {
    for (const Fixture& fixture : *fixtures) {
      const Pose pose{to_vec3(fixture.position), to_quat(fixture.orientation)};
      if (!scene.fluid && fixture.geometry.shape == Shape::plane) {
        add_wall(rotated(pose.orientation, normalised(to_vec3(fixture.geometry.normal))),
                 pose.position, tables.fixtures, tables);
      } else if (!scene.fluid) {
        add_room(pose, fixture.scale * to_vec3(fixture.geometry.size), tables);
      }
      ++tables.fixtures;
    }
  }
  if (scene.fluid) {
    add_room({to_vec3(scene.fluid->position), {1, {}}}, to_vec3(scene.fluid->size), tables);
  }
  ++tables.fixtures;
}

/// A sphere, capsule or box of unit density.
ArticulatedModel one_link(const Body& body) {
  const Geometry& shape = body.geometry;
  ArticulatedLink link;
  link.name = body.name;
  link.joints.emplace_back().kind = JointKind::free;
  link.shapes.push_back({shape.shape, shape.radius, shape.length, shape.size});
  if (shape.shape == Shape::box) {
    const auto& [x, y, z] = shape.size;
    link.mass = x * y * z;
    link.inertia[0] = link.mass * (y * y + z * z) / 12;
    link.inertia[4] = link.mass * (x * x + z * z) / 12;
    link.inertia[8] = link.mass * (x * x + y * y) / 12;
  } else {
    const double r = shape.radius;
    const double l = shape.shape == Shape::capsule ? shape.length : 0;
    const double caps = 4 * pi / 3 * r * r * r;
    const double cylinder = pi * r * r * l;
    link.mass = caps + cylinder;
    link.inertia[0] = link.inertia[4] =
        cylinder * (r * r / 4 + l * l / 12) + caps * (2 * r * r / 5 + l * l / 4 + 3 * l * r / 8);
    link.inertia[8] = (cylinder / 2 + 2 * caps / 5) * r * r;
  }
  return {{link}, {}};
}

ArticulatedModel read_model(const Articulation& articulation, std::vector<std::string>& warnings) {
  ArticulatedModel model = read_articulation_of(articulation);
  warnings.insert(warnings.end(), model.warnings.begin(), model.warnings.end());
  if (articulation.root == Root::model || model.links.empty()) {
    return model;
  }
  std::vector<Joint>& joints = model.links[0].joints;
  if (articulation.root == Root::fixed) {
    joints.clear();
  } else if (joints.empty() || joints[0].kind != JointKind::free) {
    joints.assign(1, {});
    joints[0].kind = JointKind::free;
  }
  return model;
}

/// Aims the forces on the last figure, while its surface is still in the model's frame.
void aim_pushes(const Scene& scene, const std::string& name, const SurfaceMesh& surface,
                FigureTables& tables) {
  const FigureLayout& layout = tables.figures.back();
  for (std::size_t index = 0; index < scene.forces.size(); ++index) {
    const Force& force = scene.forces[index];
    if (force.body != name) {
      continue;
    }
    PushModel& push = tables.pushes[index];
    push = {static_cast<int>(tables.figures.size()) - 1, -1, {}};
    if (!(layout.mass > 0) || (force.point && surface.vertices.empty())) {
      throw InputError(fmt::format("it has no {} for force '{}' to act on",
                                   layout.mass > 0 ? "shape" : "mass", force.name));
    }
    if (force.point) {
      const auto nearest = std::ranges::min_element(surface.vertices, {}, [&](const Vector3& at) {
        return length_squared(to_vec3(at) - to_vec3(*force.point));
      });
      const LinkPoint& vertex =
          tables.vertices[layout.vertices.first + (nearest - surface.vertices.begin())];
      push.link = vertex.link;
      push.point = vertex.point;
    }
  }
}

void add_to_model(const Scene& scene, const std::string& name, const ArticulatedModel& source,
                  TankModel& model) {
  FigureTables& tables = model.figures;
  add_figure(source, tables);
  SurfaceMesh& surface = model.surfaces.emplace_back(add_surface(tables));
  aim_pushes(scene, name, surface, tables);
  const FigureLayout& layout = tables.figures.back();
  Vector centre{};
  for (int link = layout.links.first; link < layout.links.end && layout.mass > 0; ++link) {
    centre += (tables.links[link].mass / layout.mass) *
              carried(drawn_pose(tables, link), tables.links[link].centre);
  }
  for (Vector3& vertex : surface.vertices) {
    vertex = {vertex[0] - centre.x, vertex[1] - centre.y, vertex[2] - centre.z};
  }
}

void add_motors(const Scene& scene, const Drive& drive, FigureTables& tables) {
  const auto owner =
      std::ranges::find(scene.articulations, drive.articulation, &Articulation::name);
  const Names& names = tables.names[scene.bodies.size() + (owner - scene.articulations.begin())];
  const std::string place = describe(drive.source, "drive", drive.name);
  for (int order = 0; order < std::ssize(drive.joints); ++order) {
    const std::string& name = drive.joints[order];
    const auto found = std::ranges::find(names.joints, name);
    if (found == names.joints.end()) {
      const std::vector<std::string_view> known(names.joints.begin(), names.joints.end());
      throw InputError(fmt::format("{}: {} has no joint '{}'; {}", place, owner->model.string(),
                                   name, known.empty() ? "it has none" : suggest(name, known)));
    }
    const int joint = names.joint_indices[found - names.joints.begin()];
    const bool ball = tables.joints[joint].kind == Freedom::ball;
    if (ball == (drive.axis == Vector3{})) {
      throw InputError(
          fmt::format(ball ? fmt::runtime("{}: '{}' is a ball joint, so it needs an axis")
                           : fmt::runtime("{}: '{}' is no ball joint, so it takes no axis"),
                      place, name));
    }
    tables.motors.push_back({tables.drives, order, joint, drive.kind == DriveKind::position,
                             ball ? normalised(to_vec3(drive.axis)) : Vector{1, 0, 0}});
  }
  ++tables.drives;
}

/// A joint with several drives, as a ball joint may have, has the target "joint:drive" for each.
void name_targets(const Scene& scene, FigureTables& tables) {
  const FigureModel model = tables.view();
  for (int figure = 0; figure < model.count.figures; ++figure) {
    Range& shown = tables.figures[figure].motors;
    shown.first = static_cast<int>(tables.shown_motors.size());
    for (int index = 0; index < model.count.motors; ++index) {
      const MotorModel& motor = tables.motors[index];
      if (figure_of(model, tables.joints[motor.joint]) != figure) {
        continue;
      }
      const Drive& drive = scene.drives[motor.drive];
      const bool shared = std::ranges::count(tables.motors, motor.joint, &MotorModel::joint) > 1;
      tables.names[figure].targets.push_back(drive.joints[motor.order] +
                                             (shared ? ":" + drive.name : ""));
      tables.shown_motors.push_back(index);
    }
    shown.end = static_cast<int>(tables.shown_motors.size());
  }
}

}  // namespace

std::string describe_figure(const Scene& scene, int figure) {
  if (figure < std::ssize(scene.bodies)) {
    return describe(scene.bodies[figure].source, "body", scene.bodies[figure].name);
  }
  const Articulation& articulation = scene.articulations[figure - scene.bodies.size()];
  return describe(articulation.source, "articulation", articulation.name);
}

TankModel compile_tank(const Scene& scene, std::vector<std::string>& warnings) {
  TankModel model;
  model.substeps = scene.simulation.substeps;
  FigureTables& tables = model.figures;
  tables.dt = scene.simulation.dt;
  tables.pushes.resize(scene.forces.size());
  add_walls(scene, tables);
  int figure = 0;
  try {
    for (; figure < std::ssize(scene.bodies); ++figure) {
      add_to_model(scene, scene.bodies[figure].name, one_link(scene.bodies[figure]), model);
    }
    for (const Articulation& articulation : scene.articulations) {
      add_to_model(scene, articulation.name, read_model(articulation, warnings), model);
      ++figure;
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", describe_figure(scene, figure), error.what()));
  }
  for (const Drive& drive : scene.drives) {
    add_motors(scene, drive, tables);
  }
  name_targets(scene, tables);
  if (figure > 1) {
    warnings.push_back(fmt::format(
        "the scene's {} bodies and articulations touch the walls, but pass through each other",
        figure));
  }
  return model;
}

}  // namespace undula::tank
