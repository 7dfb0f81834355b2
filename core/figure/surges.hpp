#pragma once

#include "core/figure/neighbours.hpp"

// Contacts are found for the velocities that a substep starts with. A hit or a servo may then carry
// a shape further than that, into something with which it has no contact.
namespace undula::tank::figure {

/// Notes in a shape's extent how it moves at the `solved` velocities and their trial motions.
UNDULA_HOST_DEVICE void measure_solved(const Figures& figures, int index) {
  const SolidModel& shape = figures.model.shapes[index];
  const Twist twist = seen_at(figures.space.trial_motions[shape.link], arm_of(figures, index));
  Extent& extent = figures.space.extents[index];
  extent.solved_velocity = twist.linear;
  extent.solved_swirl =
      vibration_of(figures, shape, figures.space.solved) + extent.size * length(twist.angular);
  extent.gain = length(twist.linear - figures.twists[index].linear) +
                max(0.0, extent.solved_swirl - extent.swirl);
}

/// Whether two shapes move further than their margin, and far enough to touch.
template <class Gang>
UNDULA_TEAM bool outruns_margin(const Figures& figures, int first, int second, double h) {
  const Extent& a = figures.space.extents[first];
  const Extent& b = figures.space.extents[second];
  if (!(h * (a.gain + b.gain) > least_margin * pair_size(figures, first, second))) {
    return false;
  }
  const double travel =
      h * (length(a.solved_velocity - b.solved_velocity) + a.solved_swirl + b.solved_swirl);
  return travel > pair_margin(figures, first, second, h) &&
         can_touch(figures.model, first, second) && !are_ghosts(figures, first, second) &&
         are_within<Gang>(figures, first, second, travel);
}

/// If any pair does, widens the margins for the solved velocities and returns true.
template <class Gang>
UNDULA_TEAM_CALL bool widen_margins(Gang& gang, const Figures& figures, double h) {
  const double most_gain = gang.most(figures.shape_count, [&](int shape) {
    measure_solved(figures, shape);
    return figures.space.extents[shape].gain;
  });
  const bool sudden = any_of(gang, figures.model.count.solids, [&](int shape) {
    return is_bounded(figures.model.shapes[shape]) &&
           2 * h * most_gain > least_margin * figures.space.extents[shape].size;
  });
  if (!sudden) {
    return false;
  }
  const bool outrun = any_of(gang, figures.shape_count, [&](int first) {
    for (int second = first + 1; second < figures.model.count.solids; ++second) {
      if (outruns_margin<Gang>(figures, first, second, h)) {
        return true;
      }
    }
    return false;
  });
  if (outrun) {
    gang.for_each(figures.shape_count, [&](int shape) {
      Extent& extent = figures.space.extents[shape];
      extent.surge = max(extent.surge, extent.gain);
    });
  }
  return outrun;
}

}  // namespace undula::tank::figure
