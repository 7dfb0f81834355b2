#include "core/tank/fixtures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "core/batch/compile.hpp"
#include "core/figure/ghosts.hpp"
#include "core/figure/host.hpp"
#include "core/math/arrays.hpp"
#include "core/scene/suggest.hpp"

namespace undula::tank {
namespace {

using namespace figure;

/// In cells. A wall that reaches no further into the tank lies on the tank's own, but for rounding.
constexpr double flush_tolerance = 1e-3;

/// Room for a pair's candidates, and for the directions that contacts hold in a fluid.
constexpr int most_candidates = 2048;
constexpr int most_holds = 1024;

Pose pose_of(const Fixture& fixture) {
  return {to_vec3(fixture.position), to_quat(fixture.orientation)};
}

bool is_wall(const Scene& scene, int index) {
  const Shape shape = fixture_of(scene, index).geometry.shape;
  return shape == (index < std::ssize(scene.containers) ? Shape::box : Shape::plane);
}

void add_wall(const Vector& normal, const Vector& point, FigureTables& tables) {
  tables.walls.push_back({frame_around(normal), dot(normal, point), tables.fixtures});
}

void add_room(const Pose& pose, const Vector& size, FigureTables& tables) {
  for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
    for (const double side : {1.0, -1.0}) {
      add_wall(rotated(pose.orientation, side * axis),
               carried(pose, (-side * dot(size, axis) / 2) * axis), tables);
    }
  }
}

bool reaches_into(const Fluid& tank, const HalfSpace& wall) {
  const Vector normal = wall.axes.x;
  const double lowest = dot(normal, to_vec3(tank.position)) -
                        dot(larger(normal, -1.0 * normal), to_vec3(tank.size)) / 2;
  return wall.offset - lowest > flush_tolerance * tank.cell;
}

/// The shortest turn that takes z to a direction.
Rotation turn_to(const Vector& direction) {
  const Vector axis = cross(Vector{0, 0, 1}, direction);
  const double sine = length(axis);
  return rotation_by(std::atan2(sine, direction.z) *
                     (sine > 0 ? (1 / sine) * axis : Vector{1, 0, 0}));
}

SolidModel obstacle_of(const Scene& scene, int index, const Model& meshes, MeshLibrary& library,
                       const FigureTables& tables) {
  const Fixture& fixture = fixture_of(scene, index);
  const Geometry& geometry = fixture.geometry;
  const bool container = index < std::ssize(scene.containers);
  SolidModel solid{};
  if (geometry.shape == Shape::mesh || geometry.shape == Shape::torus) {
    const auto view = std::ranges::find_if(meshes.fixtures, [&](const FixtureView& own) {
      return own.shape >= 0 && own.index == index;
    });
    const ShapeModel& shape = meshes.shapes[view->shape];
    solid.kind = ShapeKind::mesh;
    solid.mesh = library.find(shape, container ? MeshUse::container : MeshUse::obstacle);
    solid.radius = fixture.scale * shape.radius;
    solid.scale = fixture.scale;
    if (container && tables.meshes[solid.mesh].sheet) {
      refuse(fixture.source,
             fmt::format("container '{}' is not closed; close its holes, or make it "
                         "an [[obstacle]], which may be open",
                         fixture.name));
    }
  } else {
    Vector3 size = geometry.size;
    std::ranges::transform(size, size.begin(), [&](double edge) { return fixture.scale * edge; });
    solid = make_solid(
        {geometry.shape, fixture.scale * geometry.radius, fixture.scale * geometry.length, size},
        -1);
  }
  solid.link = -1;
  solid.frame = pose_of(fixture);
  solid.fixture = index;
  solid.hollow = container;
  return solid;
}

/// Cuts a box down to the part that is near the tank, as its sampling array grows with its area.
void trim_to(const Fluid& tank, SolidModel& box) {
  const Vector centre =
      rotated(reversed(box.frame.orientation), to_vec3(tank.position) - box.frame.position);
  const Vector reach = length(to_vec3(tank.size)) * Vector{1, 1, 1};
  const Vector low = larger(-1.0 * box.half, centre - reach);
  const Vector high = smaller(box.half, centre + reach);
  if (low.x < high.x && low.y < high.y && low.z < high.z) {
    box.frame.position = carried(box.frame, 0.5 * (low + high));
    box.half = 0.5 * (high - low);
    box.radius = length(box.half);
  }
}

/// Whether `is_solid` holds at each point of a lattice, which has a point at `first`.
template <class Test>
bool all_solid(const Vector& first, const Vector& spacing, const std::array<int, 3>& counts,
               Test is_solid) {
  for (int k = 0; k < counts[2]; ++k) {
    for (int j = 0; j < counts[1]; ++j) {
      for (int i = 0; i < counts[0]; ++i) {
        if (!is_solid(first + Vector{i * spacing.x, j * spacing.y, k * spacing.z})) {
          return false;
        }
      }
    }
  }
  return true;
}

/// A convex obstacle does so if it holds the tank's corners, and any other solid if it holds the
/// centres of all cells.
bool fills(const Fluid& tank, const SolidModel& solid, const FigureTables& tables) {
  PlacedShape shape{solid.kind,
                    -1,
                    0,
                    solid.half,
                    solid.frame.position,
                    rotation_matrix(solid.frame.orientation),
                    solid.hollow};
  const Vector size = to_vec3(tank.size);
  const Vector corner = to_vec3(tank.position) - 0.5 * size;
  if (solid.mesh < 0 && !solid.hollow) {
    return all_solid(corner, size, {2, 2, 2}, [&](const Vector& point) {
      return signed_distance(shape, point) < flush_tolerance * tank.cell;
    });
  }
  Skin skin{};
  if (solid.mesh >= 0) {
    skin.mesh = &tables.meshes[solid.mesh];
    skin.scale = solid.scale;
    skin.triangles = &tables.triangles[skin.mesh->first_triangle];
    skin.vertices = &tables.mesh_points[skin.mesh->first_vertex];
    skin.boxes = &tables.boxes[skin.mesh->first_box];
    shape.skin = &skin;
  }
  const auto cells = [&](double edge) {
    return max(1, static_cast<int>(std::lround(edge / tank.cell)));
  };
  const Vector cell = tank.cell * Vector{1, 1, 1};
  return all_solid(corner + 0.5 * cell, cell, {cells(size.x), cells(size.y), cells(size.z)},
                   [&](const Vector& point) {
                     return solid.mesh < 0
                                ? signed_distance(shape, point) < 0
                                : encloses<HostGang>(skin, to_skin(shape, point)) != solid.hollow;
                   });
}

void fit_to_tank(const Scene& scene, const Fluid& tank, const FigureTables& tables,
                 SolidModel& shape) {
  if (fills(tank, shape, tables)) {
    const Fixture& fixture = fixture_of(scene, shape.fixture);
    refuse(fixture.source,
           fmt::format("'{}' leaves no room for the fluid: the whole tank lies on its solid side",
                       fixture.name));
  }
  if (shape.kind == ShapeKind::box) {
    trim_to(tank, shape);
  } else if (shape.kind >= ShapeKind::mesh) {
    // Nothing is interpolated on what stands still, so the smallest sampling array serves.
    shape.half = {tank.cell, tank.cell, 0};
  }
}

/// The most contacts that two shapes can have.
int most_contacts(const SolidModel& a, const SolidModel& b) {
  constexpr int of_sphere_and_mesh = 3;
  constexpr int of_capsule = 4;
  const auto either = [&](ShapeKind kind) {
    return a.kind == kind || (b.kind == kind && !b.hollow);
  };
  if (either(ShapeKind::sphere)) {
    return either(ShapeKind::mesh) || b.mesh >= 0 ? of_sphere_and_mesh : 1;
  }
  return either(ShapeKind::capsule) && a.mesh < 0 && b.mesh < 0 ? of_capsule : max_pair_contacts;
}

}  // namespace

