#include "cuda/eigen_factor.hpp"

#include <algorithm>

#include "cuda/launch.cuh"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// In values. cuBLAS's fastest kernels want aligned matrices.
constexpr std::int64_t panel_alignment = 32;

std::int64_t panel_end(const Front& front) {
  return front.panel_start + std::int64_t{front.rows} * front.pivots;
}

std::vector<Front> lay_out(const fem::FrontTree& tree) {
  std::vector<Front> fronts;
  std::int64_t start = 0;
  for (std::size_t at = 0; at + 1 < tree.pivot_starts.size(); ++at) {
    fronts.push_back({3 * std::int64_t{tree.pivot_starts[at]}, 3 * tree.row_starts[at],
                      3 * (tree.pivot_starts[at + 1] - tree.pivot_starts[at]),
                      3 * static_cast<int>(tree.row_starts[at + 1] - tree.row_starts[at]), start});
    start = (panel_end(fronts.back()) + panel_alignment - 1) / panel_alignment * panel_alignment;
  }
  return fronts;
}

/// The values in the largest square of a front's pivots, and in that of its other rows.
struct LargestSquares {
  std::int64_t triangle = 0;
  std::int64_t update = 0;
};

LargestSquares largest_squares(const std::vector<Front>& fronts) {
  LargestSquares largest;
  for (const Front& front : fronts) {
    const std::int64_t below = front.rows - front.pivots;
    largest.triangle = std::max(largest.triangle, std::int64_t{front.pivots} * front.pivots);
    largest.update = std::max(largest.update, below * below);
  }
  return largest;
}

/// The 3 x 3 entries of the factor that couple two nodes.
struct NodeBlock {
  double* first;
  std::int64_t stride;

  __device__ double& operator()(int row, int column) const { return first[row + column * stride]; }
};

