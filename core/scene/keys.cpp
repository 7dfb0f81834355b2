#include "core/scene/keys.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/scene/copies.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Range finite;
constexpr Range positive{0, infinity, true, "above 0"};
constexpr Range not_negative{0, finite.high, false, "0 or more"};
constexpr Range fraction{0, 1, false, "from 0 to 1"};
constexpr Range small_count{0, 1e6, false, "from 0 to 1000000"};
constexpr Range poisson_range{-1, 0.5, true, "above -1 and below 0.5"};
constexpr Range order_range{1, 2, false, "1 or 2"};
constexpr Range resolution_range{0, 1000, false, "from 0 to 1000"};
constexpr Range neighbours_range{1, 4096, false, "from 1 to 4096"};
constexpr Range stride_range{1, 64, false, "from 1 to 64"};
constexpr Range tolerance_range{0, 1, true, "above 0 and below 1"};
constexpr Range iterations_range{1, 1e6, false, "from 1 to 1000000"};
constexpr Range worlds_range{1, max_worlds, false, "from 1 to 1e12 (more fit in no memory)"};

constexpr std::string_view one_clock = "all worlds of a batch step together";
constexpr std::string_view one_batch = "it describes the whole batch";
constexpr std::string_view one_basis = "all worlds share one set of mode shapes for a body";
constexpr std::string_view one_mesh = "all worlds share a body's mesh; its `scale` can vary";
constexpr std::string_view one_wall =
    "all worlds share the shape and the motion of a container or an obstacle";
constexpr std::string_view one_vertex = "all worlds share the vertex that a force acts on";
constexpr std::string_view one_grid = "all worlds share the tank's grid and how it is solved";
constexpr std::string_view one_model = "all worlds share a figure's links, joints and drives";
constexpr std::string_view no_number = "only numbers can";

template <class... Shapes>
constexpr unsigned only(Shapes... shapes) {
  return ((1U << static_cast<unsigned>(shapes)) | ...);
}

// `i` is the object's index among those of its table.
#define IN_SCENE(member) [](Scene& s, [[maybe_unused]] std::size_t i) -> Slot { return &s.member; }
#define IN_WORLD(member) \
  [](WorldValues& w, [[maybe_unused]] std::size_t i) -> Slot { return &w.member; }
