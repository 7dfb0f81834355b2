#include "core/embedding/moments.hpp"

#include <cmath>

namespace undula::embedding {

void Moments::add_point(const Vector3& point, double weight) {
  const Vector3 arm = difference(point, centre);
  volume += weight;
  first = sum(first, scaled(arm, weight));
  for (int axis = 0; axis < 3; ++axis) {
    second[axis] = sum(second[axis], scaled(arm, weight * arm[axis]));
  }
}

void Moments::add_cone(const Triangle& triangle, double weight) {
  const double cone = weight * dot(difference(triangle[0], centre), area_of(triangle)) / 3;
  // The corners and the centroid, with these shares, are exact for degree 2.
  constexpr double corner_share = 1.0 / 20;
  add_point(centre, corner_share * cone);
  for (const Vector3& corner : triangle) {
    add_point(corner, corner_share * cone);
  }
  add_point(sum(scaled(centre, 0.25), scaled(centre_of(triangle), 0.75)),
            (1 - 4 * corner_share) * cone);
}

MassProperties Moments::mass_properties(const Grid& grid) const {
  const Vector3 mean = scaled(first, 1 / volume);
  std::array<Vector3, 3> rows{};
  for (int axis = 0; axis < 3; ++axis) {
    rows[axis] = Grid::turned_back(difference(second[axis], scaled(mean, first[axis])));
  }
  std::array<Vector3, 3> central{};
  for (int axis = 0; axis < 3; ++axis) {
    central[axis] = scaled(Grid::turned_back({rows[0][axis], rows[1][axis], rows[2][axis]}),
                           std::pow(grid.step(), 5));
  }
  MassProperties result;
  result.volume = volume * std::pow(grid.step(), 3);
  result.centre = grid.to_surface(sum(centre, mean));
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    result.inertia[3 * a + a] = central[b][b] + central[c][c];
    result.inertia[3 * a + b] = -central[a][b];
    result.inertia[3 * b + a] = -central[a][b];
  }
  return result;
}

}  // namespace undula::embedding
