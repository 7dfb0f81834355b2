#include "core/scene/saved_modes.hpp"

#include <map>
#include <optional>

#include <undula/error.hpp>
#include <undula/modes_file.hpp>

#include "core/scene/suggest.hpp"

namespace undula {
namespace {

Body saved_body(const ModesFile& file) {
  Body body;
  body.geometry.resolution = file.resolution;
  body.poisson = file.poisson;
  body.modes = file.basis.mode_count();
  body.order = file.order;
  body.fix = file.fix;
  body.properties = {.scale = file.scale, .young = file.young, .density = file.density};
  return body;
}

/// What a modes file says of a body, or nothing for any other file.
std::optional<Body> read_saved_body(const std::filesystem::path& path, std::string_view place) {
  if (!is_modes_file(path)) {
    return std::nullopt;
  }
  try {
    return saved_body(read_modes_file(path));
  } catch (const InputError& error) {
    refuse(place, error.what());
  }
}

void adopt(Draft& draft, Object object, const Body& saved) {
  const auto take = [&](std::string_view key, auto& value, const auto& saved_value) {
    if (!draft.has(object, key)) {
      value = saved_value;
    }
  };
  if (Fixture* fixture = fixture_of(draft.scene, object)) {
    take("scale", fixture->scale, saved.properties.scale);
    return;
  }
  Body& body = draft.scene.bodies[object.index];
  take("resolution", body.geometry.resolution, saved.geometry.resolution);
  take("poisson", body.poisson, saved.poisson);
  take("modes", body.modes, saved.modes);
  take("order", body.order, saved.order);
  take("fix", body.fix, saved.fix);
  take("scale", body.properties.scale, saved.properties.scale);
  take("young", body.properties.young, saved.properties.young);
  take("density", body.properties.density, saved.properties.density);
}

}  // namespace

void adopt_saved_modes(Draft& draft) {
  std::map<std::filesystem::path, std::optional<Body>> files;
  for (const Object object : objects_of(draft.scene)) {
    const Geometry* geometry = geometry_of(draft.scene, object);
    if (geometry == nullptr || geometry->shape != Shape::mesh || !draft.has(object, "mesh")) {
      continue;
    }
    if (geometry->data) {
      if (const std::optional<ModesFile>& modes = geometry->data->modes) {
        adopt(draft, object, saved_body(*modes));
      }
      continue;
    }
    const auto [entry, added] = files.try_emplace(geometry->mesh);
    std::optional<Body>& saved = entry->second;
    if (added) {
      saved = read_saved_body(geometry->mesh, draft.places.at({object, "mesh"}));
    }
    if (saved) {
      adopt(draft, object, *saved);
    }
  }
}

}  // namespace undula
