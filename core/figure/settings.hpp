#pragma once

// The constants of the figures' dynamics. docs/figures.md explains the scheme.
namespace undula::tank::figure {

/// Radians that a link, a joint or a drive's signal may turn in a substep.
inline constexpr double max_turn = 0.1;

/// Substeps in a step that are spent on following a spring or a swing. Springs are implicit, so a
/// stiffer one is stable all the same.
inline constexpr double max_swing_substeps = 64;

/// Travel towards a wall in a substep that may reach it, in the shape's own radii.
inline constexpr double max_travel = 0.1;

/// Radians that a body's lowest mode may turn in a substep. The midpoint rule slows a mode by a
/// twelfth of the square of its own turn: 0.5% for the lowest.
inline constexpr double max_mode_turn = 0.25;

/// Radians of that mode in a step above which the body is stiff, as it is in an elastic world: no
/// substeps are spent on its modes, and `restitution` stands in for them.
inline constexpr double stiff_mode_turn = 4;

/// A free body that is near nothing needs no such substeps while its modes hold less than this
/// share of its kinetic energy.
inline constexpr double quiet_share = 1e-3;

/// Features are offered to the solver within this many radii of the smaller shape, plus this many
/// times the pair's travel in a substep. Less lets a sudden push carry one shape into another.
inline constexpr double least_margin = 0.03;
inline constexpr double margin_in_travels = 2;

/// How often a substep looks for contacts. Each further time follows a hit one shape further on.
inline constexpr int max_searches = 8;

/// Figures that are each put inside more others than this, by more than this share of the thinner
/// shape's thickness, are a heap. None has a way out, and their contacts would find no room.
inline constexpr int max_eased_overlaps = 6;
inline constexpr double heap_overlap = 0.025;

/// How far inside its shape a corner probes from, in halves of the thinner shape's thickness.
inline constexpr double inset_share = 0.05;

/// Contacts of one pair of shapes, and how many of them may stay for the load that they bore. The
/// other places are free for features that sink.
inline constexpr int max_pair_contacts = 24;
inline constexpr int max_kept_contacts = 18;

/// When contacts are spread over a face, a metre of spacing outweighs this much gap.
inline constexpr double spreading_slope = 0.05;

/// How much a default servo or a held contact outweighs the whole figure and the fluid that it
/// displaces. It yields by the inverse of this.
inline constexpr double stiff_ratio = 1e5;

/// A default servo closes an error at this many times its signal's angular frequency, or by the
/// share below in each step if that is faster. More makes a violent start.
inline constexpr double servo_rate_in_frequencies = 4;
inline constexpr double servo_share_per_step = 0.05;

/// The least pivot, against the figure's whole inertia: a joint that moves no mass is regular.
inline constexpr double least_pivot = 1e-14;

/// A contact or limit that no freedom moves by more than this, in the same terms, is left out.
inline constexpr double least_mobility = 1e-13;

/// Overlap that is left alone, in shape radii or radians. Of the rest this share is undone in each
/// substep, but no more than `easing_speed` of those units in a second.
inline constexpr double slop = 2e-4;
inline constexpr double easing_share = 0.2;
inline constexpr double easing_speed = 1;

/// The deepest overlap at the start, in shape radii. A figure beyond it starts outside the walls.
inline constexpr double max_initial_overlap = 0.25;

/// An overlap beyond this, in shape radii, fails the world: a drive has forced a link through a
/// wall.
inline constexpr double max_overlap = 0.5;

/// Rounds of solving and looking for further contacts, limits and capped servos. A servo leaves its
/// cap only in the first few, so that the rounds cannot cycle.
inline constexpr int max_rounds = 12;
inline constexpr int releasing_rounds = 6;

/// Gauss-Seidel sweeps end when no impulse changes by more than this share of the largest.
inline constexpr double sweep_tolerance = 1e-7;
inline constexpr double yielding_sweep_tolerance = 1e-4;  ///< Where modes share the load.
inline constexpr int max_sweeps = 100;

/// The pressure is solved again if contacts, limits and caps change the substep's result by more
/// than this share.
inline constexpr double revision_tolerance = 1e-3;

/// The largest share of a step's motion that restoring the energy may change.
inline constexpr double max_correction = 0.02;

/// An error in the energy below this share of its terms is rounding, and is left alone.
inline constexpr double energy_rounding = 4e-15;

}  // namespace undula::tank::figure
