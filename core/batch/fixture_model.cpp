#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/surface.hpp>

#include "core/batch/compile.hpp"
#include "core/crowd/fixtures.hpp"
#include "core/geometry/surface_cleaning.hpp"
#include "core/io/mesh_data.hpp"
#include "core/math/arrays.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

SurfaceMesh fixture_surface(const Geometry& geometry, std::vector<std::string>& warnings) {
  if (geometry.shape == Shape::box || geometry.shape == Shape::sphere) {
    return container_mesh(geometry);
  }
  if (geometry.shape != Shape::mesh) {
    return boundary_surface(solid_mesh(geometry).mesh);
  }
  SurfaceFile file = io::read_surface_of(geometry);
  warnings.insert(warnings.end(), file.warnings.begin(), file.warnings.end());
  // Contact needs to know the edges inside a face as such, but not which way a face points. A
  // repeated face may be the wall between two solids.
  SurfaceMesh mesh = std::move(file.mesh);
  geometry::clean_surface(mesh, geometry::DuplicateFaces::keep);
  if (mesh.triangles.empty()) {
    throw InputError(fmt::format("{}: no triangle has any area", io::mesh_name(geometry)));
  }
  return mesh;
}

/// Fixtures of the same geometry share a shape.
int find_or_read_shape(const Scene& scene, int index, Model& model,
                       std::vector<std::string>& warnings) {
  const Fixture& fixture = fixture_of(scene, index);
  for (const FixtureView& known : model.fixtures) {
    if (known.shape >= 0 && fixture_of(scene, known.index).geometry == fixture.geometry) {
      return known.shape;
    }
  }
  try {
    model.shapes.push_back(make_shape(fixture_surface(fixture.geometry, warnings)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}{}'{}': {}", fixture.source, fixture.source.empty() ? "" : ": ",
                                 fixture.name, error.what()));
  }
  return static_cast<int>(model.shapes.size()) - 1;
}

}  // namespace

const Fixture& fixture_of(const Scene& scene, int index) {
  const auto containers = static_cast<int>(scene.containers.size());
  return index < containers ? scene.containers[index] : scene.obstacles[index - containers];
}

void add_fixtures(const Scene& scene, Model& model, std::vector<std::string>& warnings) {
  constexpr Quat<double> unturned{1, {}};
  model.friction_count = static_cast<int>(scene.containers.size() + scene.obstacles.size());
  model.fixtures.push_back({-1, 0, 0, -1, 1, 0, unturned, {{}, unturned, {}, {}, 0}});
  for (int index = 0; index < model.friction_count; ++index) {
    const Fixture& fixture = fixture_of(scene, index);
    const Shape shape = fixture.geometry.shape;
    const bool convex_room =
        index < std::ssize(scene.containers) && (shape == Shape::box || shape == Shape::sphere);
    FixtureView view{.shape = -1,
                     .walls = 0,
                     .index = index,
                     .driven = fixture.driven ? model.driven_count++ : -1,
                     .scale = 1,
                     .radius = largest<double>,
                     .built_orientation = to_quat(fixture.orientation),
                     .motion = {to_vec3(fixture.position), unturned, to_vec3(fixture.velocity),
                                to_vec3(fixture.angular_velocity), 0}};
    if (fixture.driven && moves(view.motion)) {
      refuse(fixture.source,
             fmt::format("'{}' is driven, so its velocity and angular_velocity must be zero; the "
                         "host moves it by writing fixture_targets",
                         fixture.name));
    }
    if (!convex_room && shape != Shape::plane) {
      view.shape = find_or_read_shape(scene, index, model, warnings);
      view.scale = fixture.scale;
      view.radius = fixture.scale * model.shapes[view.shape].radius;
      std::swap(view.motion.orientation, view.built_orientation);
    } else if (fixture.driven || moves(view.motion)) {
      Fixture centred = fixture;
      centred.position = {};
      add_walls(centred, index, model.moving_walls.emplace_back());
      view.walls = static_cast<int>(model.moving_walls.size());
    } else {
      add_walls(fixture, index, model.walls);
      continue;
    }
    model.fixtures.push_back(view);
  }
}

}  // namespace undula