void add_walls(const Scene& scene, FigureTables& tables) {
  for (; tables.fixtures < std::ssize(scene.containers) + std::ssize(scene.obstacles);
       ++tables.fixtures) {
    if (!is_wall(scene, tables.fixtures)) {
      continue;
    }
    const Fixture& fixture = fixture_of(scene, tables.fixtures);
    const Pose pose = pose_of(fixture);
    if (fixture.geometry.shape == Shape::plane) {
      add_wall(rotated(pose.orientation, normalised(to_vec3(fixture.geometry.normal))),
               pose.position, tables);
    } else {
      add_room(pose, fixture.scale * to_vec3(fixture.geometry.size), tables);
    }
  }
  if (scene.fluid) {
    const Fluid& tank = *scene.fluid;
    std::erase_if(tables.walls, [&](const HalfSpace& wall) { return !reaches_into(tank, wall); });
    add_room({to_vec3(tank.position), {1, {}}}, to_vec3(tank.size), tables);
  }
  ++tables.fixtures;
}

void add_obstacles(const Scene& scene, const Model& meshes, MeshLibrary& library,
                   FigureTables& tables) {
  const auto moving = std::ssize(tables.shapes);
  const bool meshed = !tables.meshes.empty();
  const int tank = tables.fixtures - 1;
  for (int index = 0; index < tank; ++index) {
    if (!is_wall(scene, index)) {
      tables.shapes.push_back(obstacle_of(scene, index, meshes, library, tables));
    }
  }
  for (const HalfSpace& wall : tables.walls) {
    if (meshed || (scene.fluid && wall.fixture != tank)) {
      const Pose pose{wall.offset * wall.axes.x, turn_to(wall.axes.x)};
      tables.shapes.push_back({ShapeKind::plane, -1, {}, pose, 0, 0, -1, -1, wall.fixture});
    }
  }
  for (SolidModel& shape : std::span(tables.shapes).subspan(moving)) {
    if (scene.fluid && shape.fixture != tank) {
      fit_to_tank(scene, *scene.fluid, tables, shape);
    }
  }
  tables.obstacles = static_cast<int>(std::ssize(tables.shapes) - moving);
}

