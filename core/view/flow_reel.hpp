#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/view/camera.hpp"
#include "core/view/faces.hpp"

namespace undula::view {

/// What the page shows of one world's fluid: the couple faces, and the two slices through a point
/// that run along the tank's longest side.
class FlowReel {
 public:
  FlowReel(const FluidGrid& grid, const Vec3<double>& point);

  std::int64_t bytes_per_frame(std::size_t faces) const;
  void add(const Camera& camera, const std::vector<Face>& faces);
  std::string json() const;

 private:
  struct Slice {
    int axis;                 ///< Its normal.
    int layer;                ///< Of cells.
    int step;                 ///< Cells from one sample to the next.
    std::array<int, 2> size;  ///< Samples along the next axis and the one after it.

    /// [frame][row][column]: velocity and pressure, as 127 times the signed root of their share
    /// of the frame's peak. The root keeps a faint wake next to a fast fin.
    std::vector<std::int8_t> values{};
    std::vector<float> peaks{};  ///< [frame]: of any component of velocity, and of pressure.
  };

  void add(Slice& slice, const std::vector<float>& velocity, const std::vector<float>& pressure);

  FluidGrid grid_;
  std::vector<Slice> slices_;
  std::vector<std::uint32_t> face_starts_{0};
  std::vector<std::uint32_t> face_cells_;  ///< Indices into an [X, Y, Z] array.
  std::vector<std::uint8_t> face_codes_;   ///< Side, 8 if sampled, and 16 times the solid 15ths.
};

}  // namespace undula::view
