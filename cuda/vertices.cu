#include "cuda/vertices.hpp"

#include <type_traits>

#include "cuda/blas.hpp"
#include "cuda/launch.cuh"
#include "cuda/memory.hpp"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// Worlds in a tile. It depends on the shape alone, never on the batch.
int tile_size(int point_count) {
  constexpr int most_worlds = 256;
  constexpr int most_points = 1 << 22;
  return max(1, min(most_worlds, most_points / point_count));
}

/// A thread owns one mode of one world of the tile; worlds past the reading get zeros.
template <class Real>
__global__ void __launch_bounds__(block_size)
    gather_coordinates(const __grid_constant__ BatchView<Real> batch, Access reading, int stride,
                       int tile, Real* coordinates) {
  const std::int64_t item = thread_in_grid();
  const std::int64_t world = item / stride;
  if (world < tile) {
    coordinates[item] = world < reading.worlds ? modes_of(batch, reading.first_world + world,
                                                          reading.body)[item % stride]
                                               : 0;
  }
}

/// A thread owns one vertex of one world: it adds the rest position and moves it into the world.
template <class Real>
__global__ void __launch_bounds__(block_size)
    place_vertices(const __grid_constant__ BatchView<Real> batch,
                   const __grid_constant__ ShapeView<Real> shape, Access reading,
                   const Real* displacements) {
  const std::int64_t item = thread_in_grid();
  const std::int64_t world = item / shape.vertex_count;
  if (world >= reading.worlds) {
    return;
  }
  const int point = shape.vertex_points[item % shape.vertex_count];
  const std::int64_t index = body_index(batch, reading.first_world + world, reading.body);
  Vec3<Real> local = batch.parameters[index].scale * rest_point(shape, point);
  if (shape.stride > 0) {
    const Real* moved = displacements + 3 * (world * shape.point_count + point);
    local += Vec3<Real>{moved[0], moved[1], moved[2]};
  }
  const BodyState<Real>& state = batch.states[index];
  put(reading.values, 3 * item, world_vertex(state, rotation_matrix(state.orientation), local));
}

}  // namespace

template <class Real>
void VertexReader<Real>::Destroy::operator()(cublasContext* handle) const {
  cublasDestroy(handle);
}

template <class Real>
void VertexReader<Real>::allocate(std::span<const ShapeView<Real>> shapes) {
  for (const ShapeView<Real>& shape : shapes) {
    if (shape.stride > 0) {
      const std::size_t tile = tile_size(shape.point_count);
      reserve(coordinates_, tile * shape.stride);
      reserve(displacements_, tile * 3 * shape.point_count);
    }
  }
  cublasHandle_t handle = nullptr;
  check_cublas(cublasCreate(&handle), "starting");
  handle_.reset(handle);
}

template <class Real>
void VertexReader<Real>::multiply(const ShapeView<Real>& shape, int tile, cudaStream_t stream) {
  check_cublas(cublasSetStream(handle_.get(), stream), "choosing the stream");
  const auto gemm = [](auto... arguments) {
    if constexpr (std::is_same_v<Real, float>) {
      return cublasSgemm(arguments...);
    } else {
      return cublasDgemm(arguments...);
    }
  };
  // cuBLAS is column-major, so it sees the transpose of Psi.
  const int rows = 3 * shape.point_count;
  const Real one = 1;
  const Real zero = 0;
  check_cublas(gemm(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows, tile, shape.stride, &one,
                    shape.point_modes, shape.stride, coordinates_.data(), shape.stride, &zero,
                    displacements_.data(), rows),
               "computing vertices");
}

template <class Real>
void VertexReader<Real>::read(const BatchView<Real>& batch, std::span<const ShapeView<Real>> shapes,
                              const Access& reading, cudaStream_t stream) {
  const ShapeView<Real>& shape = shapes[reading.body];
  const int tile = tile_size(shape.point_count);
  if (shape.stride > 0 && !handle_) {
    allocate(shapes);
  }
  for (std::int64_t done = 0; done < reading.worlds; done += tile) {
    const Access part = part_of(reading, done, min<std::int64_t>(tile, reading.worlds - done));
    if (shape.stride > 0) {
      launch(gather_coordinates<Real>, cover(shape.stride * tile, block_size), stream, batch, part,
             shape.stride, tile, coordinates_.data());
      multiply(shape, tile, stream);
    }
    launch(place_vertices<Real>, cover(part.worlds * shape.vertex_count, block_size), stream, batch,
           shape, part, displacements_.data());
  }
}

template class VertexReader<float>;
template class VertexReader<double>;

}  // namespace undula::cuda