#define BODY_PROPERTY(name, range) \
  {#name, IN_SCENE(bodies[i].properties.name), range, IN_WORLD(bodies[i].name)}
#define FLUID_KEY(name, range) {#name, IN_SCENE(fluid->name), range, nullptr, one_grid}
#define FLUID_PROPERTY(name, range) \
  {#name, IN_SCENE(fluid->properties.name), range, IN_WORLD(fluid.name)}
#define ARTICULATION_PROPERTY(name, range) \
  {#name, IN_SCENE(articulations[i].properties.name), range, IN_WORLD(articulations[i].name)}
#define DRIVE_PROPERTY(name, range, automatic) \
  {#name, IN_SCENE(drives[i].properties.name), range, IN_WORLD(drives[i].name), {}, ~0U, automatic}
// NOLINTBEGIN(bugprone-macro-parentheses): `list` is the name of a member.
#define GEOMETRY_KEY(list, why, name, range, shapes) \
  {#name, IN_SCENE(list[i].geometry.name), range, nullptr, why, shapes}
#define GEOMETRY_KEYS(list, why, divided)                                 \
  GEOMETRY_KEY(list, why, mesh, finite, only(Shape::mesh)),               \
      GEOMETRY_KEY(list, why, shape, finite, ~only(Shape::mesh)),         \
      GEOMETRY_KEY(list, why, size, positive, only(Shape::box)),          \
      GEOMETRY_KEY(list, why, radius, positive,                           \
                   only(Shape::sphere, Shape::capsule, Shape::torus)),    \
      GEOMETRY_KEY(list, why, length, positive, only(Shape::capsule)),    \
      GEOMETRY_KEY(list, why, tube_radius, positive, only(Shape::torus)), \
      GEOMETRY_KEY(list, why, resolution, resolution_range, divided)
#define FIXTURE_KEY(list, name, range) {#name, IN_SCENE(list[i].name), range, nullptr, one_wall}
#define FIXTURE_KEYS(list)                                                         \
  FIXTURE_KEY(list, scale, positive), FIXTURE_KEY(list, position, finite),         \
      FIXTURE_KEY(list, orientation, finite), FIXTURE_KEY(list, velocity, finite), \
      FIXTURE_KEY(list, angular_velocity, finite), FIXTURE_KEY(list, driven, finite)

// NOLINTEND(bugprone-macro-parentheses)

constexpr Key simulation_keys[] = {
    {"dt", IN_SCENE(simulation.dt), positive, nullptr, one_clock},
    {"duration", IN_SCENE(simulation.duration), not_negative, nullptr, one_clock},
    {"substeps", IN_SCENE(simulation.substeps), small_count, nullptr, one_batch},
    {"gravity", IN_SCENE(simulation.gravity), finite, IN_WORLD(gravity)},
    {"worlds", IN_SCENE(simulation.worlds), worlds_range, nullptr, one_batch},
    {"seed", IN_SCENE(simulation.seed), not_negative, nullptr, one_batch},
    {"max_neighbours", IN_SCENE(simulation.max_neighbours), neighbours_range, nullptr, one_batch},
};

constexpr Key container_keys[] = {
    {"name", IN_SCENE(containers[i].name), finite, nullptr, no_number},
    GEOMETRY_KEYS(containers, one_wall, ~only(Shape::mesh, Shape::plane)),
    FIXTURE_KEYS(containers),
    {"friction", IN_SCENE(containers[i].friction), not_negative, IN_WORLD(container_friction[i])},
};

constexpr Key obstacle_keys[] = {
    {"name", IN_SCENE(obstacles[i].name), finite, nullptr, no_number},
    GEOMETRY_KEYS(obstacles, one_wall, ~only(Shape::mesh, Shape::plane)),
    {"normal", IN_SCENE(obstacles[i].geometry.normal), finite, nullptr, one_wall,
     only(Shape::plane)},
    FIXTURE_KEYS(obstacles),
    {"friction", IN_SCENE(obstacles[i].friction), not_negative, IN_WORLD(container_friction[i])},
};

constexpr Key body_keys[] = {
    {"name", IN_SCENE(bodies[i].name), finite, nullptr, no_number},
    GEOMETRY_KEYS(bodies, one_mesh, ~only(Shape::plane)),
    {"poisson", IN_SCENE(bodies[i].poisson), poisson_range, nullptr, one_basis},
    {"modes", IN_SCENE(bodies[i].modes), small_count, nullptr, one_basis},
    {"order", IN_SCENE(bodies[i].order), order_range, nullptr, one_basis},
    {"fix", IN_SCENE(bodies[i].fix), finite, nullptr, one_basis},
    BODY_PROPERTY(scale, positive),
    BODY_PROPERTY(young, positive),
    BODY_PROPERTY(density, positive),
    BODY_PROPERTY(damping_mass, not_negative),
    BODY_PROPERTY(damping_stiffness, not_negative),
    BODY_PROPERTY(friction, not_negative),
    BODY_PROPERTY(restitution, fraction),
    BODY_PROPERTY(position, finite),
    BODY_PROPERTY(orientation, finite),
    BODY_PROPERTY(velocity, finite),
    BODY_PROPERTY(angular_velocity, finite),
};

constexpr Key force_keys[] = {
    {"name", IN_SCENE(forces[i].name), finite, nullptr, no_number},
    {"body", IN_SCENE(forces[i].body), finite, nullptr, no_number},
    {"point", IN_SCENE(forces[i].point), finite, nullptr, one_vertex},
    {"force", IN_SCENE(forces[i].pulse.force), finite, IN_WORLD(pulses[i].force)},
    {"start", IN_SCENE(forces[i].pulse.start), not_negative, IN_WORLD(pulses[i].start)},
    {"stop", IN_SCENE(forces[i].pulse.stop), not_negative, IN_WORLD(pulses[i].stop)},
};

constexpr Key fluid_keys[] = {
    FLUID_KEY(size, positive),
    FLUID_KEY(position, finite),
    FLUID_KEY(cell, positive),
    FLUID_PROPERTY(density, positive),
    FLUID_PROPERTY(viscosity, not_negative),
    FLUID_PROPERTY(friction, not_negative),
    FLUID_PROPERTY(lid_velocity, finite),
    FLUID_KEY(slip, finite),
    FLUID_KEY(boundary, finite),
    FLUID_KEY(coupling, finite),
    FLUID_KEY(stride, stride_range),
    FLUID_KEY(edge_rule, finite),
    FLUID_KEY(tolerance, tolerance_range),
    FLUID_KEY(max_iterations, iterations_range),
};

constexpr Key articulation_keys[] = {
    {"name", IN_SCENE(articulations[i].name), finite, nullptr, no_number},
    {"model", IN_SCENE(articulations[i].model), finite, nullptr, one_model},
    {"root", IN_SCENE(articulations[i].root), finite, nullptr, one_model},
    ARTICULATION_PROPERTY(scale, positive),
    ARTICULATION_PROPERTY(density, not_negative),
    ARTICULATION_PROPERTY(friction, not_negative),
    ARTICULATION_PROPERTY(position, finite),
    ARTICULATION_PROPERTY(orientation, finite),
    ARTICULATION_PROPERTY(velocity, finite),
    ARTICULATION_PROPERTY(angular_velocity, finite),
};

constexpr Key drive_keys[] = {
    {"name", IN_SCENE(drives[i].name), finite, nullptr, no_number},
    {"articulation", IN_SCENE(drives[i].articulation), finite, nullptr, no_number},
    {"joint", IN_SCENE(drives[i].joints), finite, nullptr, no_number},
    {"kind", IN_SCENE(drives[i].kind), finite, nullptr, one_model},
    {"axis", IN_SCENE(drives[i].axis), finite, nullptr, one_model},
    DRIVE_PROPERTY(offset, finite, false),
    DRIVE_PROPERTY(amplitude, finite, false),
    DRIVE_PROPERTY(frequency, finite, false),
    DRIVE_PROPERTY(phase, finite, false),
    DRIVE_PROPERTY(phase_step, finite, false),
    DRIVE_PROPERTY(ramp, not_negative, false),
    DRIVE_PROPERTY(stiffness, not_negative, true),
    DRIVE_PROPERTY(damping, not_negative, true),
    DRIVE_PROPERTY(max_torque, not_negative, false),
};

constexpr Key output_keys[] = {
    {"every", IN_SCENE(output.every), positive, nullptr, one_clock},
    {"fields", IN_SCENE(output.fields), finite, nullptr, no_number},
};

#undef FIXTURE_KEYS
#undef FIXTURE_KEY
#undef GEOMETRY_KEYS
#undef GEOMETRY_KEY
#undef DRIVE_PROPERTY
#undef ARTICULATION_PROPERTY
#undef FLUID_PROPERTY
#undef FLUID_KEY
#undef BODY_PROPERTY
#undef IN_WORLD
#undef IN_SCENE

struct TableInfo {
  std::string_view name;
  std::span<const Key> keys;
};

/// In the order of Table.
constexpr TableInfo tables[] = {{"simulation", simulation_keys},
                                {"container", container_keys},
                                {"obstacle", obstacle_keys},
                                {"body", body_keys},
                                {"force", force_keys},
                                {"fluid", fluid_keys},
                                {"articulation", articulation_keys},
                                {"drive", drive_keys},
                                {"output", output_keys}};

/// Calls `read` with an item of a repeated table.
template <class Result, class SceneType, class Read>
Result with_item(SceneType& scene, Object object, Result otherwise, Read read) {
  switch (object.table) {
    case Table::container:
      return read(scene.containers[object.index]);
    case Table::obstacle:
      return read(scene.obstacles[object.index]);
    case Table::body:
      return read(scene.bodies[object.index]);
    case Table::force:
      return read(scene.forces[object.index]);
    case Table::articulation:
      return read(scene.articulations[object.index]);
    case Table::drive:
      return read(scene.drives[object.index]);
    default:
      return otherwise;
  }
}

}  // namespace

std::span<const Key> keys_of(Table table) {
  return tables[static_cast<int>(table)].keys;
}

std::string_view table_name(Table table) {
  return tables[static_cast<int>(table)].name;
}

bool is_repeated(Table table) {
  return table != Table::simulation && table != Table::fluid && table != Table::output;
}

const Key& find_key(Table table, std::string_view name, std::string_view place) {
  std::vector<std::string_view> known;
  for (const Key& key : keys_of(table)) {
    if (key.name == name) {
      return key;
    }
    known.push_back(key.name);
  }
  if (table == Table::body) {
    if (std::ranges::count(lattice_keys, name) > 0) {
      refuse(place, fmt::format("'{}' lays out all copies of a [[body]], so it cannot vary or be "
                                "set for one copy",
                                name));
    }
    known.insert(known.end(), lattice_keys.begin(), lattice_keys.end());
  }
  const int brackets = is_repeated(table) ? 2 : 1;
  refuse(place, fmt::format("unknown key '{}' in {}{}{}; {}", name, std::string(brackets, '['),
                            table_name(table), std::string(brackets, ']'), suggest(name, known)));
}

std::vector<Object> objects_of(const Scene& scene) {
  std::vector<Object> objects;
  const auto add = [&](Table table, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      objects.push_back({table, index});
    }
  };
  add(Table::simulation, 1);
  add(Table::container, scene.containers.size());
  add(Table::obstacle, scene.obstacles.size());
  add(Table::body, scene.bodies.size());
  add(Table::force, scene.forces.size());
  add(Table::fluid, scene.fluid ? 1 : 0);
  add(Table::articulation, scene.articulations.size());
  add(Table::drive, scene.drives.size());
  add(Table::output, 1);
  return objects;
}

std::string_view name_of(const Scene& scene, Object object) {
  return with_item(scene, object, table_name(object.table),
                   [](const auto& item) { return std::string_view(item.name); });
}

std::string_view group_of(const Scene& scene, Object object) {
  return object.table == Table::body ? scene.bodies[object.index].group : std::string_view();
}

bool starts_group(const Scene& scene, Object object) {
  const std::string_view group = group_of(scene, object);
  return !group.empty() && (object.index == 0 || scene.bodies[object.index - 1].group != group);
}

std::string_view source_of(const Scene& scene, Object object) {
  if (object.table == Table::fluid && scene.fluid) {
    return scene.fluid->source;
  }
  return with_item(scene, object, std::string_view(),
                   [](const auto& item) { return std::string_view(item.source); });
}

Fixture* fixture_of(Scene& scene, Object object) {
  if (object.table == Table::container) {
    return &scene.containers[object.index];
  }
  return object.table == Table::obstacle ? &scene.obstacles[object.index] : nullptr;
}

std::size_t world_index(const Scene& scene, Object object) {
  return object.index + (object.table == Table::obstacle ? scene.containers.size() : 0);
}

Geometry* geometry_of(Scene& scene, Object object) {
  if (Fixture* fixture = fixture_of(scene, object)) {
    return &fixture->geometry;
  }
  return object.table == Table::body ? &scene.bodies[object.index].geometry : nullptr;
}

bool applies(const Key& key, Scene& scene, Object object) {
  const Geometry* geometry = geometry_of(scene, object);
  return geometry == nullptr || (key.shapes & only(geometry->shape)) != 0;
}

std::span<const std::string_view> words_for(Shape) {
  return shape_names;
}

std::span<const std::string_view> words_for(FluidBoundary) {
  static constexpr std::string_view words[] = {"cut-cell", "voxel"};
  return words;
}

std::span<const std::string_view> words_for(FluidCoupling) {
  static constexpr std::string_view words[] = {"exact", "sampled"};
  return words;
}

std::span<const std::string_view> words_for(Root) {
  static constexpr std::string_view words[] = {"model", "free", "fixed"};
  return words;
}

std::span<const std::string_view> words_for(DriveKind) {
  static constexpr std::string_view words[] = {"position", "torque"};
  return words;
}

std::span<double> reals_in(const Slot& slot) {
  if (const auto* real = std::get_if<double*>(&slot)) {
    return {*real, 1};
  }
  if (const auto* vector = std::get_if<Vector3*>(&slot)) {
    return **vector;
  }
  if (const auto* quaternion = std::get_if<Quaternion*>(&slot)) {
    return **quaternion;
  }
  if (const auto* optional = std::get_if<std::optional<Vector3>*>(&slot)) {
    if (std::optional<Vector3>& point = **optional) {
      return *point;
    }
  }
  return {};
}

std::string_view components_of(const Slot& slot) {
  if (std::holds_alternative<Quaternion*>(slot)) {
    return "wxyz";
  }
  const bool vector = std::holds_alternative<Vector3*>(slot) ||
                      std::holds_alternative<std::optional<Vector3>*>(slot);
  return vector ? "xyz" : "";
}

}  // namespace undula
