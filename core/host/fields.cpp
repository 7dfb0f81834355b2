#include "core/host/fields.hpp"

#include <fmt/core.h>
#include <undula/batch.hpp>
#include <undula/error.hpp>

#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// In the order of Field.
constexpr FieldTraits fields[] = {
    {"position", false, true, true},
    {"orientation", false, true, true},
    {"velocity", false, true, true},
    {"angular_velocity", false, true, true},
    {"energy", false, true, false},
    {"contact_impulse", false, true, false},
    {"modal", true, true, true},
    {"vertices", true, true, false},
    {"joints", true, true, true},
    {"joint_velocities", true, true, true},
    {"link_poses", true, true, false},
    {"fluid_impulse", true, true, false},
    {"fluid_velocity", false, true, true},
    {"pressure", false, true, false},
    {"modal_velocity", true, true, true},
    {"normals", true, true, false},
    {"time", false, true, false},
    {"status", false, true, false, Content::integer},
    {"episode", false, true, true, Content::integer},
    {"force", false, true, true},
    {"torque", false, true, true},
    {"vertex_forces", true, false, true},
    {"enabled", false, true, true, Content::flag},
    {"joint_targets", true, true, true},
    {"joint_forces", true, true, true},
    {"fixture_poses", false, true, true},
    {"fixture_targets", false, true, true},
};
static_assert(std::ssize(fields) == static_cast<int>(Field::fixture_targets) + 1);

}  // namespace

const FieldTraits& traits_of(Field field) {
  const auto index = static_cast<int>(field);
  if (index < 0 || index >= std::ssize(fields)) {
    throw InputError(fmt::format("there is no field {}", index));
  }
  return fields[index];
}

std::string_view field_name(Field field) {
  return traits_of(field).name;
}

Field field_named(std::string_view name) {
  std::vector<std::string_view> known;
  for (const FieldTraits& traits : fields) {
    if (traits.name == name) {
      return static_cast<Field>(known.size());
    }
    known.push_back(traits.name);
  }
  throw InputError(fmt::format("unknown field '{}'; {}", name, suggest(name, known)));
}

bool is_of_one_body(Field field) {
  return traits_of(field).of_one_body;
}

}  // namespace undula
