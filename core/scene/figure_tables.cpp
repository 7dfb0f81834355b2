#include "core/scene/figure_tables.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/scene/suggest.hpp"
#include "core/scene/tank_grid.hpp"

namespace undula {
namespace {

struct Checker : ObjectChecker {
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

  void check_fixture(const Fixture& fixture) const {
    if (fixture.velocity != Vector3{} || fixture.angular_velocity != Vector3{}) {
      fail(fixture.velocity != Vector3{} ? "velocity" : "angular_velocity",
           fmt::format("must be zero: walls cannot move {}", setting()));
    }
    if (fixture.driven) {
      fail("driven", fmt::format("must be false: walls cannot move {}", setting()));
    }
  }

  void check() const {
    if (object.table == Table::drive) {
      check_drive(scene.drives[object.index]);
    } else if (!has_figures_or_fluid(scene)) {
      return;
    } else if (object.table == Table::fluid && scene.fluid) {
      check_fluid(*scene.fluid);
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
    Checker{{scene, places, object}}.check();
  }
}

}  // namespace undula
