#include "cuda/vertices.hpp"

#include <type_traits>

#include "cuda/blas.hpp"
#include "cuda/expansion.cuh"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// With more modes, the product outweighs the passes through memory that cuBLAS needs around it.
constexpr int most_expanded_modes = 64;

/// A thread owns one row of the rest positions, which come first, or of a mode.
template <class Real>
__global__ void __launch_bounds__(block_size)
    lay_out_rows(const __grid_constant__ ShapeView<Real> shape, Real* table) {
  const std::int64_t rows = std::int64_t{3} * shape.vertex_count;
  const std::int64_t item = thread_in_grid();
  const std::int64_t mode = item / rows - 1;
  if (mode < shape.mode_count) {
    const int point = shape.vertex_points[item % rows / 3];
    const auto axis = static_cast<int>(item % 3);
    const Vec3<Real> rest = rest_point(shape, point);
    table[item] = mode >= 0   ? point_shape(shape, point)[axis * shape.stride + mode]
                  : axis == 0 ? rest.x
                  : axis == 1 ? rest.y
                              : rest.z;
  }
}

template <class Real>
struct BodySource {
  const BatchView<Real>& batch;
  const ShapeView<Real>& shape;
  const Access& reading;
  const Real* table;

  UNDULA_TEAM std::int64_t instances() const { return reading.worlds; }
  UNDULA_TEAM std::int64_t rows() const { return std::int64_t{3} * shape.vertex_count; }
  UNDULA_TEAM int modes() const { return shape.mode_count; }
  UNDULA_TEAM const Real* shapes() const { return table + rows(); }
  UNDULA_TEAM Real rest(std::int64_t row) const { return table[row]; }

  UNDULA_TEAM Real start(std::int64_t, std::int64_t) const { return 0; }

  UNDULA_TEAM void put(std::int64_t index, double value) const {
    undula::put(reading.values, index, value);
  }

  UNDULA_TEAM Real weight(std::int64_t world, int mode) const {
    return modes_of(batch, reading.first_world + world, reading.body)[mode];
  }

  UNDULA_TEAM modal::Placement<Real> placement(std::int64_t world) const {
    const std::int64_t index = body_index(batch, reading.first_world + world, reading.body);
    const BodyState<Real>& state = batch.states[index];
    return {batch.parameters[index].scale, 1, rotation_matrix(state.orientation), state.position};
  }
};

/// See Expansion.
template <class Real>
__global__ void __launch_bounds__(expansion_block, 4)
    expand_bodies(const __grid_constant__ BatchView<Real> batch,
                  const __grid_constant__ ShapeView<Real> shape,
                  const __grid_constant__ Access reading, const Real* table) {
  expand<Real>(BodySource<Real>{batch, shape, reading, table});
}

/// Worlds in a tile of cuBLAS's product. It depends on the shape alone, never on the batch.
int tile_size(int vertex_count) {
  constexpr int most_worlds = 1024;
  constexpr int most_vertices = 1 << 22;
  return max(1, min(most_worlds, most_vertices / vertex_count));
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

/// The room for one world's displacements, which start on a cache line.
template <class Real>
UNDULA_HOST_DEVICE int pitch_of(const ShapeView<Real>& shape) {
  return padded(3 * shape.vertex_count);
}

/// A body whose displacements cuBLAS has found.
template <class Real>
struct ProductSource : BodySource<Real> {
  const Real* displacements;  ///< [world][row]

  UNDULA_TEAM int modes() const { return 0; }

  UNDULA_TEAM Real start(std::int64_t world, std::int64_t row) const {
    return displacements[world * pitch_of(this->shape) + row];
  }
};

/// See Expansion.
template <class Real>
__global__ void __launch_bounds__(expansion_block, 4)
    place_vertices(const __grid_constant__ BatchView<Real> batch,
                   const __grid_constant__ ShapeView<Real> shape,
                   const __grid_constant__ Access reading, const Real* table,
                   const Real* displacements) {
  expand<Real>(ProductSource<Real>{{batch, shape, reading, table}, displacements});
}

}  // namespace

template <class Real>
void VertexReader<Real>::Destroy::operator()(cublasContext* handle) const {
  cublasDestroy(handle);
}

template <class Real>
VertexReader<Real>::VertexReader(DeviceMemory& memory, std::vector<ShapeView<Real>> shapes)
    : shapes_(std::move(shapes)) {
  for (const ShapeView<Real>& shape : shapes_) {
    Real* table = nullptr;
    if (shape.vertex_count > 0) {
      const std::int64_t size = std::int64_t{3} * shape.vertex_count * (1 + shape.mode_count);
      table = allocate<Real>(memory, size);
      launch(lay_out_rows<Real>, cover(size, block_size), memory.stream(), shape, table);
    }
    tables_.push_back(table);
  }
}

template <class Real>
void VertexReader<Real>::start_cublas() {
  for (const ShapeView<Real>& shape : shapes_) {
    if (shape.mode_count > most_expanded_modes) {
      const std::size_t tile = tile_size(shape.vertex_count);
      reserve(coordinates_, tile * shape.stride);
      reserve(displacements_, tile * pitch_of(shape));
    }
  }
  cublasHandle_t handle = nullptr;
  check_cublas(cublasCreate(&handle), "starting");
  handle_.reset(handle);
}

template <class Real>
void VertexReader<Real>::multiply(const ShapeView<Real>& shape, const Real* table, int tile,
                                  cudaStream_t stream) {
  check_cublas(cublasSetStream(handle_.get(), stream), "choosing the stream");
  const auto gemm = [](auto... arguments) {
    if constexpr (std::is_same_v<Real, float>) {
      return cublasSgemm(arguments...);
    } else {
      return cublasDgemm(arguments...);
    }
  };
  const int rows = 3 * shape.vertex_count;
  const Real one = 1;
  const Real zero = 0;
  check_cublas(gemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, rows, tile, shape.mode_count, &one,
                    table + rows, rows, coordinates_.data(), shape.stride, &zero,
                    displacements_.data(), pitch_of(shape)),
               "computing vertices");
}

template <class Real>
void VertexReader<Real>::read(const BatchView<Real>& batch, int shape_index, const Access& reading,
                              cudaStream_t stream) {
  const ShapeView<Real>& shape = shapes_[shape_index];
  const Real* table = tables_[shape_index];
  const std::int64_t rows = std::int64_t{3} * shape.vertex_count;
  if (shape.mode_count <= most_expanded_modes) {
    launch(expand_bodies<Real>, cover_expansion<Real>(reading.worlds, rows), stream, batch, shape,
           reading, table);
    return;
  }
  if (!handle_) {
    start_cublas();
  }
  const int tile = tile_size(shape.vertex_count);
  for (std::int64_t done = 0; done < reading.worlds; done += tile) {
    const Access part = part_of(reading, done, min<std::int64_t>(tile, reading.worlds - done));
    launch(gather_coordinates<Real>, cover(shape.stride * tile, block_size), stream, batch, part,
           shape.stride, tile, coordinates_.data());
    multiply(shape, table, tile, stream);
    launch(place_vertices<Real>, cover_expansion<Real>(part.worlds, rows), stream, batch, shape,
           part, table, displacements_.data());
  }
}

template class VertexReader<float>;
template class VertexReader<double>;

}  // namespace undula::cuda
