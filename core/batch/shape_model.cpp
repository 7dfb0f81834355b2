#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "core/batch/model.hpp"
#include "core/math/arrays.hpp"

namespace undula {
namespace {

using Points = std::vector<Vec3<double>>;

constexpr std::array<Vec3<double>, 6> axis_directions{
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

/// Linear modes let a violent impact push the inside of a soft body out through its own surface.
/// Six rigid points near the centre of mass, well inside the hull, keep it in its container.
void add_core_points(Points& points) {
  constexpr double core_share = 0.1;
  const auto vertices = static_cast<std::ptrdiff_t>(points.size());
  for (const Vec3<double>& direction : axis_directions) {
    const Vec3<double> extreme = *std::max_element(
        points.begin(), points.begin() + vertices,
        [&](const auto& a, const auto& b) { return dot(a, direction) < dot(b, direction); });
    points.push_back(core_share * extreme);
  }
}

/// Orders points by splitting the longest side again and again, so that each run of 32 is compact.
void order_in_clusters(const Points& points, std::span<int> order) {
  const int count = static_cast<int>(order.size());
  if (count <= lane_count) {
    return;
  }
  const auto along = [&](const Vec3<double>& axis) {
    return [&points, axis](int a, int b) { return dot(points[a], axis) < dot(points[b], axis); };
  };
  Vec3<double> longest = axis_directions[0];
  double longest_side = 0;
  for (const Vec3<double>& axis : std::span(axis_directions).first(3)) {
    const auto [low, high] = std::minmax_element(order.begin(), order.end(), along(axis));
    const double side = dot(points[*high] - points[*low], axis);
    if (side > longest_side) {
      longest = axis;
      longest_side = side;
    }
  }
  std::stable_sort(order.begin(), order.end(), along(longest));
  const int split = padded(count) / lane_count / 2 * lane_count;
  order_in_clusters(points, order.first(split));
  order_in_clusters(points, order.subspan(split));
}

/// An upper bound, within 3%, on |A q| at unit amplitude, for a matrix A of up to six rows.
double gain_of(std::span<const double> rows, const std::vector<double>& stiffness_ratios,
               int mode_count) {
  using Matrix = std::array<std::array<double, 6>, 6>;
  const auto row_count = static_cast<int>(rows.size()) / std::max(mode_count, 1);
  Matrix gram{};
  for (int i = 0; i < row_count; ++i) {
    for (int j = 0; j < row_count; ++j) {
      for (int k = 0; k < mode_count; ++k) {
        gram[i][j] += rows[i * mode_count + k] * rows[j * mode_count + k] / stiffness_ratios[k];
      }
    }
  }
  // The trace of the n-th power exceeds the largest eigenvalue's n-th power at most sixfold.
  constexpr int squarings = 5;
  double bound = 1;
  double exponent = 0.5;
  for (int squaring = 0; squaring <= squarings; ++squaring, exponent /= 2) {
    double trace = 0;
    for (int i = 0; i < row_count; ++i) {
      trace += gram[i][i];
    }
    if (trace == 0) {
      return 0;
    }
    bound *= std::pow(trace, exponent);
    Matrix next{};
    for (int i = 0; i < row_count; ++i) {
      for (int j = 0; j < row_count; ++j) {
        next[i][j] = std::inner_product(gram[i].begin(), gram[i].end(), gram[j].begin(), 0.0) /
                     square(trace);
      }
    }
    gram = next;
  }
  return bound;
}

Cluster<double> bound_tile(const PointTile<double>& tile) {
  const auto middle = [](const auto& values) {
    const auto [low, high] = std::ranges::minmax(values);
    return (low + high) / 2;
  };
  Cluster<double> cluster{{middle(tile.x), middle(tile.y), middle(tile.z)}, 0, 0};
  for (int lane = 0; lane < lane_count; ++lane) {
    const Vec3<double> point{tile.x[lane], tile.y[lane], tile.z[lane]};
    cluster.radius = max(cluster.radius, length(point - cluster.centre));
    cluster.gain = max(cluster.gain, tile.gain[lane]);
  }
  return cluster;
}

void lay_out_points(const ModalBasis& basis, ShapeModel& shape) {
  Points points;
  for (const Vector3& vertex : shape.surface.vertices) {
    points.push_back(to_vec3(vertex));
  }
  const auto vertex_count = static_cast<int>(points.size());
  if (shape.mode_count > 0 && !shape.fixed) {
    add_core_points(points);
  }
  shape.point_count = static_cast<int>(points.size());
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  order_in_clusters(points, order);
  // Spare lanes repeat the last point.
  order.resize(padded(shape.point_count), order.back());

  const std::size_t modes = shape.mode_count;
  const std::size_t stride = padded(shape.mode_count);
  const double norm = root(basis.volume);
  shape.tiles.resize(order.size() / lane_count);
  shape.point_modes.resize(order.size() * 3 * stride);
  shape.vertex_points.resize(vertex_count);
  for (int point = static_cast<int>(order.size()) - 1; point >= 0; --point) {
    const int vertex = order[point];
    PointTile<double>& tile = shape.tiles[point / lane_count];
    const int lane = point % lane_count;
    tile.x[lane] = points[vertex].x;
    tile.y[lane] = points[vertex].y;
    tile.z[lane] = points[vertex].z;
    shape.radius = max(shape.radius, length(points[vertex]));
    if (vertex >= vertex_count) {
      continue;
    }
    shape.vertex_points[vertex] = point;
    const auto rows = std::span(basis.surface_modes).subspan(vertex * 3 * modes, 3 * modes);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      shape.point_modes[(point * 3 + i / modes) * stride + i % modes] = norm * rows[i];
    }
    tile.gain[lane] = norm * gain_of(rows, shape.stiffness_ratios, shape.mode_count);
    shape.gain = max(shape.gain, tile.gain[lane]);
  }
  for (const PointTile<double>& tile : shape.tiles) {
    shape.clusters.push_back(bound_tile(tile));
  }
}

void lay_out_probes(const ModalBasis& basis, ShapeModel& shape) {
  const std::size_t size = 6 * static_cast<std::size_t>(shape.mode_count);
  const std::size_t count = size == 0 ? 0 : basis.strain_probes.size() / size;
  const double norm = root(basis.volume);
  shape.probes.resize(padded(static_cast<int>(count)) * size);
  std::vector<double> weighted(size);
  for (std::size_t probe = 0; probe < count; ++probe) {
    for (std::size_t i = 0; i < size; ++i) {
      const double strain = norm * basis.strain_probes[probe * size + i];
      shape.probes[(probe / lane_count * size + i) * lane_count + probe % lane_count] = strain;
      // Each shear counts twice in the Frobenius norm, which bounds the principal strains.
      weighted[i] = i < size / 2 ? strain : root(2.0) * strain;
    }
    shape.strain_gain =
        max(shape.strain_gain, gain_of(weighted, shape.stiffness_ratios, shape.mode_count));
  }
}

/// The centre of mass moves by the mean of each mode shape.
void lay_out_centre(const ModalBasis& basis, ShapeModel& shape) {
  const std::size_t modes = shape.mode_count;
  const std::size_t stride = padded(shape.mode_count);
  shape.centre_modes.resize(shape.fixed ? 3 * stride : 0);
  for (std::size_t i = 0; i < basis.mode_integrals.size(); ++i) {
    shape.centre_modes[i / modes * stride + i % modes] =
        basis.mode_integrals[i] / root(basis.volume);
  }
}

}  // namespace

ShapeModel make_shape(const ModalBasis& basis) {
  ShapeModel shape;
  shape.fixed = basis.fixed;
  shape.mode_count = basis.mode_count();
  shape.volume = basis.volume;
  shape.centre = to_vec3(basis.centre_of_mass);
  const auto& j = basis.inertia;
  shape.inertia =
      (1 / basis.volume) * Mat3<double>{{j[0], j[1], j[2]}, {j[3], j[4], j[5]}, {j[6], j[7], j[8]}};
  shape.surface = basis.surface;
  for (Vector3& vertex : shape.surface.vertices) {
    const Vec3<double> centred = to_vec3(vertex) - shape.centre;
    vertex = {centred.x, centred.y, centred.z};
  }

  // Spare lanes get a harmless stiffness; their shapes are zero, so nothing ever excites them.
  shape.stiffness_ratios.assign(padded(shape.mode_count), 1);
  shape.lowest_eigenvalue = shape.mode_count > 0 ? basis.eigenvalues.front() : 0;
  for (int mode = 0; mode < shape.mode_count; ++mode) {
    shape.stiffness_ratios[mode] = basis.eigenvalues[mode] / shape.lowest_eigenvalue;
  }
  lay_out_points(basis, shape);
  lay_out_probes(basis, shape);
  lay_out_centre(basis, shape);

  const double least_gyration = 1 / root(spectral_radius(symmetric_inverse(shape.inertia)));
  shape.substep_travel = min(settings::max_substep_travel * shape.radius,
                             settings::max_substep_gyration * least_gyration);
  return shape;
}

ShapeModel make_shape(SurfaceMesh surface) {
  ShapeModel shape;
  shape.inertia = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  shape.surface = std::move(surface);
  lay_out_points({}, shape);
  return shape;
}

}  // namespace undula
