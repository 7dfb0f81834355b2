#include "core/view/faces.hpp"

#include "core/tank/worlds.hpp"

namespace undula::view {

std::vector<Face> faces_of(Batch& batch, const FluidGrid& grid, std::int64_t world) {
  std::vector<Face> faces;
  for (const tank::ShownFace& shown : tank::couple_faces(batch, world)) {
    Face& face = faces.emplace_back(Face{{}, shown.side, shown.area, shown.sampled});
    for (int axis = 0; axis < 3; ++axis) {
      // The normal points to the middle of the wet cell.
      const double inwards = axis != shown.side / 2 ? 0 : shown.side % 2 == 0 ? 0.5 : -0.5;
      face.cell[axis] =
          static_cast<int>((shown.centre[axis] - grid.corner[axis]) / grid.cell + inwards);
    }
  }
  return faces;
}

}  // namespace undula::view
