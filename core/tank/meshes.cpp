#include "core/tank/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <undula/surface.hpp>

#include "core/batch/solid.hpp"
#include "core/geometry/caps.hpp"
#include "core/geometry/surface_edges.hpp"
#include "core/geometry/surface_orientation.hpp"
#include "core/math/arrays.hpp"

namespace undula::tank {
namespace {

using namespace figure;

/// A mesh while it is being added.
struct Draft {
  SurfaceMesh surface;
  MeshModel mesh{};
  std::vector<double> vertex_areas{};

  Vector point(int vertex) const { return to_vec3(surface.vertices[vertex]); }

  /// Its normal times its area.
  Vector area_of(std::size_t triangle) const {
    const auto& [a, b, c] = surface.triangles[triangle];
    return 0.5 * cross(point(b) - point(a), point(c) - point(a));
  }
};

Draft close_and_orient(const ShapeModel& shape, MeshUse use) {
  Draft draft{use == MeshUse::body ? geometry::capped(shape.surface) : shape.surface};
  if (use != MeshUse::body) {
    const geometry::Orientation found = geometry::orient_surface(draft.surface);
    draft.mesh.sheet = found.open_edges + found.twisted_edges > 0;
  }
  if (!draft.mesh.sheet) {
    draft.mesh.volume = std::abs(enclosed_volume(draft.surface));
    draft.mesh.thickness = placement::Solid(draft.surface).view().thickness;
  }
  if (use == MeshUse::container) {
    std::ranges::for_each(draft.surface.triangles, [](auto& own) { std::swap(own[1], own[2]); });
  }
  return draft;
}

/// Each face counts towards a vertex's normal by its angle there.
void add_vertices(Draft& draft, FigureTables& tables) {
  MeshModel& mesh = draft.mesh;
  mesh.first_vertex = size_of(tables.mesh_points);
  mesh.vertex_count = size_of(draft.surface.vertices);
  draft.vertex_areas.resize(mesh.vertex_count);
  std::vector<Vector> normals(mesh.vertex_count);
  for (std::size_t triangle = 0; triangle < draft.surface.triangles.size(); ++triangle) {
    const auto& corners = draft.surface.triangles[triangle];
    const Vector area = draft.area_of(triangle);
    mesh.area += length(area);
    for (int i = 0; i < 3 && length(area) > 0; ++i) {
      const Vector to_next = draft.point(corners[(i + 1) % 3]) - draft.point(corners[i]);
      const Vector to_last = draft.point(corners[(i + 2) % 3]) - draft.point(corners[i]);
      normals[corners[i]] += std::atan2(2 * length(area), dot(to_next, to_last)) * normalised(area);
      draft.vertex_areas[corners[i]] += length(area) / 3;
    }
  }
  for (int vertex = 0; vertex < mesh.vertex_count; ++vertex) {
    const bool sided = !mesh.sheet && length(normals[vertex]) > 0;
    tables.mesh_points.push_back(draft.point(vertex));
    tables.mesh_vertices.push_back({sided ? normalised(normals[vertex]) : Vector{}, false});
  }
}

/// An edge is listed if a surface as round as it makes the mesh could sink between its vertices by
/// more than a little.
void add_edges(Draft& draft, FigureTables& tables) {
  constexpr double unnoticed_sag = 0.004;  // Of the thickness.
  MeshModel& mesh = draft.mesh;
  mesh.first_edge = size_of(tables.edges);
  const double thickness = mesh.sheet ? root(mesh.area) / 2 : mesh.thickness;
  const geometry::SurfaceEdges edges(draft.surface);
  for (const std::span<const geometry::EdgeUse> uses : edges.all()) {
    const Vector span = draft.point(uses[0].high) - draft.point(uses[0].low);
    double angle = pi;  // Where a sheet ends, or several faces meet.
    if (uses.size() == 2 && length(span) > 0) {
      const Vector a = draft.area_of(uses[0].triangle);
      const Vector b = draft.area_of(uses[1].triangle);
      angle = std::atan2(uses[0].direction * dot(cross(a, b), normalised(span)), dot(a, b));
    }
    mesh.curvature += length(span) * std::abs(angle) / 2;
    if (length(span) * (mesh.sheet ? std::abs(angle) : angle) / 8 > unnoticed_sag * thickness) {
      tables.edges.push_back({uses[0].low, uses[0].high});
    }
  }
  mesh.edge_count = size_of(tables.edges) - mesh.first_edge;
}

/// Splits the triangles of some leaves across the longest side of the box around their centres.
void sort_into_leaves(Draft& draft, int first_leaf, int leaves) {
  if (leaves == 1) {
    return;
  }
  const auto start = [&](int leaf) {
    return draft.surface.triangles.begin() + leaf_start(draft.mesh, first_leaf + leaf);
  };
  const auto centre = [&](const std::array<std::int32_t, 3>& own) {
    return draft.point(own[0]) + draft.point(own[1]) + draft.point(own[2]);
  };
  Bounds box{centre(*start(0)), centre(*start(0))};
  std::for_each(start(0), start(leaves), [&](const auto& own) {
    box = {smaller(box.low, centre(own)), larger(box.high, centre(own))};
  });
  const Vector size = box.high - box.low;
  const int axis = size.z > max(size.x, size.y) ? 2 : (size.y > size.x ? 1 : 0);
  std::ranges::nth_element(start(0), start(leaves / 2), start(leaves), {},
                           [&](const auto& own) { return entry(centre(own), axis); });
  sort_into_leaves(draft, first_leaf, leaves / 2);
  sort_into_leaves(draft, first_leaf + leaves / 2, leaves / 2);
}

void add_tree(Draft& draft, FigureTables& tables) {
  constexpr std::int64_t most_in_leaf = 3;
  MeshModel& mesh = draft.mesh;
  mesh.first_triangle = size_of(tables.triangles);
  mesh.triangle_count = size_of(draft.surface.triangles);
  while (mesh.triangle_count > most_in_leaf << mesh.depth) {
    ++mesh.depth;
  }
  sort_into_leaves(draft, 0, 1 << mesh.depth);
  for (const auto& [a, b, c] : draft.surface.triangles) {
    tables.triangles.push_back({{a, b, c}});
  }
  mesh.first_box = size_of(tables.boxes);
  tables.boxes.resize(mesh.first_box + (2 << mesh.depth));
  Bounds* boxes = &tables.boxes[mesh.first_box];
  for (int node = (2 << mesh.depth) - 1; node > 0; --node) {
    boxes[node] = node_bounds(mesh, &tables.triangles[mesh.first_triangle],
                              &tables.mesh_points[mesh.first_vertex], boxes, node);
  }
}

/// The middle of a hole moves as the mean of its rim.
void add_mode_shapes(const ShapeModel& shape, Draft& draft, FigureTables& tables) {
  MeshModel& mesh = draft.mesh;
  mesh.mode_count = shape.mode_count;
  mesh.stride = (shape.mode_count + mode_block - 1) / mode_block * mode_block;
  mesh.first_shape = std::ssize(tables.mode_values);
  const std::int64_t stride = mesh.stride;
  tables.mode_values.resize(mesh.first_shape + 3 * stride * mesh.vertex_count);
  double* values = &tables.mode_values[mesh.first_shape];
  const auto add = [&](std::int64_t to, int from, double share) {
    const std::int64_t point = shape.vertex_points[from];
    for (int axis = 0; axis < 3; ++axis) {
      const double* row = &shape.point_modes[(3 * point + axis) * padded(shape.mode_count)];
      for (int mode = 0; mode < mesh.mode_count; ++mode) {
        values[(3 * to + axis) * stride + mode] += share * row[mode];
      }
    }
  };
  for (int vertex = 0; vertex < size_of(shape.vertex_points); ++vertex) {
    add(vertex, vertex, 1);
  }
  const auto caps = std::span(draft.surface.triangles).subspan(shape.surface.triangles.size());
  std::vector<double> rims(mesh.vertex_count);
  std::ranges::for_each(caps, [&](const auto& cap) { ++rims[cap[2]]; });
  std::ranges::for_each(caps, [&](const auto& cap) { add(cap[2], cap[0], 1 / rims[cap[2]]); });
  for (std::int64_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
    constexpr double still = 1e-9;
    tables.mesh_vertices[mesh.first_vertex + vertex].clamped =
        std::all_of(values + 3 * stride * vertex, values + 3 * stride * (vertex + 1),
                    [](double value) { return std::abs(value) < still; });
  }
}

void add_strain_probes(const ShapeModel& shape, MeshModel& mesh, FigureTables& tables) {
  const std::size_t each = 6 * static_cast<std::size_t>(shape.mode_count);
  mesh.first_probe = std::ssize(tables.mode_values);
  mesh.probe_count = static_cast<int>(shape.probes.size() / each);
  mesh.strain_gain = shape.strain_gain;
  for (std::size_t probe = 0; probe < shape.probes.size() / each; ++probe) {
    for (std::size_t i = 0; i < each; ++i) {
      tables.mode_values.push_back(
          shape.probes[(probe / lane_count * each + i) * lane_count + probe % lane_count]);
    }
  }
}

Skin resting_skin(const MeshModel& mesh, const FigureTables& tables) {
  Skin skin{};
  skin.mesh = &mesh;
  skin.modes = &tables.mode_values[mesh.first_shape];
  return skin;
}

/// By power iteration.
double likeness_of(const Draft& draft, const FigureTables& tables) {
  constexpr int iterations = 20;
  const Skin skin = resting_skin(draft.mesh, tables);
  const int count = draft.mesh.mode_count;
  const auto over_surface = [&](const auto& field) {
    std::vector<double> totals(count);
    for (int vertex = 0; vertex < draft.mesh.vertex_count; ++vertex) {
      const auto own = field(vertex);
      for (int mode = 0; mode < count; ++mode) {
        totals[mode] += draft.vertex_areas[vertex] * own(mode_shape(skin, vertex, mode));
      }
    }
    return totals;
  };
  const std::vector<double> squares =
      over_surface([](int) { return [](const Vector& shape) { return dot(shape, shape); }; });
  std::vector<double> values(count, 1);
  double size = 1;
  for (int i = 0; i < iterations && size > 0; ++i) {
    const std::vector<double> image = over_surface([&](int vertex) {
      return [moved = superposed(skin, vertex, values.data())](const Vector& shape) {
        return dot(shape, moved);
      };
    });
    double before = 0;
    double after = 0;
    for (int mode = 0; mode < count; ++mode) {
      before += squares[mode] * square(values[mode]);
      values[mode] = squares[mode] > 0 ? image[mode] / squares[mode] : 0;
      after += squares[mode] * square(values[mode]);
    }
    size = root(after / before);
  }
  return max(1.0, size);
}

void add_modes(const ShapeModel& shape, FigureTables& tables) {
  SolidModel& solid = tables.shapes.back();
  const MeshModel& mesh = tables.meshes[solid.mesh];
  const Skin skin = resting_skin(mesh, tables);
  solid.elastic = tables.figures.back().elastic = size_of(tables.elastics);
  tables.elastics.push_back({solid.link,
                             size_of(tables.shapes) - 1,
                             {size_of(tables.modes), size_of(tables.modes) + mesh.mode_count},
                             shape.lowest_eigenvalue,
                             tables.skin_vertices,
                             tables.skin_boxes});
  tables.skin_vertices += mesh.vertex_count;
  tables.skin_boxes += 2 << mesh.depth;
  const std::size_t stride = padded(shape.mode_count);
  for (int mode = 0; mode < mesh.mode_count; ++mode) {
    ModeModel own{solid.elastic, shape.stiffness_ratios[mode], 0, {}};
    for (int vertex = 0; vertex < mesh.vertex_count; ++vertex) {
      own.peak = max(own.peak, length(mode_shape(skin, vertex, mode)));
    }
    if (shape.fixed) {
      const double* mean = &shape.centre_modes[mode];
      own.mean = {mean[0], mean[stride], mean[2 * stride]};
    }
    tables.modes.push_back(own);
  }
}

}  // namespace

int MeshLibrary::find(const ShapeModel& shape, MeshUse use) {
  const auto [place, added] = known_.try_emplace({&shape, use}, size_of(tables_.meshes));
  if (!added) {
    return place->second;
  }
  Draft draft = close_and_orient(shape, use);
  add_vertices(draft, tables_);
  add_edges(draft, tables_);
  if (shape.mode_count > 0) {
    add_mode_shapes(shape, draft, tables_);
    add_strain_probes(shape, draft.mesh, tables_);
    draft.mesh.likeness = likeness_of(draft, tables_);
  }
  add_tree(draft, tables_);
  tables_.meshes.push_back(draft.mesh);
  return place->second;
}

void add_mesh_body(const std::string& name, const ShapeModel& shape, int mesh,
                   FigureTables& tables) {
  ArticulatedLink link;
  link.name = name;
  link.mass = shape.volume;
  const auto [x, y, z] = shape.volume * shape.inertia;
  link.inertia = {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
  if (!shape.fixed) {
    link.joints.emplace_back().kind = JointKind::free;
  }
  add_figure({{link}, {}}, tables);

  const int own = size_of(tables.links) - 1;
  const double mapped = root(tables.meshes[mesh].area / (4 * pi));
  tables.shapes.push_back(
      {ShapeKind::mesh, own, {mapped, mapped, 0}, {{}, {1, {}}}, shape.volume, shape.radius, mesh});
  ++tables.links.back().shapes.end;
  tables.trees.back().volume = shape.volume;
  tables.trees.back().reach = shape.radius;
  tables.figures.back().vertices.first = size_of(tables.vertices);
  for (const Vector3& vertex : shape.surface.vertices) {
    tables.vertices.push_back({own, to_vec3(vertex)});
  }
  tables.figures.back().vertices.end = size_of(tables.vertices);
  if (shape.mode_count > 0) {
    add_modes(shape, tables);
  }
}

}  // namespace undula::tank
