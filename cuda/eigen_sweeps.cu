#include "cuda/eigen_sweeps.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "cuda/launch.cuh"

namespace undula::cuda {
namespace {

constexpr int block_size = 128;

/// A level of so few fronts has large ones, and cuBLAS multiplies each. One launch takes all the
/// small fronts of a lower level.
constexpr std::size_t few_fronts = 8;

struct Range {
  std::int64_t first;
  std::int64_t count;
};

__device__ void add_scaled(SweepRow& total, double scale, const SweepRow& row) {
  for (int column = 0; column < SweepRow::width; ++column) {
    total.values[column] += scale * row.values[column];
  }
}

/// The sum of `count` rows, each weighted by an entry of a panel.
__device__ SweepRow combine(const double* entries, std::int64_t stride, const SweepRow* rows,
                            std::int64_t count) {
  SweepRow total{};
  for (std::int64_t at = 0; at < count; ++at) {
    add_scaled(total, entries[at * stride], rows[at]);
  }
  return total;
}

/// A thread owns one unknown of `width` columns. The rest of its row is padded with zeros.
__global__ void __launch_bounds__(block_size)
    load_columns(SweepView view, const double* columns, std::int64_t size, int width) {
  const std::int64_t unknown = thread_in_grid();
  if (unknown >= size) {
    return;
  }
  SweepRow& row = view.unknowns[3 * view.fronts.position_of[unknown / 3] + unknown % 3];
  for (int column = 0; column < SweepRow::width; ++column) {
    row.values[column] = column < width ? columns[unknown + column * size] : 0;
  }
}

/// A thread owns one unknown of `width` columns.
__global__ void __launch_bounds__(block_size)
    store_columns(SweepView view, double* columns, std::int64_t size, int width) {
  const std::int64_t unknown = thread_in_grid();
  if (unknown >= size) {
    return;
  }
  const SweepRow& row = view.unknowns[3 * view.fronts.position_of[unknown / 3] + unknown % 3];
  for (int column = 0; column < width; ++column) {
    columns[unknown + column * size] = row.values[column];
  }
}

/// A thread owns one pivot, and takes off what the lower fronts have left for it.
__global__ void __launch_bounds__(block_size) collect_updates(SweepView view, Range pivots) {
  if (thread_in_grid() >= pivots.count) {
    return;
  }
  const std::int64_t pivot = pivots.first + thread_in_grid();
  SweepRow total = view.unknowns[pivot];
  for (auto at = view.update_starts[pivot / 3]; at < view.update_starts[pivot / 3 + 1]; ++at) {
    add_scaled(total, -1, view.slots[3 * view.update_slots[at] + pivot % 3]);
  }
  view.unknowns[pivot] = total;
}

/// A thread owns one row of a panel, and multiplies the front's pivots by it.
__global__ void __launch_bounds__(block_size) multiply_panels(SweepView view, Range rows) {
  if (thread_in_grid() >= rows.count) {
    return;
  }
  const FrontsView& fronts = view.fronts;
  const std::int64_t row = rows.first + thread_in_grid();
  const std::int32_t front = view.front_of_slot[row / 3];
  const std::int64_t first_row = 3 * fronts.row_starts[front];
  const std::int64_t first_pivot = 3 * fronts.pivot_starts[front];
  view.slots[row] =
      combine(fronts.panels + fronts.panel_starts[front] + (row - first_row),
              3 * fronts.row_starts[front + 1] - first_row, view.unknowns + first_pivot,
              3 * fronts.pivot_starts[front + 1] - first_pivot);
}

/// A thread owns one row of a panel. Under the pivots, it fetches minus that unknown's solution.
__global__ void __launch_bounds__(block_size) fetch_solutions(SweepView view, Range rows) {
  if (thread_in_grid() >= rows.count) {
    return;
  }
  const std::int64_t row = rows.first + thread_in_grid();
  const std::int32_t position = view.fronts.rows[row / 3];
  if (view.fronts.front_of_position[position] != view.front_of_slot[row / 3]) {
    SweepRow negated{};
    add_scaled(negated, -1, view.unknowns[3 * position + row % 3]);
    view.slots[row] = negated;
  }
}

/// A thread owns one pivot, and multiplies the front's rows by its column of the panel.
__global__ void __launch_bounds__(block_size)
    multiply_transposed_panels(SweepView view, Range pivots) {
  if (thread_in_grid() >= pivots.count) {
    return;
  }
  const FrontsView& fronts = view.fronts;
  const std::int64_t pivot = pivots.first + thread_in_grid();
  const std::int32_t front = fronts.front_of_position[pivot / 3];
  const std::int64_t first_row = 3 * fronts.row_starts[front];
  const std::int64_t rows = 3 * fronts.row_starts[front + 1] - first_row;
  const std::int64_t column = pivot - 3 * fronts.pivot_starts[front];
  // Above the diagonal there are only zeros.
  view.unknowns[pivot] = combine(fronts.panels + fronts.panel_starts[front] + column * (rows + 1),
                                 1, view.slots + first_row + column, rows - column);
}

DenseOperand panel_of(const FrontsView& fronts, const Front& front) {
  return {fronts.panels + front.panel_start, front.rows, front.pivots};
}

/// To cuBLAS, consecutive rows are the columns of a matrix.
double* as_matrix(SweepRow* rows) {
  return reinterpret_cast<double*>(rows);
}

}  // namespace

struct Sweeps::Level {
  std::span<const Front> fronts;
  Range pivots;
  Range rows;
};

std::int64_t Sweeps::bytes_needed(const fem::FrontTree& tree) {
  constexpr std::int64_t index_bytes = 16;
  return (3 * sizeof(SweepRow) + index_bytes) * (tree.position_of.size() + tree.rows.size());
}

Sweeps::Sweeps(EigenContext& context, const fem::FrontTree& tree, const DeviceFactor& factor)
    : context_(context),
      factor_(factor),
      level_starts_(tree.level_starts),
      unknowns_(3 * std::ssize(tree.position_of)) {
  std::vector<std::int32_t> front_of_slot;
  std::vector<std::int64_t> update_slots;
  std::vector<std::int64_t> update_starts(tree.position_of.size() + 1);
  for (std::int32_t front = 0; front < std::ssize(factor.fronts()); ++front) {
    for (auto slot = tree.row_starts[front]; slot < tree.row_starts[front + 1]; ++slot) {
      front_of_slot.push_back(front);
      if (tree.rows[slot] >= tree.pivot_starts[front + 1]) {
        update_slots.push_back(slot);
        ++update_starts[tree.rows[slot] + 1];
      }
    }
  }
  std::partial_sum(update_starts.begin(), update_starts.end(), update_starts.begin());
  std::sort(update_slots.begin(), update_slots.end(), [&](std::int64_t a, std::int64_t b) {
    return std::pair(tree.rows[a], a) < std::pair(tree.rows[b], b);
  });
  view_ = {factor.view(),
           place(context.memory(), front_of_slot),
           place(context.memory(), update_starts),
           place(context.memory(), update_slots),
           allocate<SweepRow>(context.memory(), unknowns_),
           allocate<SweepRow>(context.memory(), 3 * std::ssize(tree.rows))};
}

Sweeps::Level Sweeps::level(std::size_t index) const {
  const std::span<const Front> fronts(factor_.fronts().data() + level_starts_[index],
                                      factor_.fronts().data() + level_starts_[index + 1]);
  const Front& first = fronts.front();
  const Front& last = fronts.back();
  return {fronts,
          {first.first_pivot, last.first_pivot + last.pivots - first.first_pivot},
          {first.first_row, last.first_row + last.rows - first.first_row}};
}

void Sweeps::solve(double* columns, std::int64_t count) const {
  const std::size_t levels = level_starts_.size() - 1;
  const LaunchShape shape = cover(unknowns_, block_size);
  for (std::int64_t done = 0; done < count; done += SweepRow::width) {
    const auto width = static_cast<int>(std::min<std::int64_t>(count - done, SweepRow::width));
    double* part = columns + done * unknowns_;
    launch(load_columns, shape, context_.stream(), view_, part, unknowns_, width);
    for (std::size_t index = 0; index < levels; ++index) {
      sweep_up(level(index));
    }
    for (std::size_t index = levels; index > 0; --index) {
      sweep_down(level(index - 1));
    }
    launch(store_columns, shape, context_.stream(), view_, part, unknowns_, width);
  }
}

void Sweeps::sweep_up(const Level& level) const {
  cudaStream_t stream = context_.stream();
  launch(collect_updates, cover(level.pivots.count, block_size), stream, view_, level.pivots);
  if (level.fronts.size() > few_fronts) {
    launch(multiply_panels, cover(level.rows.count, block_size), stream, view_, level.rows);
    return;
  }
  for (const Front& front : level.fronts) {
    context_.multiply(
        1, {as_matrix(view_.unknowns + front.first_pivot), SweepRow::width, front.pivots},
        panel_of(view_.fronts, front).transposed(), 0, as_matrix(view_.slots + front.first_row));
  }
}

void Sweeps::sweep_down(const Level& level) const {
  cudaStream_t stream = context_.stream();
  launch(fetch_solutions, cover(level.rows.count, block_size), stream, view_, level.rows);
  if (level.fronts.size() > few_fronts) {
    launch(multiply_transposed_panels, cover(level.pivots.count, block_size), stream, view_,
           level.pivots);
    return;
  }
  for (const Front& front : level.fronts) {
    context_.multiply(1, {as_matrix(view_.slots + front.first_row), SweepRow::width, front.rows},
                      panel_of(view_.fronts, front), 0,
                      as_matrix(view_.unknowns + front.first_pivot));
  }
}

}  // namespace undula::cuda
