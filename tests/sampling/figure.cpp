#include "tests/sampling/figure.hpp"

#include <algorithm>

#include "core/fluid/couple_face.hpp"
#include "core/math/arrays.hpp"

namespace undula::test {
namespace {

using Point = Vec3<double>;

/// Standing upright, with every link's axes along the world's.
struct Limb {
  int parent;
  Point joint;
  SamplingLink link;
};

SamplingLink capsule(double radius, double length, const Vector3& position) {
  return {.shape = Shape::capsule, .radius = radius, .length = length, .position = position};
}

SamplingLink box(const Vector3& size, const Vector3& position) {
  return {.shape = Shape::box, .size = size, .position = position};
}

std::vector<Limb> human_limbs() {
  std::vector<Limb> limbs{{-1, {0, 0, 1}, box({0.2, 0.32, 0.2}, {0, 0, 1})},
                          {0, {0, 0, 1.1}, capsule(0.15, 0.16, {0, 0, 1.29})},
                          {1, {0, 0, 1.52}, {.radius = 0.11, .position = {0, 0, 1.64}}}};
  for (const double side : {-1.0, 1.0}) {
    const int first = static_cast<int>(limbs.size());
    const double arm = 0.22 * side;
    const double leg = 0.1 * side;
    limbs.push_back({1, {0, arm, 1.44}, capsule(0.05, 0.24, {0, arm, 1.3})});
    limbs.push_back({first, {0, arm, 1.15}, capsule(0.04, 0.22, {0, arm, 1.02})});
    limbs.push_back({first + 1, {0, arm, 0.88}, {.radius = 0.05, .position = {0, arm, 0.83}}});
    limbs.push_back({0, {0, leg, 0.92}, capsule(0.075, 0.32, {0, leg, 0.71})});
    limbs.push_back({first + 3, {0, leg, 0.5}, capsule(0.055, 0.32, {0, leg, 0.29})});
    limbs.push_back({first + 4, {0, leg, 0.08}, box({0.24, 0.1, 0.07}, {0.05, leg, 0.035})});
  }
  return limbs;
}

/// Each link weighs as the water in the box around it, with one moment of inertia for all axes.
void fill_mass_matrix(Figure& figure) {
  constexpr double density = 1000;
  cpu::LinkDynamics& dynamics = figure.dynamics;
  const std::size_t n = dynamics.freedoms;
  dynamics.mass.assign(n * n, 0);
  for (std::size_t link = 0; link < figure.links.size(); ++link) {
    const tank::PlacedShape shape = placed(figure.links[link]);
    Point half = shape.half;
    half.z += shape.kind == tank::ShapeKind::box ? 0 : half.x;
    const double mass = density * 8 * half.x * half.y * half.z;
    const double inertia = mass * length_squared(half) * 2 / 9;
    const tank::Twist* twists = &dynamics.jacobians[link * n];
    for (std::size_t i = 0; i < n * n; ++i) {
      dynamics.mass[i] += mass * dot(twists[i / n].linear, twists[i % n].linear) +
                          inertia * dot(twists[i / n].angular, twists[i % n].angular);
    }
  }
}

/// The shape that `point` is deepest in, or -1.
int owner(const std::vector<tank::PlacedShape>& shapes, const Point& point) {
  int found = -1;
  double least = 0;
  for (int shape = 0; shape < std::ssize(shapes); ++shape) {
    if (const double distance = signed_distance(shapes[shape], point); distance < least) {
      found = shape;
      least = distance;
    }
  }
  return found;
}

void add_faces(const std::vector<tank::PlacedShape>& shapes, int link, const Point& centre,
               double cell, VoxelFaces& result) {
  const double depth = -signed_distance(shapes[link], centre);
  if (depth <= 0 || depth > 2 * cell || owner(shapes, centre) != link) {
    return;
  }
  for (int side = 0; side < 6; ++side) {
    const Point normal = tank::normal_of(side);
    if (owner(shapes, centre + cell * normal) < 0) {
      const Point face = centre + (cell / 2) * normal;
      result.faces.push_back({{face.x, face.y, face.z}, link});
      result.rows.push_back({face, normal, link});
    }
  }
}

}  // namespace

std::vector<double> Draws::numbers(std::size_t count) {
  std::vector<double> values(count);
  std::ranges::generate(values, [this] { return number(); });
  return values;
}

/// The first three freedoms move the whole; then each link has three that turn it about its joint.
Figure human(Draws& draws) {
  constexpr double most_bend = 0.4;  // The tangent of half the angle, about each axis.
  const std::vector<Limb> limbs = human_limbs();
  const int n = 3 + 3 * static_cast<int>(limbs.size());
  Figure figure;
  figure.dynamics.freedoms = n;
  figure.dynamics.jacobians.resize(limbs.size() * n);
  std::vector<Quat<double>> turns;
  std::vector<Point> joints;
  for (int link = 0; link < std::ssize(limbs); ++link) {
    const Limb& limb = limbs[link];
    if (limb.parent < 0) {
      turns.push_back(normalised(Quat<double>{draws.number(), draws.vector()}));
      joints.push_back(draws.vector());
    } else {
      const Quat<double> above = turns[limb.parent];
      turns.push_back(normalised(above * Quat<double>{1, most_bend * draws.vector()}));
      joints.push_back(joints[limb.parent] +
                       rotation_matrix(above) * (limb.joint - limbs[limb.parent].joint));
    }
    const auto [w, axis] = turns[link];
    const Point centre =
        joints[link] + rotation_matrix(turns[link]) * (to_vec3(limb.link.position) - limb.joint);
    SamplingLink& posed = figure.links.emplace_back(limb.link);
    posed.position = {centre.x, centre.y, centre.z};
    posed.orientation = {w, axis.x, axis.y, axis.z};
    figure.dynamics.centres.push_back(centre);
    tank::Twist* twists = &figure.dynamics.jacobians[static_cast<std::size_t>(link) * n];
    for (int k = 0; k < 3; ++k) {
      const Point unit = tank::normal_of(2 * k);
      twists[k] = {unit, {}};
      for (int mover = link; mover >= 0; mover = limbs[mover].parent) {
        twists[3 + 3 * mover + k] = {cross(unit, centre - joints[mover]), unit};
      }
    }
  }
  fill_mass_matrix(figure);
  return figure;
}

tank::PlacedShape placed(const SamplingLink& link) {
  const bool is_box = link.shape == Shape::box;
  const auto round =
      link.shape == Shape::sphere ? tank::ShapeKind::sphere : tank::ShapeKind::capsule;
  return {is_box ? tank::ShapeKind::box : round,
          0,
          0,
          is_box ? 0.5 * to_vec3(link.size) : Point{link.radius, link.radius, link.length / 2},
          to_vec3(link.position),
          rotation_matrix(to_quat(link.orientation))};
}

VoxelFaces voxelise(const std::vector<SamplingLink>& links, double cell) {
  std::vector<tank::PlacedShape> shapes(links.size());
  std::ranges::transform(links, shapes.begin(), placed);
  VoxelFaces result;
  for (int link = 0; link < std::ssize(links); ++link) {
    const Point half = shapes[link].half;
    const double extent = links[link].shape == Shape::box ? length(half) : half.x + half.z;
    const int reach = static_cast<int>(extent / cell) + 2;
    const Vec3<int> middle = convert<int>((1 / cell) * shapes[link].centre);
    for (int z = middle.z - reach; z <= middle.z + reach; ++z) {
      for (int y = middle.y - reach; y <= middle.y + reach; ++y) {
        for (int x = middle.x - reach; x <= middle.x + reach; ++x) {
          add_faces(shapes, link, cell * Point{x + 0.5, y + 0.5, z + 0.5}, cell, result);
        }
      }
    }
  }
  return result;
}

}  // namespace undula::test
