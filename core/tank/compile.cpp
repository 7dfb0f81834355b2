#include "core/tank/compile.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/scene_assets.hpp>

#include "core/batch/compile.hpp"
#include "core/math/arrays.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/scene/suggest.hpp"
#include "core/tank/fixtures.hpp"
#include "core/tank/meshes.hpp"

namespace undula::tank {
namespace {

using namespace figure;

std::string describe(const std::string& source, const char* table, const std::string& name) {
  return fmt::format("{}{}{} '{}'", source, source.empty() ? "" : ": ", table, name);
}

/// A sphere, capsule or box of unit density.
ArticulatedModel one_link(const Body& body) {
  const Geometry& shape = body.geometry;
  ArticulatedLink link;
  link.name = body.name;
  if (body.fix.empty()) {
    link.joints.emplace_back().kind = JointKind::free;
  }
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

/// Analyses the bodies that are meshes, and reads the fixtures.
void read_meshes(const Scene& scene, int threads, const ModalCallback& on_progress,
                 TankModel& model, std::vector<std::string>& warnings) {
  Scene meshes;
  meshes.containers = scene.containers;
  meshes.obstacles = scene.obstacles;
  std::ranges::copy_if(scene.bodies, std::back_inserter(meshes.bodies), is_meshed);
  ModelBuilder builder(meshes);
  if (!meshes.bodies.empty()) {
    builder.add_modes(threads, on_progress);
  }
  auto next = builder.model().bodies.begin();
  for (const Body& body : scene.bodies) {
    model.body_shapes.push_back(is_meshed(body) ? next++->shape : -1);
  }
  warnings.insert(warnings.end(), builder.warnings().begin(), builder.warnings().end());
  model.meshes = std::make_shared<const Model>(std::move(builder.model()));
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

/// Aims the forces on the last figure. Their points are `origin` further on than its surface's.
void aim_pushes(const Scene& scene, const std::string& name, const SurfaceMesh& surface,
                const Vector& origin, FigureTables& tables) {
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
        return length_squared(origin + to_vec3(at) - to_vec3(*force.point));
      });
      push.vertex = static_cast<int>(nearest - surface.vertices.begin());
      const LinkPoint& vertex = tables.vertices[layout.vertices.first + push.vertex];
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
  aim_pushes(scene, name, surface, {}, tables);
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

void add_body(const Scene& scene, int index, MeshLibrary& library, TankModel& model) {
  const Body& body = scene.bodies[index];
  if (model.body_shapes[index] < 0) {
    return add_to_model(scene, body.name, one_link(body), model);
  }
  const ShapeModel& shape = model.meshes->shapes[model.body_shapes[index]];
  add_mesh_body(body.name, shape, library.find(shape, MeshUse::body), model.figures);
  aim_pushes(scene, body.name, model.surfaces.emplace_back(shape.surface), shape.centre,
             model.figures);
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

const std::string& name_of_figure(const Scene& scene, int figure) {
  const auto bodies = std::ssize(scene.bodies);
  return figure < bodies ? scene.bodies[figure].name : scene.articulations[figure - bodies].name;
}

std::string describe_figure(const Scene& scene, int figure) {
  if (figure < std::ssize(scene.bodies)) {
    return describe(scene.bodies[figure].source, "body", scene.bodies[figure].name);
  }
  const Articulation& articulation = scene.articulations[figure - scene.bodies.size()];
  return describe(articulation.source, "articulation", articulation.name);
}

TankModel compile_tank(const Scene& scene, std::vector<std::string>& warnings, int threads,
                       const ModalCallback& on_progress) {
  TankModel model;
  model.substeps = scene.simulation.substeps;
  FigureTables& tables = model.figures;
  tables.dt = scene.simulation.dt;
  tables.substeps = scene.simulation.substeps;
  tables.bodies = static_cast<int>(scene.bodies.size());
  tables.pushes.resize(scene.forces.size());
  const auto for_figure = [&](int figure, const auto& work) {
    try {
      work();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", describe_figure(scene, figure), error.what()));
    }
  };
  // A bad model is refused before the slow eigen-solves.
  std::vector<ArticulatedModel> sources;
  for (const Articulation& articulation : scene.articulations) {
    for_figure(tables.bodies + static_cast<int>(sources.size()),
               [&] { sources.push_back(read_model(articulation, warnings)); });
  }
  read_meshes(scene, threads, on_progress, model, warnings);
  add_walls(scene, tables);
  MeshLibrary library(tables);
  for (int figure = 0; figure < tables.bodies + std::ssize(sources); ++figure) {
    for_figure(figure, [&] {
      figure < tables.bodies ? add_body(scene, figure, library, model)
                             : add_to_model(scene, name_of_figure(scene, figure),
                                            sources[figure - tables.bodies], model);
    });
  }
  add_obstacles(scene, *model.meshes, library, tables);
  make_room_for_contacts(scene, tables);
  for (const Drive& drive : scene.drives) {
    add_motors(scene, drive, tables);
  }
  name_targets(scene, tables);
  return model;
}

}  // namespace undula::tank
