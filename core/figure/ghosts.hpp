#pragma once

#include "core/figure/neighbours.hpp"
#include "core/figure/overlap.hpp"

// Figures that are put deep inside each other form a group of *ghosts*, which have no contacts with
// each other. Their links would push opposite ways, and either lock together or lever each other
// apart at any speed. A group splits as its members part, and only a start, a reset or a host's
// write can add to it. It is named by its first figure.
namespace undula::tank::figure {

/// Whether no substep has run since a start, a reset, or a write that moved a figure.
UNDULA_HOST_DEVICE bool is_newly_placed(const Figures& figures) {
  return *figures.state.touch_count < figures.figure_count;
}

/// Its group in the last substep.
UNDULA_HOST_DEVICE int former_group(const Figures& figures, int figure) {
  return figures.state.touches[figure].feature;
}

UNDULA_HOST_DEVICE Range shapes_of_figure(const FigureModel& model, int figure) {
  const Range links = model.figures[figure].links;
  return {model.links[links.first].shapes.first, model.links[links.end - 1].shapes.end};
}

/// Spheres, capsules and boxes of figures, which may be put at any depth inside each other.
UNDULA_HOST_DEVICE bool may_be_ghosts(const FigureModel& model, int first, int second) {
  return model.shapes[first].mesh < 0 && model.shapes[second].mesh < 0 &&
         model.shapes[second].link >= 0;
}

/// Whether any measured shapes of two figures overlap. With a positive `share`, both must be able
/// to move, and overlap by that much of the thinner one's thickness.
template <class Gang>
UNDULA_THREAD_CALL bool figures_overlap(const Figures& figures, int a, int b, double share) {
  const FigureModel& model = figures.model;
  const PlacedShape* shapes = figures.shapes;
  const Extent* extents = figures.space.extents;
  const Range own = shapes_of_figure(model, a);
  const Range others = shapes_of_figure(model, b);
  for (int first = own.first; first < own.end; ++first) {
    for (int second = others.first; second < others.end; ++second) {
      const bool moves[2] = {last_dof_of(model, model.shapes[first]) >= 0,
                             last_dof_of(model, model.shapes[second]) >= 0};
      if (!(length_squared(shapes[first].centre - shapes[second].centre) <
            square(extents[first].radius + extents[second].radius)) ||
          shapes[first].figure < 0 || shapes[second].figure < 0 ||
          !may_be_ghosts(model, first, second) ||
          !(share > 0 ? moves[0] && moves[1] : moves[0] || moves[1])) {
        continue;
      }
      const double thinner = min(thickness_of(shapes[first]), thickness_of(shapes[second]));
      const double least = share > 0 ? share * thinner : slop * pair_size(figures, first, second);
      if (overlap_of<Gang>(shapes[first], shapes[second]) > least) {
        return true;
      }
    }
  }
  return false;
}

/// Whether a figure is inside more others than it can be eased out of.
template <class Gang>
UNDULA_THREAD_CALL bool is_heaped(const Figures& figures, int figure) {
  int found = 0;
  for (int other = 0; other < figures.figure_count && found <= max_eased_overlaps; ++other) {
    found += other != figure && figures_overlap<Gang>(figures, figure, other, heap_overlap) ? 1 : 0;
  }
  return found > max_eased_overlaps;
}

template <class Gang>
UNDULA_THREAD_CALL bool become_ghosts(const Figures& figures, int a, int b) {
  if (!figures_overlap<Gang>(figures, a, b, heap_overlap)) {
    return false;
  }
  const Range own = shapes_of_figure(figures.model, a);
  const Range others = shapes_of_figure(figures.model, b);
  const auto is_free = [&](int shape) { return tree_of(figures, figures.shapes[shape].link).free; };
  // Two convex shapes have one way apart, and a free one can always take it.
  const bool simple = own.end - own.first == 1 && others.end - others.first == 1 &&
                      (is_free(own.first) || is_free(others.first));
  return (!simple && figures_overlap<Gang>(figures, a, b, max_initial_overlap)) ||
         (is_heaped<Gang>(figures, a) && is_heaped<Gang>(figures, b));
}

template <class Gang>
UNDULA_THREAD_CALL void join_ghosts(const Figures& figures) {
  int* groups = figures.space.groups;
  const bool placed = is_newly_placed(figures);
  for (int b = 1; b < figures.figure_count; ++b) {
    for (int a = 0; a < b; ++a) {
      if (groups[a] == groups[b] ||
          !(placed ? become_ghosts<Gang>(figures, a, b)
                   : former_group(figures, a) == former_group(figures, b) &&
                         figures_overlap<Gang>(figures, a, b, 0))) {
        continue;
      }
      const int kept = min(groups[a], groups[b]);
      const int lost = max(groups[a], groups[b]);
      for (int figure = lost; figure <= b; ++figure) {
        groups[figure] = groups[figure] == lost ? kept : groups[figure];
      }
    }
  }
}

/// Finds the `groups` of measured figures. One thread joins them, if there can be any ghosts.
template <class Gang>
UNDULA_TEAM_CALL void find_ghosts(Gang& gang, const Figures& figures) {
  if (any_of(gang, figures.figure_count, [&](int figure) {
        figures.space.groups[figure] = figure;
        return is_newly_placed(figures) || former_group(figures, figure) != figure;
      })) {
    gang.once([&] { join_ghosts<Gang>(figures); });
  }
}

}  // namespace undula::tank::figure
