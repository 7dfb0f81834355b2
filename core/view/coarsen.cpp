#include "core/view/coarsen.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <undula/surface.hpp>

namespace undula::view {
namespace {

/// A float for each coordinate, 32 bits for each corner and 16 for each number of a mode.
double bytes_of(const Form& form) {
  return static_cast<double>(12 * (form.surface.vertices.size() + form.surface.triangles.size()) +
                             2 * form.modes.size());
}

/// Merges the vertices in each cube of a grid into the first of them.
Form clustered(const Form& form, double edge) {
  Form result = {{}, form.mode_count, {}, form.volume, form.normal, form.fixed};
  std::map<Vector3, std::int32_t> cubes;
  std::vector<std::int32_t> merged;
  std::vector<std::size_t> kept;
  for (const Vector3& vertex : form.surface.vertices) {
    const Vector3 cube{std::floor(vertex[0] / edge), std::floor(vertex[1] / edge),
                       std::floor(vertex[2] / edge)};
    const auto [entry, added] = cubes.try_emplace(cube, static_cast<std::int32_t>(kept.size()));
    if (added) {
      kept.push_back(merged.size());
      result.surface.vertices.push_back(vertex);
    }
    merged.push_back(entry->second);
  }
  std::set<std::array<std::int32_t, 3>> triangles;
  for (const auto& [a, b, c] : form.surface.triangles) {
    std::array corners{merged[a], merged[b], merged[c]};
    if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
      std::ranges::rotate(corners, std::ranges::min_element(corners));
      triangles.insert(corners);
    }
  }
  result.surface.triangles.assign(triangles.begin(), triangles.end());
  for (int mode = 0; mode < form.mode_count; ++mode) {
    for (const std::size_t vertex : kept) {
      const float* shape = &form.modes[3 * (mode * merged.size() + vertex)];
      result.modes.insert(result.modes.end(), shape, shape + 3);
    }
  }
  return result;
}

Form thinned(const Form& form, double bytes) {
  constexpr double fewest_cubes = 2;  // Along the longest side.
  const double size = std::ranges::max(bounding_size(form.surface));
  const auto vertices = static_cast<double>(form.surface.vertices.size());
  // A surface meets a number of cubes that grows with their square.
  double cubes = std::sqrt(vertices * bytes / bytes_of(form));
  while (true) {
    Form result = clustered(form, size / std::max(cubes, fewest_cubes));
    if (bytes_of(result) <= bytes || cubes <= fewest_cubes) {
      return result;
    }
    cubes *= 0.95 * std::sqrt(bytes / bytes_of(result));
  }
}

}  // namespace

bool coarsen(Stage& stage, double bytes) {
  std::vector<Form*> forms;
  forms.reserve(stage.forms.size());
  for (Form& form : stage.forms) {
    forms.push_back(&form);
  }
  std::ranges::sort(forms, {}, [](const Form* form) { return std::pair(bytes_of(*form), form); });
  bool changed = false;
  // Each gets an equal share of what the smaller ones have left.
  for (std::size_t done = 0; done < forms.size(); ++done) {
    const double share = std::max(bytes, 0.0) / static_cast<double>(forms.size() - done);
    if (bytes_of(*forms[done]) > share) {
      *forms[done] = thinned(*forms[done], share);
      changed = true;
    }
    bytes -= bytes_of(*forms[done]);
  }
  return changed;
}

}  // namespace undula::view
