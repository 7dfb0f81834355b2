#pragma once

#include <array>

#include "core/fluid/views.hpp"

// Lists that are sorted by shape, and their totals, in an order that no gang's size changes.
namespace undula::tank {

template <class Gang>
UNDULA_TEAM_CALL void cut_into_pieces(Gang& gang, const FluidModel& model,
                                      const ShapeRanges& ranges) {
  const int pieces = model.pieces;
  gang.for_each(model.shape_count * pieces + 1, [=](int piece) {
    const int shape = piece / pieces;
    const int part = piece % pieces;
    const std::int64_t count = part > 0 ? ranges.shapes[shape + 1] - ranges.shapes[shape] : 0;
    ranges.pieces[piece] = ranges.shapes[shape] + static_cast<int>(count * part / pieces);
  });
}

/// A stable counting sort of what the band's cells list. `list(b, emit)` calls `emit(shape, item)`
/// for each item of band cell b, and `place(b, item, slot)` stores one. Returns their number, and
/// stores none if that is more than `capacity`.
template <class Gang, class Real, class List, class Place>
UNDULA_TEAM int sort_by_shape(Gang& gang, const FluidWorld<Real>& fluid, int band_count,
                              int capacity, const ShapeRanges& ranges, List list, Place place) {
  const int shapes = fluid.model->shape_count;
  std::int32_t* counts = fluid.space->run_counts;
  const int length = (band_count + sort_runs - 1) / sort_runs;
  gang.for_each(sort_runs, [&](int run) {
    for (int shape = 0; shape < shapes; ++shape) {
      counts[shape * sort_runs + run] = 0;
    }
    for (int b = run * length; b < min(band_count, (run + 1) * length); ++b) {
      list(b, [&](int shape, int) { ++counts[shape * sort_runs + run]; });
    }
  });
  const int total = exclusive_scan(gang, counts, shapes * sort_runs);
  if (total > capacity) {
    return total;
  }
  gang.for_each(shapes + 1, [&](int shape) {
    ranges.shapes[shape] = shape < shapes ? counts[shape * sort_runs] : total;
  });
  gang.for_each(sort_runs, [&](int run) {
    for (int b = run * length; b < min(band_count, (run + 1) * length); ++b) {
      list(b, [&](int shape, int item) { place(b, item, counts[shape * sort_runs + run]++); });
    }
  });
  cut_into_pieces(gang, *fluid.model, ranges);
  return total;
}

/// Adds up `term(i)`, an array of doubles, over each piece of each shape. See total_of().
template <class Gang, class Real, class Term>
UNDULA_TEAM void add_up_pieces(Gang& gang, const FluidWorld<Real>& fluid, const ShapeRanges& ranges,
                               Term term) {
  double* totals = fluid.space->piece_totals;
  gang.totals(fluid.model->shape_count * fluid.model->pieces, ranges.pieces, term,
              [=](int piece, const auto& total) {
                for (std::size_t k = 0; k < total.size(); ++k) {
                  totals[std::int64_t{piece} * total_width + k] = total[k];
                }
              });
}

/// Number `k` of a shape's total.
template <class Real>
UNDULA_HOST_DEVICE double total_of(const FluidWorld<Real>& fluid, int shape, int k) {
  const int pieces = fluid.model->pieces;
  double total = 0;
  for (int piece = shape * pieces; piece < (shape + 1) * pieces; ++piece) {
    total += fluid.space->piece_totals[std::int64_t{piece} * total_width + k];
  }
  return total;
}

/// The first six numbers of a shape's total.
template <class Real>
UNDULA_HOST_DEVICE Wrench total_wrench(const FluidWorld<Real>& fluid, int shape) {
  return {{total_of(fluid, shape, 0), total_of(fluid, shape, 1), total_of(fluid, shape, 2)},
          {total_of(fluid, shape, 3), total_of(fluid, shape, 4), total_of(fluid, shape, 5)}};
}

}  // namespace undula::tank
