#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/compile.hpp"
#include "core/batch/placement_check.hpp"
#include "core/geometry/region.hpp"
#include "core/math/arrays.hpp"

namespace undula {
namespace {

struct Overlap {
  double depth = 0;
  int container = 0;
};

/// How far an undeformed body reaches across the walls.
Overlap initial_overlap(const WallsModel& model, const ShapeModel& shape,
                        const BodyProperties& body) {
  WallsView<double> view{};
  view.container_count = static_cast<int>(model.interiors.size());
  view.rounding = model.rounding;
  view.interiors = model.interiors.data();
  const Vec3<double> position = to_vec3(body.position);
  const double radius = body.scale * shape.radius;
  Overlap overlap;
  if (radius < clearance(view, position)) {
    return overlap;
  }
  const Mat3<double> rotation = rotation_matrix(to_quat(body.orientation));
  for (const Wall& wall : model.walls) {
    const double distance = distance_to(wall, position);
    if (distance >= radius) {
      continue;
    }
    const Vec3<double> normal = body.scale * (wall.normal * rotation);
    for (const Vector3& vertex : shape.surface.vertices) {
      const double depth = -distance - dot(normal, to_vec3(vertex));
      if (depth > overlap.depth) {
        overlap = {depth, wall.container};
      }
    }
  }
  return overlap;
}

/// The same over the moving walls, as they stand at time 0, unless `deepest` is deeper.
Overlap moving_overlap(const Model& model, const ShapeModel& shape, const BodyProperties& body,
                       Overlap deepest = {}) {
  for (const FixtureView& fixture : model.fixtures) {
    if (fixture.shape < 0 && fixture.walls > 0) {
      BodyProperties seen = body;
      const Vec3<double> local = to_vec3(body.position) - fixture.motion.position;
      seen.position = {local.x, local.y, local.z};
      const Overlap overlap = initial_overlap(model.moving_walls[fixture.walls - 1], shape, seen);
      deepest = overlap.depth > deepest.depth ? overlap : deepest;
    }
  }
  return deepest;
}

/// A shape with only the vertices that its region leaves free.
ShapeModel free_part(const ShapeModel& shape, const std::string& fix) {
  ShapeModel part;
  part.radius = shape.radius;
  const geometry::Region region(fix, shape.surface.vertices);
  for (const Vector3& vertex : shape.surface.vertices) {
    const Vec3<double> place = to_vec3(vertex) + shape.centre;
    if (!region.contains({place.x, place.y, place.z})) {
      part.surface.vertices.push_back(vertex);
    }
  }
  return part;
}

/// A fixed body may be set into a wall that stands still. `free` is its free_part. Returns a
/// warning if that part reaches into the wall too.
std::optional<std::string> check_mount(const Scene& scene, const Model& model, int index,
                                       const ShapeModel& free, const BodyProperties& body,
                                       std::string_view world) {
  const double radius = body.scale * free.radius;
  const auto fault = [&](const Overlap& overlap, std::string_view advice) {
    return fmt::format("{} is fixed{} and reaches {:.3g} m through a wall of '{}'{}",
                       describe(scene.bodies[index]), world, overlap.depth,
                       fixture_of(scene, overlap.container).name, advice);
  };
  if (const Overlap moving = moving_overlap(model, model.shape_of(index), body);
      moving.depth > settings::slop * radius) {
    throw InputError(fault(moving, ", which moves; only a still wall can hold it"));
  }
  const Overlap still = initial_overlap(model.walls, free, body);
  if (still.depth > radius) {
    throw InputError(fault(still, "; its `position` is that of its centre of mass"));
  }
  if (still.depth <= settings::slop * radius) {
    return std::nullopt;
  }
  return fault(still, " outside its fixed region; that part moves as if the wall were not there");
}

void check_against_meshes(const Scene& scene, const Model& model, std::int64_t first,
                          std::int64_t count) {
  std::vector<const SurfaceMesh*> bodies;
  bodies.reserve(model.bodies.size());
  for (const BodyLayout& body : model.bodies) {
    bodies.push_back(&model.shapes[body.shape].surface);
  }
  std::vector<const SurfaceMesh*> fixtures(model.friction_count);
  for (const FixtureView& fixture : model.fixtures) {
    if (fixture.shape >= 0) {
      fixtures[fixture.index] = &model.shapes[fixture.shape].surface;
    }
  }
  check_placement(scene, bodies, fixtures, first, count);
}

/// Whether a variation can make a world's values invalid, other than by where it puts a body. All
/// but a normal draw have had their range checked with the scene.
bool may_be_refused(const Variation& variation) {
  return variation.kind == Variation::Kind::normal || variation.key.ends_with(".start") ||
         variation.key.ends_with(".stop");
}

}  // namespace

void check_starts(const Scene& scene, const Model& model, std::int64_t first, std::int64_t count,
                  std::vector<std::string>& warnings) {
  check_against_meshes(scene, model, first, count);
  const WorldSampler sampler(scene);
  const bool varied = !scene.variations.empty();
  std::vector<bool> warned(scene.bodies.size());
  std::map<int, ShapeModel> free_parts;  // By shape.
  const bool differ =
      sampler.varies_placement() || std::ranges::any_of(scene.variations, may_be_refused);
  WorldValues values;
  for (std::int64_t world = first; world < first + (differ ? count : 1); ++world) {
    sampler.draw(world, values);
    for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
      const ShapeModel& shape = model.shape_of(static_cast<int>(index));
      const BodyProperties& body = values.bodies[index];
      if (shape.fixed) {
        const auto [part, added] = free_parts.try_emplace(model.bodies[index].shape);
        if (added) {
          part->second = free_part(shape, scene.bodies[index].fix);
        }
        const std::optional<std::string> warning =
            check_mount(scene, model, static_cast<int>(index), part->second, body,
                        varied ? fmt::format(" in world {}", world) : "");
        if (warning && !warned[index]) {
          warnings.push_back(*warning);
          warned[index] = true;
        }
        continue;
      }
      const Overlap overlap =
          moving_overlap(model, shape, body, initial_overlap(model.walls, shape, body));
      const double radius = body.scale * shape.radius;
      const bool outside = overlap.depth > settings::max_initial_overlap * radius;
      if (!outside && (overlap.depth <= settings::slop * radius || warned[index])) {
        continue;
      }
      const bool contained = overlap.container < std::ssize(scene.containers);
      const std::string place = fmt::format(
          "{} '{}'{}: at position [{:g}, {:g}, {:g}], with a radius of {:.3g} m, it reaches "
          "{:.3g} m through a wall",
          contained ? "container" : "plane", fixture_of(scene, overlap.container).name,
          varied ? fmt::format(" in world {}", world) : "", body.position[0], body.position[1],
          body.position[2], radius, overlap.depth);
      if (outside) {
        throw InputError(fmt::format("{} starts {} {}", describe(scene.bodies[index]),
                                     contained ? "outside" : "behind", place));
      }
      warnings.push_back(fmt::format("{} overlaps {}, and is eased back in",
                                     describe(scene.bodies[index]), place));
      warned[index] = true;
    }
  }
}

}  // namespace undula
