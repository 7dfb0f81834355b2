#include "core/scene/figure_tables.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/math/quat.hpp"
#include "core/scene/suggest.hpp"
#include "core/scene/tank_grid.hpp"

namespace undula {
namespace {

/// In cells. A wall that reaches no further into the tank lies on the tank's own, but for rounding.
constexpr double flush_tolerance = 1e-3;

Vec3<double> to_vec(const Vector3& a) {
  return {a[0], a[1], a[2]};
}

/// How far a fixed box container or plane reaches into the tank, in metres.
double reach_into(const Fluid& tank, const Fixture& fixture) {
  Quaternion q = fixture.orientation;
  normalise(q);
  const Mat3<double> axes = rotation_matrix(Quat<double>{q[0], {q[1], q[2], q[3]}});
  const Vec3<double> centre = (to_vec(tank.position) - to_vec(fixture.position)) * axes;
  // The largest coordinate of any point of the tank along a direction in the fixture's frame.
  const auto furthest = [&](const Vec3<double>& direction) {
    const Vec3<double> world = axes * direction;
    const Vec3<double> spread{std::abs(world.x), std::abs(world.y), std::abs(world.z)};
    return dot(centre, direction) + dot(spread, to_vec(tank.size)) / 2;
  };
  if (fixture.geometry.shape == Shape::plane) {
    return furthest(-1.0 * normalised(to_vec(fixture.geometry.normal)));
  }
  double reach = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const double side : {-1.0, 1.0}) {
      Vector3 outwards{};
      outwards[axis] = side;
      const double wall = fixture.scale * fixture.geometry.size[axis] / 2;
      reach = std::max(reach, furthest(to_vec(outwards)) - wall);
    }
  }
  return reach;
}

