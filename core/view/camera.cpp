#include "core/view/camera.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/batch/compile.hpp"
#include "core/math/arrays.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/scene/world_sampler.hpp"

namespace undula::view {
namespace {

/// Leaves room for sums of squares in single precision. False for NaN.
bool is_drawable(double value) {
  return std::abs(value) < 1e15;
}

Placement fixture_placement(const Fixture& fixture, double time) {
  const Vec3<double> spin = to_vec3(fixture.angular_velocity);
  const double speed = length(spin);
  const double half = speed * time / 2;
  const Quat<double> turn{std::cos(half), (speed > 0 ? std::sin(half) / speed : 0.0) * spin};
  return {to_vec3(fixture.position) + time * to_vec3(fixture.velocity),
          turn * to_quat(fixture.orientation)};
}

double radius_of(const Form& form) {
  double radius = 0;
  for (const Vector3& vertex : form.surface.vertices) {
    radius = std::max(radius, length(to_vec3(vertex)));
  }
  return radius;
}

}  // namespace

Camera::Camera(const Stage& stage, Batch& batch, std::int64_t world)
    : stage_(stage),
      batch_(batch),
      world_(world),
      scales_(stage.parts.size(), 1),
      root_masses_(stage.parts.size()),
      placements_(stage.parts.size()),
      coordinates_(stage.coordinate_count) {
  const Scene& scene = batch.scene();
  WorldValues values;
  WorldSampler(scene).draw(batch.first_world() + world, values);
  const auto bodies = static_cast<int>(scene.bodies.size());
  for (std::size_t index = 0; index < stage.parts.size(); ++index) {
    const Part& part = stage.parts[index];
    if (part.role == Role::tank) {
      placements_[index].position = to_vec3(scene.fluid.value_or(Fluid{}).position);
    } else if (part.is_fixture()) {
      scales_[index] = fixture_of(scene, part.owner).scale;
    } else if (part.owner >= bodies) {
      scales_[index] = values.articulations[part.owner - bodies].scale;
    } else {
      const BodyProperties& body = values.bodies[part.owner];
      scales_[index] = body.scale;
      root_masses_[index] =
          std::sqrt(body.density * std::pow(body.scale, 3) * stage.forms[part.form].volume);
    }
  }
  take(0);
  size_planes();
}

template <class Real>
std::vector<Real> Camera::read(Field field, int body) const {
  const std::vector<std::int64_t> shape = batch_.shape(field, body);
  std::vector<Real> values(
      std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies()));
  if (!values.empty()) {
    batch_.read(field, std::span(values), body, world_);
  }
  return values;
}

template std::vector<float> Camera::read(Field, int) const;
template std::vector<double> Camera::read(Field, int) const;

void Camera::take(double time) {
  if (has_figures_or_fluid(batch_.scene())) {
    take_links();
  } else {
    take_bodies();
  }
  for (int index = 0; index < std::ssize(stage_.parts); ++index) {
    const Part& part = stage_.parts[index];
    if (part.is_fixture() && part.role != Role::tank) {
      place(index, fixture_placement(fixture_of(batch_.scene(), part.owner), time));
    }
  }
}

void Camera::take_bodies() {
  const std::vector<double> positions = read(Field::position);
  const std::vector<double> orientations = read(Field::orientation);
  for (int body = 0; body < std::ssize(batch_.scene().bodies); ++body) {
    const double* p = &positions[3 * body];
    const double* q = &orientations[4 * body];
    // The frame of a clamped body stays, while its centre of mass sways with the modes.
    if (!stage_.forms[stage_.parts[body].form].fixed || !started_) {
      place(body, {{p[0], p[1], p[2]}, {q[0], {q[1], q[2], q[3]}}});
    }
    take_modes(body);
  }
  started_ = true;
}

void Camera::take_modes(int body) {
  const std::vector<double> modal = read(Field::modal, body);
  if (std::ranges::all_of(modal, is_drawable)) {
    std::ranges::transform(modal, coordinates_.begin() + stage_.parts[body].first_coordinate,
                           [&](double z) { return static_cast<float>(z / root_masses_[body]); });
  }
}

void Camera::take_links() {
  std::vector<double> poses;
  for (int index = 0; index < std::ssize(stage_.parts); ++index) {
    const Part& part = stage_.parts[index];
    if (part.is_fixture()) {
      break;
    }
    if (part.role == Role::body) {
      take_modes(part.owner);
    }
    if (index == 0 || stage_.parts[index - 1].owner != part.owner) {
      poses = read(Field::link_poses, part.owner);
    }
    const double* p = &poses[7 * part.link];
    place(index, {{p[0], p[1], p[2]}, {p[3], {p[4], p[5], p[6]}}});
  }
}

void Camera::place(int part, const Placement& placement) {
  const Quat<double> next = normalised(placement.orientation);
  if (!is_drawable(length(placement.position)) || !is_drawable(next.w + length(next.axis))) {
    return;
  }
  // Of the two quaternions of a rotation, the nearer one lets a player turn the short way.
  const Quat<double> last = placements_[part].orientation;
  const double sign = last.w * next.w + dot(last.axis, next.axis) < 0 ? -1 : 1;
  placements_[part] = {placement.position, {sign * next.w, sign * next.axis}};
}

/// A plane has no end, so it is drawn a few times as wide as the bodies are far at the start.
void Camera::size_planes() {
  constexpr double margin = 3;
  std::vector<double> radii(stage_.forms.size());
  std::ranges::transform(stage_.forms, radii.begin(), radius_of);
  for (std::size_t plane = 0; plane < stage_.parts.size(); ++plane) {
    if (stage_.parts[plane].role != Role::plane) {
      continue;
    }
    double reach = 0;
    for (std::size_t part = 0; !stage_.parts[part].is_fixture(); ++part) {
      reach = std::max(reach, length(placements_[part].position - placements_[plane].position) +
                                  scales_[part] * radii[stage_.parts[part].form]);
    }
    scales_[plane] = reach > 0 ? margin * reach : 1;
  }
}

std::span<const float> Camera::coordinates(int part) const {
  const Part& found = stage_.parts[part];
  return std::span(coordinates_)
      .subspan(found.first_coordinate, stage_.forms[found.form].mode_count);
}

std::vector<Vec3<double>> Camera::displacements(int part) const {
  const Form& form = stage_.forms[stage_.parts[part].form];
  std::vector<Vec3<double>> result(form.surface.vertices.size());
  const float* shape = form.modes.data();
  for (const double coordinate : coordinates(part)) {
    for (Vec3<double>& displacement : result) {
      displacement += coordinate * Vec3<double>{shape[0], shape[1], shape[2]};
      shape += 3;
    }
  }
  return result;
}

}  // namespace undula::view