int wet_shapes(const FigureTables& tables) {
  return static_cast<int>(std::ranges::count_if(tables.shapes, [&](const SolidModel& shape) {
    return shape.fixture != tables.fixtures - 1;
  }));
}

void make_room_for_contacts(const Scene& scene, FigureTables& tables) {
  const FigureModel model = tables.view();
  const Counts& count = model.count;
  const std::int64_t neighbours = scene.simulation.max_neighbours;
  // A quarter of a shape's neighbours may touch it, and each contact belongs to two shapes. Beside
  // those it may lie between two fixtures, and any one shape between the six walls of a box.
  constexpr std::int64_t walls_of_box = 6;
  std::int64_t limit = walls_of_box * max_pair_contacts;
  for (const SolidModel& shape : std::span(tables.shapes).first(count.shapes)) {
    const std::int64_t each = max(4, most_contacts(shape, shape));
    limit += neighbours * each / 8 + min(2, tables.obstacles) * each;
  }
  limit = min<std::int64_t>(limit, largest<int> / 2);
  std::int64_t contacts = 0;
  for (int first = 0; first < count.shapes && contacts < limit; ++first) {
    for (int second = first + 1; second < count.solids; ++second) {
      contacts += can_touch(model, first, second)
                      ? most_contacts(model.shapes[first], model.shapes[second])
                      : 0;
    }
  }
  if (contacts == 0) {
    return;
  }
  int modes = 0;
  for (const MeshModel& mesh : tables.meshes) {
    modes = max(modes, mesh.mode_count);
  }
  int shapes = 1;  // Of the figure with the most: it counts as one neighbour.
  for (int figure = 0; figure < count.figures; ++figure) {
    const Range own = shapes_of_figure(model, figure);
    shapes = max(shapes, own.end - own.first);
  }
  constexpr int of_two_boxes = 2 * 8 + 2 * 12 + 2 * 2 * 12;  // Corners, edges and sunken edges.
  ContactRoom& room = tables.room;
  room.neighbours = static_cast<int>(min<std::int64_t>(neighbours * shapes, count.solids - 1));
  room.candidates = count.meshes > 0 ? most_candidates : of_two_boxes;
  room.contacts = static_cast<int>(min(contacts, limit)) + count.figures;
  room.columns = 2 * (count.max_chain + modes);
  // A hold stiffens some direction at least tenfold, and none by more than about stiff_ratio.
  constexpr int holds_per_freedom = 6;
  const int holds = 3 * min(room.contacts - count.figures, most_holds);
  room.holds =
      scene.fluid ? std::min({most_holds, holds, holds_per_freedom * freedoms_of(count)}) : 0;
}

}  // namespace undula::tank