struct Checker {
  Scene& scene;
  const Places& places;
  Object object;

  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    refuse(place_of(scene, places, object, key),
           fmt::format("{}.{} {}", name_of(scene, object), key, cause));
  }

  std::string_view setting() const {
    return scene.fluid ? "in a scene with a [fluid]" : "in a scene with an [[articulation]]";
  }

  /// Whether a component of the lid's velocity is anything but zero in any world.
  bool lid_moves(const Fluid& fluid, std::size_t axis) const {
    for (const Variation& variation : scene.variations) {
      const Target target = find_varied_target(scene, variation);
      if (target.key->name != "lid_velocity") {
        continue;
      }
      for (std::size_t i = 0; i < variation.numbers.size(); ++i) {
        if (target.first + i % target.count == axis && variation.numbers[i] != 0) {
          return true;
        }
      }
    }
    return fluid.properties.lid_velocity[axis] != 0;
  }

  void check_fluid(const Fluid& fluid) const {
    if (const std::string problem = grid_problem(fluid.size, fluid.cell); !problem.empty()) {
      fail("cell", problem);
    }
    if (lid_moves(fluid, 2)) {
      fail("lid_velocity", "must have z = 0: the lid slides in its own plane");
    }
    if (fluid.slip[2] && (lid_moves(fluid, 0) || lid_moves(fluid, 1))) {
      fail("lid_velocity",
           "would move nothing, because the fluid slips on the lid; make the last "
           "of fluid.slip false");
    }
  }

  void check_drive(const Drive& drive) const {
    std::vector<std::string_view> names;
    names.reserve(scene.articulations.size());
    for (const Articulation& articulation : scene.articulations) {
      names.push_back(articulation.name);
    }
    if (names.empty()) {
      fail("articulation", "names nothing: the scene has no [[articulation]]");
    }
    if (drive.articulation.empty()) {
      fail("articulation", fmt::format("is missing: it is one of {}", fmt::join(names, ", ")));
    }
    if (std::ranges::count(names, drive.articulation) == 0) {
      fail("articulation", fmt::format("is '{}', which names no articulation; {}",
                                       drive.articulation, suggest(drive.articulation, names)));
    }
    if (drive.joints.empty() || std::ranges::count(drive.joints, "") > 0) {
      fail("joint", "is missing: it is the name of a joint of the model, or a list of names");
    }
    std::set<std::string_view> seen;
    for (const std::string& joint : drive.joints) {
      if (!seen.insert(joint).second) {
        fail("joint", fmt::format("lists '{}' twice", joint));
      }
    }
  }

  void check_body(const Body& body) const {
    const Shape shape = body.geometry.shape;
    if (shape != Shape::sphere && shape != Shape::capsule && shape != Shape::box) {
      fail(shape == Shape::mesh ? "mesh" : "shape",
           fmt::format(R"(cannot be simulated {} yet; use shape = "sphere", "capsule" or "box")",
                       setting()));
    }
    if (body.modes != 0) {
      fail("modes", fmt::format("is {}, but bodies cannot be elastic {} yet; set modes = 0",
                                body.modes, setting()));
    }
    if (!body.fix.empty()) {
      fail("fix", fmt::format(R"(cannot be used {} yet; an [[articulation]] with root = "fixed" )"
                              "stays in place",
                              setting()));
    }
  }

  void check_fixture(const Fixture& fixture) const {
    const bool container = object.table == Table::container;
    const Shape shape = fixture.geometry.shape;
    if (shape != (container ? Shape::box : Shape::plane)) {
      fail(shape == Shape::mesh ? "mesh" : "shape",
           fmt::format(R"(cannot be a wall {} yet; use a [[container]] with shape = "box" or an )"
                       R"([[obstacle]] with shape = "plane")",
                       setting()));
    }
    if (fixture.velocity != Vector3{} || fixture.angular_velocity != Vector3{}) {
      fail(fixture.velocity != Vector3{} ? "velocity" : "angular_velocity",
           fmt::format("must be zero: walls cannot move {} yet", setting()));
    }
    if (fixture.driven) {
      fail("driven", fmt::format("must be false: walls cannot move {} yet", setting()));
    }
    if (!scene.fluid) {
      return;
    }
    const double reach = reach_into(*scene.fluid, fixture);
    if (reach > flush_tolerance * scene.fluid->cell) {
      fail("position",
           fmt::format("puts a wall {:.3g} m inside the tank, where the fluid would flow through "
                       "it; remove the [[{}]], as the tank has walls of its own, or move it out",
                       reach, table_name(object.table)));
    }
  }

  void check() const {
    if (object.table == Table::drive) {
      check_drive(scene.drives[object.index]);
    } else if (!has_figures_or_fluid(scene)) {
      return;
    } else if (object.table == Table::fluid && scene.fluid) {
      check_fluid(*scene.fluid);
    } else if (object.table == Table::body) {
      check_body(scene.bodies[object.index]);
    } else if (const Fixture* fixture = fixture_of(scene, object)) {
      check_fixture(*fixture);
    } else if (object.table == Table::articulation &&
               scene.articulations[object.index].model.empty() &&
               scene.articulations[object.index].text.empty()) {
      fail("model", "is missing: it names an MJCF or URDF file");
    }
  }
};

}  // namespace

void name_drives_after_joints(Draft& draft) {
  std::vector<Drive>& drives = draft.scene.drives;
  if (drives.empty()) {
    return;
  }
  std::multiset<std::string, std::less<>> claims;
  std::vector<Drive*> unnamed;
  for (const Object object : objects_of(draft.scene)) {
    claims.emplace(name_of(draft.scene, object));
    claims.emplace(group_of(draft.scene, object));
    if (object.table == Table::drive && !draft.has(object, "name") &&
        drives[object.index].joints.size() == 1) {
      unnamed.push_back(&drives[object.index]);
      claims.insert(unnamed.back()->joints[0]);
    }
  }
  for (Drive* drive : unnamed) {
    if (const std::string& joint = drive->joints[0];
        claims.count(joint) == 1 && is_usable_name(joint)) {
      drive->name = joint;
    }
  }
}

void complete_drive(Draft& draft, Object object) {
  Scene& scene = draft.scene;
  Drive& drive = scene.drives[object.index];
  if (!draft.has(object, "articulation") && scene.articulations.size() == 1) {
    drive.articulation = scene.articulations[0].name;
  }
  for (const std::string_view key : {"stiffness", "damping"}) {
    if (drive.kind == DriveKind::torque && draft.has(object, key)) {
      scene.warnings.push_back(fmt::format("{}: {}.{} is ignored, because a torque has no servo",
                                           draft.places.at({object, key}), drive.name, key));
    }
  }
}

void check_figure_tables(Scene& scene, const Places& places) {
  for (const Object object : objects_of(scene)) {
    Checker{scene, places, object}.check();
  }
}

}  // namespace undula
