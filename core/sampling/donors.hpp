#pragma once

#include <cstring>

#include "core/sampling/selection.hpp"

// The samples that a face takes its value from, and their weights.
namespace undula::tank {

/// A face's window reaches this many strides each way.
inline constexpr int window_strides = 2;

inline constexpr std::uint64_t no_donor = ~std::uint64_t{0};

/// Orders donors by distance, then by index. The square of the distance, in grid cells, is rounded
/// to a float: between faces of a grid it is a multiple of 1/4, so that ties stay ties in any pose.
UNDULA_HOST_DEVICE std::uint64_t donor_rank(double distance_squared, std::int32_t index) {
  const auto rounded = static_cast<float>(distance_squared);
  std::uint32_t bits = 0;
  ::memcpy(&bits, &rounded, sizeof bits);
  return std::uint64_t{bits} << 32 | static_cast<std::uint32_t>(index);
}

UNDULA_HOST_DEVICE std::int32_t ranked_index(std::uint64_t rank) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(rank));
}

UNDULA_HOST_DEVICE Donors sole_donor(std::int32_t sample) {
  return {{sample, sample, sample, sample}, {1, 0, 0, 0}};
}

/// The rank of the nearest donor so far in each quadrant.
struct Nearest {
  std::uint64_t rank[quadrants] = {no_donor, no_donor, no_donor, no_donor};
};

UNDULA_HOST_DEVICE void offer(Nearest& nearest, const ArrayPoint& face, const ArrayPoint& donor,
                              std::int32_t index, int width, int reach) {
  double across = donor.a - face.a;
  across += 2 * across >= width ? -width : (2 * across < -width ? width : 0);
  const double down = donor.b - face.b;
  const int quadrant = (across < 0 ? 1 : 0) + (down < 0 ? 2 : 0);
  const std::uint64_t rank = donor_rank(length_squared(donor.local - face.local), index) |
                             (max(magnitude(across), magnitude(down)) <= reach ? 0 : no_donor);
#ifdef __CUDA_ARCH__
  // A computed index would move the ranks out of registers.
  for (int k = 0; k < quadrants; ++k) {
    nearest.rank[k] = min(nearest.rank[k], k == quadrant ? rank : no_donor);
  }
#else
  nearest.rank[quadrant] = min(nearest.rank[quadrant], rank);
#endif
}

/// Offers the samples of the cells from `first` to `last`.
UNDULA_HOST_DEVICE void offer_cells(Nearest& nearest, const SamplingSpace& space,
                                    const ArrayPoint& face, int first, int last, int width,
                                    int reach) {
  for (int i = space.before_cell[first], end = space.before_cell[last + 1]; i < end; ++i) {
    offer(nearest, face, space.listed[i].point, space.listed[i].sample, width, reach);
  }
}

UNDULA_HOST_DEVICE Nearest search_window(const SamplingSpace& space, const MappedFace& face,
                                         int reach) {
  const SamplingArray array = space.arrays[face.shape];
  const ArrayPoint point = face.point;
  const int width = array.width;
  const int columns = min(width, 2 * reach + 1);
  const int left = (column_of(point) - reach + width) % width;
  const int wrapped = left + columns - width;
  const int row = row_of(point, array);
  Nearest nearest;
  for (int j = max(0, row - reach); j <= min(array.height - 1, row + reach); ++j) {
    const int start = array.first_cell + j * width;
    offer_cells(nearest, space, point, start + left, start + min(left + columns, width) - 1, width,
                reach);
    if (wrapped > 0) {
      offer_cells(nearest, space, point, start, start + wrapped - 1, width, reach);
    }
  }
  return nearest;
}

/// Weights by inverse distance, all 0 if there is no donor. `face_of[index]` is a donor's face.
UNDULA_HOST_DEVICE Donors weigh(const Nearest& nearest, const MappedFace* faces,
                                const std::int32_t* face_of, int face) {
  const std::uint64_t best =
      min(min(nearest.rank[0], nearest.rank[1]), min(nearest.rank[2], nearest.rank[3]));
  if (best == no_donor) {
    return {};
  }
  if (best >> 32 == 0) {
    return sole_donor(ranked_index(best));
  }
  Donors donors{};
  double total = 0;
  for (int k = 0; k < quadrants; ++k) {
    const bool found = nearest.rank[k] != no_donor;
    donors.sample[k] = ranked_index(found ? nearest.rank[k] : best);
    const Vec3<double>& donor = faces[face_of[donors.sample[k]]].point.local;
    donors.weight[k] = (found ? 1 : 0) / length(donor - faces[face].point.local);
    total += donors.weight[k];
  }
  for (double& weight : donors.weight) {
    weight /= total;
  }
  return donors;
}

UNDULA_HOST_DEVICE bool is_stranded(const Donors& donors) {
  return donors.weight[0] + donors.weight[1] + donors.weight[2] + donors.weight[3] == 0;
}

/// One item of the phase after list_face().
template <class Atomics>
UNDULA_TEAM void find_donors(const SamplingSpace& space, const SamplingRule& rule, int face) {
  const Donors donors =
      is_sampled(space, face)
          ? sole_donor(space.before_face[face])
          : weigh(search_window(space, space.faces[face], window_strides * rule.stride),
                  space.faces, space.samples, face);
  space.donors[face] = donors;
  if (is_stranded(donors)) {
    Atomics::add(*space.stranded, 1);
  }
  for (int k = 0; k < quadrants; ++k) {
    if (donors.weight[k] != 0) {
      Atomics::add(space.taker_starts[donors.sample[k]], 1);
    }
  }
}

}  // namespace undula::tank
