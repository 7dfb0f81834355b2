#include "core/geometry/tet_element.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/geometry/points.hpp"

namespace undula::geometry {
namespace {

using Rule = std::vector<QuadraturePoint>;

/// Every rule is made of whole orbits, so that a symmetric mesh gives symmetric matrices.
void add_orbit(Rule& rule, int nodes_per_tet, Barycentric at, double weight) {
  std::ranges::sort(at);
  do {
    rule.push_back(make_point(nodes_per_tet, at, weight));
  } while (std::ranges::next_permutation(at).found);
}

/// The classic 14-point rule of degree 5.
Rule fourteen_point_rule() {
  Rule rule;
  const double a = 0.31088591926330060980;
  const double b = 0.092735250310891226402;
  const double c = 0.045503704125649649492;
  add_orbit(rule, 10, {a, a, a, 1 - 3 * a}, 0.018781320953002641800);
  add_orbit(rule, 10, {b, b, b, 1 - 3 * b}, 0.012248840519393658257);
  add_orbit(rule, 10, {c, c, 0.5 - c, 0.5 - c}, 0.0070910034628469110730);
  return rule;
}

double factorial(int n) {
  return n <= 1 ? 1 : n * factorial(n - 1);
}

/// Grundmann and Moeller's rule of odd degree. Its negative weights do no harm where it is exact.
Rule grundmann_moeller_rule(int nodes_per_tet, int degree) {
  Rule rule;
  const int half = degree / 2;
  for (int level = 0; level <= half; ++level) {
    const double denominator = degree + 3 - 2 * level;
    const double weight = (level % 2 == 0 ? 1 : -1) * std::pow(denominator, degree) /
                          (std::pow(4, half) * factorial(level) * factorial(degree + 3 - level));
    const auto coordinate = [&](int step) { return (2 * step + 1) / denominator; };
    const int steps = half - level;
    for (int i = 0; i <= steps; ++i) {
      for (int j = 0; i + j <= steps; ++j) {
        for (int k = 0; i + j + k <= steps; ++k) {
          const Barycentric at{coordinate(i), coordinate(j), coordinate(k),
                               coordinate(steps - i - j - k)};
          rule.push_back(make_point(nodes_per_tet, at, weight));
        }
      }
    }
  }
  return rule;
}

/// Each lattice point's barycentric coordinates, times 4.
constexpr auto lattice_steps = [] {
  std::array<std::array<int, 4>, lattice_point_count> steps{};
  int point = 0;
  for (int i = 0; i <= 4; ++i) {
    for (int j = 0; i + j <= 4; ++j) {
      for (int k = 0; i + j + k <= 4; ++k) {
        steps[point++] = {i, j, k, 4 - i - j - k};
      }
    }
  }
  return steps;
}();

Rule make_lattice_rule(int nodes_per_tet) {
  const auto weights =
      lattice_weights({{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, 1.0 / 6);
  Rule rule;
  for (const auto& [i, j, k, l] : lattice_steps) {
    rule.push_back(
        make_point(nodes_per_tet, {i / 4.0, j / 4.0, k / 4.0, l / 4.0}, weights[rule.size()]));
  }
  return rule;
}

}  // namespace

QuadraturePoint make_point(int nodes_per_tet, const Barycentric& at, double weight) {
  constexpr std::array<Vector3, 4> slope{{{-1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const bool linear = nodes_per_tet == 4;
  QuadraturePoint point;
  point.weight = weight;
  for (int corner = 0; corner < 4; ++corner) {
    point.value[corner] = linear ? at[corner] : at[corner] * (2 * at[corner] - 1);
    point.derivative[corner] = scaled(slope[corner], linear ? 1 : 4 * at[corner] - 1);
  }
  for (int edge = 0; edge < nodes_per_tet - 4; ++edge) {
    const auto [a, b] = tet_edges[edge];
    point.value[4 + edge] = 4 * at[a] * at[b];
    point.derivative[4 + edge] = sum(scaled(slope[a], 4 * at[b]), scaled(slope[b], 4 * at[a]));
  }
  return point;
}

const QuadraturePoint& centroid_point(int nodes_per_tet) {
  static const QuadraturePoint linear = make_point(4, {0.25, 0.25, 0.25, 0.25}, 1.0 / 6);
  static const QuadraturePoint quadratic = make_point(10, {0.25, 0.25, 0.25, 0.25}, 1.0 / 6);
  return nodes_per_tet == 4 ? linear : quadratic;
}

const Rule& stiffness_rule(int nodes_per_tet) {
  static const Rule linear{centroid_point(4)};
  static const Rule quadratic = fourteen_point_rule();
  return nodes_per_tet == 4 ? linear : quadratic;
}

const Rule& mass_rule(int nodes_per_tet) {
  static const Rule linear = grundmann_moeller_rule(4, 3);
  static const Rule quadratic = grundmann_moeller_rule(10, 7);
  return nodes_per_tet == 4 ? linear : quadratic;
}

const Rule& lattice_rule(int nodes_per_tet) {
  static const Rule linear = make_lattice_rule(4);
  static const Rule quadratic = make_lattice_rule(10);
  return nodes_per_tet == 4 ? linear : quadratic;
}

/// A weight is the integral of the polynomial that is 1 at its lattice point and 0 at the others.
std::array<double, lattice_point_count> lattice_weights(const std::array<Barycentric, 4>& corners,
                                                        double volume) {
  static const Rule rule = grundmann_moeller_rule(4, 5);
  std::array<double, lattice_point_count> weights{};
  for (const QuadraturePoint& point : rule) {
    std::array<std::array<double, 5>, 4> factors{};
    for (int axis = 0; axis < 4; ++axis) {
      double coordinate = 0;
      for (int corner = 0; corner < 4; ++corner) {
        coordinate += point.value[corner] * corners[corner][axis];
      }
      factors[axis][0] = 1;
      for (int step = 0; step < 4; ++step) {
        factors[axis][step + 1] = factors[axis][step] * (4 * coordinate - step) / (step + 1);
      }
    }
    for (int index = 0; index < lattice_point_count; ++index) {
      const auto [i, j, k, l] = lattice_steps[index];
      weights[index] +=
          6 * volume * point.weight * factors[0][i] * factors[1][j] * factors[2][k] * factors[3][l];
    }
  }
  return weights;
}

TetElement::TetElement(const TetMesh& mesh, std::int64_t tet)
    : node_count_(mesh.nodes_per_tet), first_corner_(mesh.nodes[tet_nodes(mesh, tet)[0]]) {
  const auto nodes = tet_nodes(mesh, tet);
  for (int node = 1; node < node_count_; ++node) {
    offsets_[node] = difference(mesh.nodes[nodes[node]], first_corner_);
  }
}

Vector3 TetElement::position(const QuadraturePoint& point, const Vector3& origin) const {
  Vector3 result = difference(first_corner_, origin);
  for (int node = 1; node < node_count_; ++node) {
    result = sum(result, scaled(offsets_[node], point.value[node]));
  }
  return result;
}

std::array<Vector3, 3> TetElement::tangents(const QuadraturePoint& point) const {
  std::array<Vector3, 3> result{};
  for (int node = 1; node < node_count_; ++node) {
    for (int axis = 0; axis < 3; ++axis) {
      result[axis] = sum(result[axis], scaled(offsets_[node], point.derivative[node][axis]));
    }
  }
  return result;
}

double TetElement::jacobian(const QuadraturePoint& point) const {
  const auto [u, v, w] = tangents(point);
  return dot(u, cross(v, w));
}

std::array<Vector3, 10> TetElement::gradients(const QuadraturePoint& point) const {
  const auto [u, v, w] = tangents(point);
  const double inverse = 1 / dot(u, cross(v, w));
  const std::array<Vector3, 3> dual{scaled(cross(v, w), inverse), scaled(cross(w, u), inverse),
                                    scaled(cross(u, v), inverse)};
  std::array<Vector3, 10> result{};
  for (int node = 0; node < node_count_; ++node) {
    for (int axis = 0; axis < 3; ++axis) {
      result[node] = sum(result[node], scaled(dual[axis], point.derivative[node][axis]));
    }
  }
  return result;
}

double TetElement::fullness() const {
  double longest = 0;
  for (const auto& [a, b] : tet_edges) {
    longest = std::max(longest, norm(difference(offsets_[a], offsets_[b])));
  }
  const double cube = longest * longest * longest;
  return cube > 0 ? dot(offsets_[1], cross(offsets_[2], offsets_[3])) / cube : 0;
}

void flip_tet(std::span<std::int32_t> nodes) {
  std::swap(nodes[0], nodes[1]);
  if (nodes.size() == 10) {
    std::swap(nodes[5], nodes[6]);
    std::swap(nodes[7], nodes[8]);
  }
}

}  // namespace undula::geometry
