#pragma once

#include "core/figure/elastic.hpp"
#include "core/figure/nearest.hpp"

// Which shapes may touch soon. Every pair is tried, first by the spheres around its shapes.
namespace undula::tank::figure {

UNDULA_HOST_DEVICE bool is_bounded(const SolidModel& shape) {
  return shape.kind != ShapeKind::plane && !shape.hollow;
}

/// The last joint freedom that moves a shape, or -1.
UNDULA_HOST_DEVICE int last_dof_of(const FigureModel& model, const SolidModel& shape) {
  return shape.link < 0 ? -1 : model.links[shape.link].last_dof;
}

/// Whether two shapes can ever push each other. A wall meets only meshes here, since other shapes
/// have constraints of their own against it.
UNDULA_HOST_DEVICE bool can_touch(const FigureModel& model, int first, int second) {
  const SolidModel& a = model.shapes[first];
  const SolidModel& b = model.shapes[second];
  const auto moves = [&](const SolidModel& shape) {
    return shape.elastic >= 0 || last_dof_of(model, shape) >= 0;
  };
  return (moves(a) || moves(b)) && (b.kind != ShapeKind::plane || a.mesh >= 0) &&
         (b.link < 0 || model.links[a.link].figure != model.links[b.link].figure);
}

/// Whether contacts drive a shape's modes.
UNDULA_HOST_DEVICE bool yields(const Figures& figures, const SolidModel& shape) {
  return shape.elastic >= 0 && figures.state.materials[shape.elastic].stiff == 0;
}

/// The speed that a shape's modes give its surface, at these velocities of all freedoms. A mode's
/// share is its peak, and the shares add as squares: a bound that held wherever the peaks lie would
/// be several times too high.
UNDULA_HOST_DEVICE double vibration_of(const Figures& figures, const SolidModel& shape,
                                       const double* velocities) {
  const FigureModel& model = figures.model;
  const Range modes = shape.elastic >= 0 ? model.elastics[shape.elastic].modes : Range{};
  double total = 0;
  for (int mode = modes.first; mode < modes.end; ++mode) {
    total += square(model.modes[mode].peak * velocities[model.count.dofs + mode]);
  }
  return root(total);
}

UNDULA_HOST_DEVICE Extent extent_of(const Figures& figures, int index) {
  const SolidModel& shape = figures.model.shapes[index];
  const double scale = shape.link < 0 ? 1 : parameters_of(figures, shape.link).scale;
  Extent extent{scale * shape.radius, scale * shape.radius, 0};
  if (shape.elastic >= 0) {
    const Range modes = figures.model.elastics[shape.elastic].modes;
    for (int mode = modes.first; mode < modes.end; ++mode) {
      extent.radius += figures.model.modes[mode].peak * magnitude(mode_positions(figures)[mode]);
    }
  }
  extent.swirl = vibration_of(figures, shape, figures.state.velocities) +
                 extent.size * length(figures.twists[index].angular);
  return extent;
}

template <class Gang>
UNDULA_TEAM_CALL void measure_shapes(Gang& gang, const Figures& figures) {
  gang.for_each(figures.model.count.solids,
                [&](int shape) { figures.space.extents[shape] = extent_of(figures, shape); });
}

/// The length that a pair's overlaps and travel are judged by.
UNDULA_HOST_DEVICE double pair_size(const Figures& figures, int first, int second) {
  const Extent* extents = figures.space.extents;
  return is_bounded(figures.model.shapes[second]) ? min(extents[first].size, extents[second].size)
                                                  : extents[first].size;
}

/// How far two measured shapes may close on each other within an interval.
UNDULA_HOST_DEVICE double pair_travel(const Figures& figures, int first, int second,
                                      double interval) {
  const Extent& a = figures.space.extents[first];
  const Extent& b = figures.space.extents[second];
  return interval *
         (length(figures.twists[first].linear - figures.twists[second].linear) + a.swirl + b.swirl +
          (a.surge + b.surge) + interval * length(figures.state.conditions->gravity));
}

/// The gap below which their features are offered to the solver.
UNDULA_HOST_DEVICE double pair_margin(const Figures& figures, int first, int second,
                                      double interval) {
  return least_margin * pair_size(figures, first, second) +
         margin_in_travels * pair_travel(figures, first, second, interval);
}

/// Whether their gap may be below a margin. Elastic bodies need not be deformed for this.
template <class Gang>
UNDULA_THREAD_CALL bool are_within(const Figures& figures, int first, int second, double margin) {
  const FigureModel& model = figures.model;
  const PlacedShape* shapes = figures.shapes;
  if (shapes[first].figure < 0 || shapes[second].figure < 0) {
    return false;
  }
  const Extent* extents = figures.space.extents;
  const auto reaches = [&](int ball, int other) {
    const double reach = extents[ball].radius + margin;
    return !is_bounded(model.shapes[ball]) || model.shapes[other].elastic >= 0 ||
           foot_on<Gang>(shapes[other], shapes[ball].centre, reach).distance < reach;
  };
  return (!is_bounded(model.shapes[second]) ||
          length(shapes[first].centre - shapes[second].centre) <
              extents[first].radius + extents[second].radius + margin) &&
         reaches(first, second) && reaches(second, first);
}

/// Whether they may touch within an interval.
template <class Gang>
UNDULA_TEAM bool are_near(const Figures& figures, int first, int second, double interval) {
  return can_touch(figures.model, first, second) &&
         are_within<Gang>(figures, first, second, pair_margin(figures, first, second, interval));
}

/// Whether they pass through each other: see ghosts.hpp.
UNDULA_HOST_DEVICE bool are_ghosts(const Figures& figures, int first, int second) {
  const auto group_of = [&](int shape) {
    return figures.space.groups[figures.model.links[figures.model.shapes[shape].link].figure];
  };
  return second < figures.shape_count && group_of(first) == group_of(second);
}

/// Lists the measured shapes that each link's shape is near, as far as there is room. A pair of
/// links' shapes is listed by the smaller, since any number of small ones fit around a large one.
/// Returns the length of the longest list, room or not.
template <class Gang>
UNDULA_TEAM_CALL int find_neighbours(Gang& gang, const Figures& figures, double interval) {
  const Counts& count = figures.model.count;
  const Extent* extents = figures.space.extents;
  return static_cast<int>(gang.most(count.shapes, [&](int own) {
    int* list = figures.space.neighbours + std::int64_t{own} * count.room.neighbours;
    int found = 0;
    for (int other = 0; other < count.solids; ++other) {
      const int first = min(own, other);
      const int second = max(own, other);
      const bool listed = other >= count.shapes || extents[own].size < extents[other].size ||
                          (extents[own].size == extents[other].size && own < other);
      if (listed && are_near<Gang>(figures, first, second, interval) &&
          !are_ghosts(figures, first, second) && ++found <= count.room.neighbours) {
        list[found - 1] = other;
      }
    }
    figures.space.neighbour_counts[own] = found;
    return static_cast<double>(found);
  }));
}

/// Calls `visit(first, second)` for each pair that a shape has listed.
template <class Visitor>
UNDULA_TEAM_INLINE void for_each_listed_pair(const Figures& figures, int own, Visitor&& visit) {
  const int room = figures.model.count.room.neighbours;
  for (int i = 0; i < min(room, figures.space.neighbour_counts[own]); ++i) {
    const int other = figures.space.neighbours[std::int64_t{own} * room + i];
    visit(min(own, other), max(own, other));
  }
}

}  // namespace undula::tank::figure
