#pragma once

#include "core/modal/observe.hpp"
#include "cuda/lanes.cuh"
#include "cuda/launch.cuh"

// From modes to vertices in the world, for many instances of one shape, in one pass: the product
// with the basis never reaches global memory. An instance's sums have one order in any batch.
//
// A *row* is one coordinate of one vertex. The `Source` of a kernel that calls expand() has:
//
//   instances(), rows(), modes()
//   weight(instance, mode), placement(instance)
//   shapes()                 [mode][row]
//   rest(row)
//   start(instance, row)     what the weighted shapes are added to
//   put(index, value)        into [instance][row]
namespace undula::cuda {

inline constexpr int expansion_block = 128;

/// A warp's shared memory.
template <class Real>
struct ExpansionSpace {
  /// Instances that share each load from the basis: as many as have sums that fit in registers.
  static constexpr int tile = 64 / sizeof(Real);
  static constexpr int rows = 3 * lane_count;
  static constexpr int width = 16 / sizeof(Real);

  struct alignas(16) Weights {
    Real of[width];
  };

  /// One axis of the world, as an instance sees it.
  struct alignas(16) Axis {
    Vec3<Real> direction;
    double origin;
  };

  struct alignas(2 * sizeof(Real)) Factors {
    Real scale;
    Real shrinking;
  };

  Weights weights[tile][lane_count / width];
  Axis axes[tile][3];
  Factors factors[tile];
  Real local[tile][rows];
};

template <class Real>
LaunchShape cover_expansion(std::int64_t instances, std::int64_t rows) {
  using Space = ExpansionSpace<Real>;
  const std::int64_t tiles = (instances + Space::tile - 1) / Space::tile;
  return cover(tiles * ((rows + Space::rows - 1) / Space::rows) * lane_count, expansion_block);
}

/// What one warp owns: 32 vertices of a tile of instances. A lane owns every 32nd of their rows.
template <class Real, class Source>
class Expansion {
  using Space = ExpansionSpace<Real>;

 public:
  UNDULA_TEAM Expansion(const Source& source, Space& space, std::int64_t first_instance,
                        std::int64_t first_row)
      : source_(source),
        space_(space),
        first_instance_(first_instance),
        first_row_(first_row),
        count_(
            static_cast<int>(min<std::int64_t>(Space::tile, source.instances() - first_instance))) {
  }

  UNDULA_TEAM void run() {
    if (lane_ < count_) {
      const modal::Placement<Real> placed = source_.placement(first_instance_ + lane_);
      space_.factors[lane_] = {placed.scale, placed.shrinking};
      space_.axes[lane_][0] = {placed.rotation.x, placed.origin.x};
      space_.axes[lane_][1] = {placed.rotation.y, placed.origin.y};
      space_.axes[lane_][2] = {placed.rotation.z, placed.origin.z};
    }
#pragma unroll
    for (int k = 0; k < Space::tile; ++k) {
#pragma unroll
      for (int part = 0; part < 3; ++part) {
        sums_[k][part] = k < count_ ? source_.start(first_instance_ + k, own_row(part)) : 0;
      }
    }
    for (int first = 0; first < source_.modes(); first += lane_count) {
      add_modes(first);
    }
    __syncwarp();
    add_rest();
    __syncwarp();
    place();
  }

 private:
  /// Lanes past the end repeat the last row.
  UNDULA_TEAM std::int64_t own_row(int part) const {
    return min(first_row_ + part * lane_count + lane_, source_.rows() - 1);
  }

  UNDULA_TEAM void add_modes(int first) {
    const int last = source_.modes() - 1;
    __syncwarp();
#pragma unroll
    for (int k = 0; k < Space::tile; ++k) {
      space_.weights[k][lane_ / Space::width].of[lane_ % Space::width] =
          k < count_ && first + lane_ <= last ? source_.weight(first_instance_ + k, first + lane_)
                                              : 0;
    }
    __syncwarp();
    const int pieces = min(lane_count - 1, last - first) / Space::width + 1;
#pragma unroll 1
    for (int piece = 0; piece < pieces; ++piece) {
      Real shapes[Space::width][3];
#pragma unroll
      for (int i = 0; i < Space::width; ++i) {
        const Real* shape =
            source_.shapes() + min(first + piece * Space::width + i, last) * source_.rows();
#pragma unroll
        for (int part = 0; part < 3; ++part) {
          shapes[i][part] = shape[own_row(part)];
        }
      }
#pragma unroll
      for (int k = 0; k < Space::tile; ++k) {
        const typename Space::Weights weights = space_.weights[k][piece];
#pragma unroll
        for (int i = 0; i < Space::width; ++i) {
#pragma unroll
          for (int part = 0; part < 3; ++part) {
            sums_[k][part] = ::fma(weights.of[i], shapes[i][part], sums_[k][part]);
          }
        }
      }
    }
  }

  UNDULA_TEAM void add_rest() {
    const Real rest[3] = {source_.rest(own_row(0)), source_.rest(own_row(1)),
                          source_.rest(own_row(2))};
#pragma unroll
    for (int k = 0; k < Space::tile; ++k) {
      if (k < count_) {
        const typename Space::Factors factors = space_.factors[k];
#pragma unroll
        for (int part = 0; part < 3; ++part) {
          space_.local[k][part * lane_count + lane_] =
              ::fma(factors.scale, rest[part], factors.shrinking * sums_[k][part]);
        }
      }
    }
  }

  UNDULA_TEAM void place() const {
    for (int row = lane_; row < Space::rows && first_row_ + row < source_.rows();
         row += lane_count) {
      std::int64_t index = first_instance_ * source_.rows() + first_row_ + row;
#pragma unroll 4
      for (int k = 0; k < count_; ++k, index += source_.rows()) {
        const Real* local = space_.local[k] + row / 3 * 3;
        const typename Space::Axis axis = space_.axes[k][row % 3];
        const Vec3<Real>& along = axis.direction;
        const Real turned = ::fma(along.x, local[0], ::fma(along.y, local[1], along.z * local[2]));
        source_.put(index, axis.origin + turned);
      }
    }
  }

  const Source& source_;
  Space& space_;
  std::int64_t first_instance_;
  std::int64_t first_row_;
  int count_;
  int lane_ = static_cast<int>(threadIdx.x) % lane_count;
  Real sums_[Space::tile][3] = {};
};

/// The body of a kernel that is launched with cover_expansion().
template <class Real, class Source>
UNDULA_TEAM void expand(const Source& source) {
  using Space = ExpansionSpace<Real>;
  __shared__ Space spaces[expansion_block / lane_count];
  const std::int64_t groups = (source.rows() + Space::rows - 1) / Space::rows;
  const std::int64_t warp = thread_in_grid() / lane_count;
  if (const std::int64_t first = warp / groups * Space::tile; first < source.instances()) {
    Expansion<Real, Source>(source, spaces[threadIdx.x / lane_count], first,
                            warp % groups * Space::rows)
        .run();
  }
}

}  // namespace undula::cuda
