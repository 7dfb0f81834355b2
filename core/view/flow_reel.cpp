#include "core/view/flow_reel.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/view/encoding.hpp"

namespace undula::view {
namespace {

constexpr int max_samples = 6400;  // In a slice.
constexpr int channels = 4;
constexpr int bytes_per_face = 5;

std::int64_t index_of(const FluidGrid& grid, const std::array<int, 3>& cell) {
  return (std::int64_t{cell[0]} * grid.cells[1] + cell[1]) * grid.cells[2] + cell[2];
}

double drawable(double value) {
  return std::isfinite(static_cast<float>(value)) ? value : 0;
}

}  // namespace

FlowReel::FlowReel(const FluidGrid& grid, const Vec3<double>& point) : grid_(grid) {
  const Vector3 through{point.x, point.y, point.z};
  const auto longest = std::ranges::max_element(grid.cells) - grid.cells.begin();
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == longest) {
      continue;
    }
    const double layer = (through[axis] - grid.corner[axis]) / grid.cell;
    Slice slice{axis, static_cast<int>(std::clamp(layer, 0.0, grid.cells[axis] - 1.0)), 0, {}};
    do {
      ++slice.step;
      for (int side = 0; side < 2; ++side) {
        slice.size[side] = (grid.cells[(axis + 1 + side) % 3] + slice.step - 1) / slice.step;
      }
    } while (std::int64_t{slice.size[0]} * slice.size[1] > max_samples);
    slices_.push_back(slice);
  }
}

std::int64_t FlowReel::bytes_per_frame(std::size_t faces) const {
  auto bytes = static_cast<std::int64_t>(bytes_per_face * faces);
  for (const Slice& slice : slices_) {
    bytes += channels * slice.size[0] * slice.size[1];
  }
  return bytes;
}

void FlowReel::add(const Camera& camera, const std::vector<Face>& faces) {
  // As doubles, these would add nearly half to the memory of a single-precision fluid.
  const std::vector<float> velocity = camera.read<float>(Field::fluid_velocity);
  const std::vector<float> pressure = camera.read<float>(Field::pressure);
  for (Slice& slice : slices_) {
    add(slice, velocity, pressure);
  }
  for (const Face& face : faces) {
    const auto solid = static_cast<int>(std::ceil(15 * face.area / (grid_.cell * grid_.cell)));
    face_cells_.push_back(static_cast<std::uint32_t>(index_of(grid_, face.cell)));
    face_codes_.push_back(static_cast<std::uint8_t>(face.side + (face.sampled ? 8 : 0) +
                                                    16 * std::clamp(solid, 1, 15)));
  }
  face_starts_.push_back(static_cast<std::uint32_t>(face_cells_.size()));
}

void FlowReel::add(Slice& slice, const std::vector<float>& velocity,
                   const std::vector<float>& pressure) {
  const auto cell_of = [&](int side, int sample) {
    // The middle of the sample's share of the tank, where the page draws it.
    return static_cast<int>((sample + 0.5) * grid_.cells[(slice.axis + 1 + side) % 3] /
                            slice.size[side]);
  };
  std::vector<double> samples;
  std::array<double, 2> peaks{};
  for (int row = 0; row < slice.size[1]; ++row) {
    for (int column = 0; column < slice.size[0]; ++column) {
      std::array<int, 3> cell{};
      cell[slice.axis] = slice.layer;
      cell[(slice.axis + 1) % 3] = cell_of(0, column);
      cell[(slice.axis + 2) % 3] = cell_of(1, row);
      const std::int64_t index = index_of(grid_, cell);
      for (int channel = 0; channel < channels; ++channel) {
        samples.push_back(drawable(channel < 3 ? velocity[3 * index + channel] : pressure[index]));
        peaks[channel / 3] = std::max(peaks[channel / 3], std::abs(samples.back()));
      }
    }
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double peak = peaks[i % channels / 3];
    const double share = peak > 0 ? std::sqrt(std::abs(samples[i]) / peak) : 0;
    slice.values.push_back(
        static_cast<std::int8_t>(std::lround(std::copysign(INT8_MAX * share, samples[i]))));
  }
  slice.peaks.insert(slice.peaks.end(), peaks.begin(), peaks.end());
}

std::string FlowReel::json() const {
  std::vector<std::string> slices;
  slices.reserve(slices_.size());
  for (const Slice& slice : slices_) {
    slices.push_back(
        fmt::format(R"({{"axis":{},"layer":{},"size":[{},{}],"peaks":{},"values":{}}})", slice.axis,
                    slice.layer, slice.size[0], slice.size[1], json_bytes(slice.peaks),
                    json_bytes(slice.values)));
  }
  return fmt::format(R"({{"slices":{},"faceStarts":{},"faceCells":{},"faceCodes":{}}})",
                     json_list(slices), json_bytes(face_starts_), json_bytes(face_cells_),
                     json_bytes(face_codes_));
}

}  // namespace undula::view
