#include "core/run/array_requests.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/results.hpp>

#include "core/scene/keys.hpp"

namespace undula {
namespace {

/// What there is one file for.
enum class Owner { scene, fluid, body, articulation, body_or_articulation, figure_in_fluid };

struct OutputField {
  std::string_view name;
  Field field;
  Owner owner;

  bool is_per_body() const { return owner != Owner::scene && owner != Owner::fluid; }
  bool needs_fluid() const { return owner == Owner::fluid || owner == Owner::figure_in_fluid; }
};

constexpr OutputField output_fields[] = {
    {"position", Field::position, Owner::scene},
    {"orientation", Field::orientation, Owner::scene},
    {"velocity", Field::velocity, Owner::scene},
    {"angular_velocity", Field::angular_velocity, Owner::scene},
    {"energy", Field::energy, Owner::scene},
    {"contact_force", Field::contact_impulse, Owner::scene},
    {"modal", Field::modal, Owner::body},
    {"vertices", Field::vertices, Owner::body_or_articulation},
    {"joints", Field::joints, Owner::articulation},
    {"joint_velocities", Field::joint_velocities, Owner::articulation},
    {"links", Field::link_poses, Owner::articulation},
    {"fluid_force", Field::fluid_impulse, Owner::figure_in_fluid},
    {"fluid_velocity", Field::fluid_velocity, Owner::fluid},
    {"pressure", Field::pressure, Owner::fluid}};
static_assert(std::ranges::equal(output_fields, output_field_names, {}, &OutputField::name));

bool is_listed(const Scene& scene, const OutputField& output) {
  return std::ranges::count(scene.output.fields, output.name) > 0;
}

std::vector<ArrayRequest> requests_for(const Scene& scene, const OutputField& output) {
  if (!is_listed(scene, output) || (output.needs_fluid() && !scene.fluid)) {
    return {};
  }
  if (!output.is_per_body()) {
    return {{fmt::format("{}.npy", output.name), output.field}};
  }
  const std::vector<std::string> names = body_names_of(scene);
  const std::size_t first = output.owner == Owner::articulation ? scene.bodies.size() : 0;
  const std::size_t end = output.owner == Owner::body ? scene.bodies.size() : names.size();
  std::vector<ArrayRequest> requests;
  for (std::size_t body = first; body < end; ++body) {
    requests.push_back(
        {array_file_name(output.name, names[body]), output.field, static_cast<int>(body),
         output.field == Field::vertices ? array_file_name("triangles", names[body]) : "",
         output.name});
  }
  return requests;
}

}  // namespace

std::vector<std::string> body_names_of(const Scene& scene) {
  std::vector<std::string> names;
  std::ranges::transform(scene.bodies, std::back_inserter(names), &Body::name);
  std::ranges::transform(scene.articulations, std::back_inserter(names), &Articulation::name);
  return names;
}

std::vector<ArrayRequest> requests_of(const Scene& scene) {
  std::vector<ArrayRequest> requests;
  for (const OutputField& output : output_fields) {
    std::ranges::move(requests_for(scene, output), std::back_inserter(requests));
  }
  return requests;
}

std::vector<std::string> array_files(const Scene& scene) {
  std::vector<std::string> files;
  if (!scene.output.fields.empty()) {
    files.emplace_back("time.npy");
  }
  for (const ArrayRequest& request : requests_of(scene)) {
    files.push_back(request.file);
    if (!request.triangles_file.empty()) {
      files.push_back(request.triangles_file);
    }
  }
  return files;
}

std::vector<std::string> unmet_fields(const Scene& scene) {
  std::vector<std::string> warnings;
  for (const OutputField& output : output_fields) {
    if (is_listed(scene, output) && requests_for(scene, output).empty()) {
      const std::string_view lacking = output.needs_fluid() && !scene.fluid  ? "[fluid]"
                                       : output.owner == Owner::articulation ? "[[articulation]]"
                                                                             : "[[body]]";
      warnings.push_back(
          fmt::format("output.fields lists '{}', but the scene has no {}, so no "
                      "such file is written",
                      output.name, lacking));
    }
  }
  return warnings;
}

std::vector<std::string> common_array_files() {
  std::vector<std::string> files{"time.npy"};
  for (const OutputField& output : output_fields) {
    if (output.owner == Owner::scene) {
      files.push_back(fmt::format("{}.npy", output.name));
    }
  }
  return files;
}

bool is_array_file(std::string_view name) {
  const auto matches = [&](const OutputField& output) {
    return name.starts_with(fmt::format("{}{}", output.name, output.is_per_body() ? '_' : '.'));
  };
  return name.ends_with(".npy") && name.find('/') == name.npos &&
         (name.starts_with("triangles_") || name.starts_with("draws_") ||
          name.starts_with("params_") || std::ranges::any_of(output_fields, matches));
}

}  // namespace undula
