#include "core/batch/compile.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/modes_file.hpp>

#include "core/batch/saved_basis.hpp"
#include "core/io/mesh_data.hpp"
#include "core/math/arrays.hpp"

namespace undula {

bool same_shape(const Body& a, const Body& b) {
  return a.geometry == b.geometry && a.poisson == b.poisson && a.modes == b.modes &&
         a.order == b.order && a.fix == b.fix;
}

SolidFile solid_mesh(const Geometry& geometry) {
  switch (geometry.shape) {
    case Shape::sphere:
      return {make_sphere(geometry.radius, geometry.resolution), {}, {}};
    case Shape::box:
      return {make_box(geometry.size, geometry.resolution), {}, {}};
    case Shape::capsule:
      return {make_capsule(geometry.radius, geometry.length, geometry.resolution), {}, {}};
    case Shape::torus:
      return {make_torus(geometry.radius, geometry.tube_radius, geometry.resolution), {}, {}};
    default:
      return io::read_solid_of(geometry);
  }
}

std::string describe(const Body& body) {
  return fmt::format("{}{}body '{}'", body.source, body.source.empty() ? "" : ": ", body.name);
}

ModalBasis solve_modes(const Body& body, const SolidFile& solid, int count, int threads,
                       const ModalCallback& on_progress) {
  const ModalOptions options{.poisson = body.poisson,
                             .count = count,
                             .order = body.order,
                             .threads = threads,
                             .resolution = body.geometry.resolution};
  ModalExtras extras{.fix = body.fix};
  if (on_progress) {
    extras.on_progress = [&](const ModalProgress& progress) {
      on_progress(body.group.empty() ? body.name : body.group, progress);
    };
  }
  return for_body(body, [&] {
    return solid.mesh.tets.empty() ? compute_embedded_modes(solid.surface, options, extras)
                                   : compute_modes_with(solid.mesh, options, extras);
  });
}

ModelBuilder::ModelBuilder(const Scene& scene) : scene_(scene) {
  model_.dt = scene.simulation.dt;
  model_.substeps = scene.simulation.substeps;
  for (const Body& body : scene.bodies) {
    model_.bodies.push_back({find_or_read_shape(body), model_.total_modes});
    model_.total_modes += padded(body.modes);
  }
  check_sizes();
  aim_forces();
  add_fixtures(scene, model_, warnings_);
  size_crowds();
}

void ModelBuilder::add_modes(int threads, const ModalCallback& on_progress) {
  for (std::size_t shape = 0; shape < sources_.size(); ++shape) {
    if (const int modes = sources_[shape].body->modes; modes > 0) {
      model_.shapes[shape] = analyse(sources_[shape], modes, threads, on_progress);
    }
  }
  aim_forces();
  if (model_.has_crowds()) {
    cut_patches();
  }
}

void ModelBuilder::size_crowds() {
  const auto bodies = static_cast<std::int64_t>(model_.bodies.size());
  const auto fixtures = static_cast<std::int64_t>(model_.fixtures.size());
  if (bodies == 1 && fixtures == 1) {
    return;
  }
  const std::int64_t neighbours = scene_.simulation.max_neighbours;
  const std::int64_t all_pairs = bodies * (bodies - 1) / 2 + bodies * fixtures;
  model_.max_pairs = static_cast<int>(min(neighbours, bodies - 1 + fixtures));
  model_.max_manifolds = static_cast<int>(min(all_pairs, neighbours + bodies * neighbours / 4));
}

void ModelBuilder::cut_patches() {
  double least_radius = largest<double>;
  for (std::size_t body = 0; body < scene_.bodies.size(); ++body) {
    least_radius = min(least_radius, scene_.bodies[body].properties.scale *
                                         model_.shape_of(static_cast<int>(body)).radius);
  }
  for (std::size_t shape = 0; shape < sources_.size(); ++shape) {
    model_.shapes[shape].patches = make_body_patches(model_.shapes[shape]);
  }
  for (const FixtureView& fixture : model_.fixtures) {
    // A thick patch, such as a whole room, would seem near to everything inside it.
    constexpr double thickness_in_radii = 0.5;
    if (fixture.shape >= 0 && model_.shapes[fixture.shape].patches.patches.empty()) {
      ShapeModel& shape = model_.shapes[fixture.shape];
      shape.patches =
          make_fixture_patches(shape, thickness_in_radii * least_radius / fixture.scale);
    }
  }
}

int ModelBuilder::find_or_read_shape(const Body& body) {
  const auto known = std::ranges::find_if(
      sources_, [&](const Source& source) { return same_shape(*source.body, body); });
  if (known != sources_.end()) {
    return static_cast<int>(known - sources_.begin());
  }
  sources_.push_back(for_body(body, [&] { return read_source(body); }));
  model_.shapes.push_back(analyse(sources_.back(), 0));
  return static_cast<int>(sources_.size()) - 1;
}

ModelBuilder::Source ModelBuilder::read_source(const Body& body) {
  if (body.geometry.shape == Shape::mesh && io::holds_modes(body.geometry)) {
    return {&body, {}, read_saved_basis(body)};
  }
  SolidFile file = solid_mesh(body.geometry);
  warnings_.insert(warnings_.end(), file.warnings.begin(), file.warnings.end());
  if (body.geometry.shape == Shape::mesh && body.geometry.resolution > 0 &&
      !file.mesh.tets.empty()) {
    warnings_.push_back(
        fmt::format("{}: resolution is ignored, as the mesh has its own tets", describe(body)));
  }
  return {&body, std::move(file)};
}

void ModelBuilder::check_sizes() {
  // Once for each shape and scale, however many copies there are.
  std::set<std::pair<int, double>> checked;
  for (std::size_t index = 0; index < scene_.bodies.size(); ++index) {
    const Body& body = scene_.bodies[index];
    const int shape = model_.bodies[index].shape;
    const double scale = body.properties.scale;
    if (body.geometry.shape == Shape::mesh && checked.emplace(shape, scale).second) {
      if (const auto warning = size_warning(model_.shapes[shape].surface, scale)) {
        warnings_.push_back(fmt::format("{}: {}", describe(body), *warning));
      }
    }
  }
}

ShapeModel ModelBuilder::analyse(const Source& source, int modes, int threads,
                                 const ModalCallback& on_progress) {
  if (source.saved) {
    return make_shape(first_modes(*source.saved, modes));
  }
  const Body& body = *source.body;
  const ModalBasis basis = solve_modes(body, source.solid, modes, threads, on_progress);
  if (modes == body.modes) {
    for (const std::string& warning : basis.warnings) {
      warnings_.push_back(fmt::format("{}: {}", describe(body), warning));
    }
  }
  return make_shape(basis);
}

void ModelBuilder::aim_forces() {
  model_.force_targets.clear();
  for (const Force& force : scene_.forces) {
    const auto body = std::ranges::find(scene_.bodies, force.body, &Body::name);
    ForceTarget target{static_cast<int>(body - scene_.bodies.begin()), -1};
    if (force.point) {
      const ShapeModel& shape = model_.shape_of(target.body);
      const Vec3<double> point = to_vec3(*force.point) - shape.centre;
      const auto nearest = std::ranges::min_element(
          shape.surface.vertices, {},
          [&](const Vector3& vertex) { return length_squared(to_vec3(vertex) - point); });
      target.point = shape.vertex_points[nearest - shape.surface.vertices.begin()];
    }
    model_.force_targets.push_back(target);
  }
}

}  // namespace undula