/// Both are positions, and `row` is not before `column`.
__device__ NodeBlock find_block(const FrontsView& fronts, std::int32_t row, std::int32_t column) {
  const std::int32_t front = fronts.front_of_position[column];
  const std::int64_t begin = fronts.row_starts[front];
  const std::int64_t end = fronts.row_starts[front + 1];
  std::int64_t low = begin;
  for (std::int64_t high = end; low < high;) {
    const std::int64_t middle = (low + high) / 2;
    if (fronts.rows[middle] < row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const std::int64_t stride = 3 * (end - begin);
  const std::int64_t offset =
      3 * (low - begin) + 3 * (column - fronts.pivot_starts[front]) * stride;
  return {fronts.panels + fronts.panel_starts[front] + offset, stride};
}

/// A thread owns one row of the matrix, and adds those of its entries that the panels hold.
__global__ void __launch_bounds__(block_size)
    add_to_panels(FrontsView fronts, SparseView matrix, double scale) {
  const std::int64_t row = thread_in_grid();
  if (row >= matrix.size) {
    return;
  }
  const std::int32_t position = fronts.position_of[row / 3];
  for (std::int32_t at = matrix.row_starts[row]; at < matrix.row_starts[row + 1]; ++at) {
    const std::int32_t column = matrix.columns[at];
    const std::int32_t other = fronts.position_of[column / 3];
    if (other <= position) {
      find_block(fronts, position, other)(static_cast<int>(row % 3), column % 3) +=
          scale * matrix.values[at];
    }
  }
}

/// A thread owns one entry of the square at the top of a panel. It moves the entry to `triangle`,
/// and leaves that of the identity.
__global__ void __launch_bounds__(block_size)
    take_pivots(double* panel, int rows, int pivots, double* triangle) {
  const std::int64_t item = thread_in_grid();
  const std::int64_t row = item % pivots;
  const std::int64_t column = item / pivots;
  if (column < pivots) {
    double& entry = panel[row + column * rows];
    triangle[item] = entry;
    entry = row == column ? 1 : 0;
  }
}

/// A thread owns one pair of the `count` nodes at `positions`, and takes their part of the lower
/// triangle `update` off the later panel that holds the pair. Fronts take turns, so no two threads
/// meet, and every run adds in the same order.
__global__ void __launch_bounds__(block_size)
    scatter_update(FrontsView fronts, const std::int32_t* positions, int count,
                   const double* update) {
  const std::int64_t item = thread_in_grid();
  const std::int64_t row = item % count;
  const std::int64_t column = item / count;
  if (row < column) {
    return;
  }
  const NodeBlock target = find_block(fronts, positions[row], positions[column]);
  for (int b = 0; b < 3; ++b) {
    for (int a = row == column ? b : 0; a < 3; ++a) {
      target(a, b) -= update[3 * row + a + (3 * column + b) * 3 * count];
    }
  }
}

}  // namespace

struct DeviceFactor::Scratch {
  DeviceBuffer<double> triangle;
  DeviceBuffer<double> update;
  DeviceBuffer<double> workspace;
};

std::int64_t DeviceFactor::bytes_needed(const fem::FrontTree& tree) {
  const std::vector<Front> fronts = lay_out(tree);
  const LargestSquares largest = largest_squares(fronts);
  return sizeof(double) * (panel_end(fronts.back()) + largest.triangle + largest.update);
}

DeviceFactor::DeviceFactor(EigenContext& context, const fem::FrontTree& tree)
    : context_(context), fronts_(lay_out(tree)) {
  std::vector<std::int32_t> front_of_position;
  std::vector<std::int64_t> panel_starts;
  for (const Front& front : fronts_) {
    front_of_position.insert(front_of_position.end(), front.pivots / 3,
                             static_cast<std::int32_t>(panel_starts.size()));
    panel_starts.push_back(front.panel_start);
  }
  view_ = {place(context.memory(), tree.position_of),
           place(context.memory(), tree.pivot_starts),
           place(context.memory(), tree.row_starts),
           place(context.memory(), tree.rows),
           place(context.memory(), front_of_position),
           place(context.memory(), panel_starts),
           allocate<double>(context.memory(), panel_end(fronts_.back()))};
}

bool DeviceFactor::factorise(const SparseView& stiffness, const SparseView& mass, double shift) {
  const LargestSquares largest = largest_squares(fronts_);
  Scratch scratch{DeviceBuffer<double>(largest.triangle), DeviceBuffer<double>(largest.update), {}};
  int workspace_size = 1;
  for (const Front& front : fronts_) {
    int size = 0;
    check_cusolver(eigen_libraries().cusolverDnDpotrf_bufferSize(
                       context_.solver(), CUBLAS_FILL_MODE_LOWER, front.pivots,
                       scratch.triangle.data(), front.pivots, &size),
                   "sizing a factorisation");
    workspace_size = std::max(workspace_size, size);
  }
  scratch.workspace = DeviceBuffer<double>(workspace_size);

  context_.clear(view_.panels, panel_end(fronts_.back()));
  const LaunchShape shape = cover(stiffness.size, block_size);
  launch(add_to_panels, shape, context_.stream(), view_, stiffness, 1.0);
  launch(add_to_panels, shape, context_.stream(), view_, mass, -shift);

  // Each front has its own status, so the host waits only once.
  const DeviceBuffer<int> infos(fronts_.size());
  for (std::size_t at = 0; at < fronts_.size(); ++at) {
    eliminate(fronts_[at], scratch, infos.data() + at);
  }
  const std::vector<int> statuses = download(context_.memory(), infos.data(), std::ssize(fronts_));
  return std::all_of(statuses.begin(), statuses.end(), [](int status) { return status == 0; });
}

void DeviceFactor::eliminate(const Front& front, const Scratch& scratch, int* info) {
  const double one = 1;
  const double zero = 0;
  double* panel = view_.panels + front.panel_start;
  double* triangle = scratch.triangle.data();
  const auto divide = [&](cublasOperation_t operation, double* rows, int count) {
    check_cublas(cublasDtrsm(context_.blas(), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, operation,
                             CUBLAS_DIAG_NON_UNIT, count, front.pivots, &one, triangle,
                             front.pivots, rows, front.rows),
                 "dividing a front by its pivots");
  };

  launch(take_pivots, cover(std::int64_t{front.pivots} * front.pivots, block_size),
         context_.stream(), panel, front.rows, front.pivots, triangle);
  check_cusolver(
      eigen_libraries().cusolverDnDpotrf(context_.solver(), CUBLAS_FILL_MODE_LOWER, front.pivots,
                                         triangle, front.pivots, scratch.workspace.data(),
                                         static_cast<int>(scratch.workspace.size()), info),
      "factorising a front");
  if (const int below = front.rows - front.pivots; below > 0) {
    divide(CUBLAS_OP_T, panel + front.pivots, below);
    check_cublas(
        cublasDsyrk(context_.blas(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, below, front.pivots, &one,
                    panel + front.pivots, front.rows, &zero, scratch.update.data(), below),
        "updating later fronts");
    const int nodes = below / 3;
    launch(scatter_update, cover(std::int64_t{nodes} * nodes, block_size), context_.stream(), view_,
           view_.rows + (front.first_row + front.pivots) / 3, nodes, scratch.update.data());
  }
  divide(CUBLAS_OP_N, panel, front.rows);
}

}  // namespace undula::cuda
