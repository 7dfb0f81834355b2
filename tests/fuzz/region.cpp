#include "core/geometry/region.hpp"

#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {"x<0.001", "(0 < Y <= 1e-1 or z == -2) AND x>=+3 || 1>x && (z=.5)"};
}

void parse(std::string_view input) {
  const std::vector<Vector3> points{{0, 0, 0}, {1, 2, 3}};
  const geometry::Region region(input, points);
  for (const Vector3& point : points) {
    region.contains(point);
  }
}

}  // namespace undula::fuzz
