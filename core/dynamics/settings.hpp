#pragma once

// The solver's constants. docs/methods.md explains the scheme that they belong to.
namespace undula::settings {

/// Radians of the lowest mode in a substep near a wall. At 1, a bounce loses 6% of its height.
inline constexpr double max_substep_phase = 0.5;

/// Radians of the lowest mode in a step, above which `restitution` stands in for the modes.
inline constexpr double stiff_phase = 4;

/// Travel in a substep near a wall, in body radii. More makes fast impacts sink in.
inline constexpr double max_substep_travel = 0.1;

/// The same in smallest radii of gyration, which bounds the spin that an impact can give a rod.
inline constexpr double max_substep_gyration = 0.5;

/// A world that needs more substeps than this in one step fails as `too_fast`.
inline constexpr int max_substeps = 16384;

/// Steps of flight that one forecast may cover. More lets rounding outgrow the forecast's margin.
inline constexpr int max_flight_steps = 1024;

/// Contacts that hold one body at a time. When a deeper vertex needs a place, the weakest yields.
inline constexpr int max_contacts = 32;

/// Rounds of solving and detecting in a substep. Each adds at most one contact.
inline constexpr int max_rounds = 48;

/// Depth, in body radii, that a vertex may sink unopposed. Less takes more contacts and rounds.
inline constexpr double slop = 2e-4;

/// Body radii per second at which a body that starts across a wall is eased back in.
inline constexpr double easing_speed = 1;

/// The deepest such overlap, in body radii. A body beyond it starts outside its container.
inline constexpr double max_initial_overlap = 0.25;

/// A faceted body would rock on its vertices for minutes. A torque of the normal force times this
/// arm, in body radii, stops it. It fades out at the speed below, so it never brakes real rolling.
inline constexpr double settling_arm = 0.01;

/// In units of sqrt(g R): 0.1 m/s for a radius of 0.1 m.
inline constexpr double settling_speed = 0.1;

/// Peaks of elastic energy at which strain is probed after a body last touched or was pushed. An
/// undamped body would otherwise be probed for ever, at many times the cost of its flight.
inline constexpr int probed_peaks = 16;

/// Gauss-Seidel sweeps end when no force changes by more than this share of the largest.
inline constexpr double force_tolerance = 1e-2;
inline constexpr double rigid_force_tolerance = 1e-4;

/// Limits on those sweeps. Without modes to share the load, contacts converge more slowly.
inline constexpr int position_sweeps = 32;
inline constexpr int velocity_sweeps = 4;
inline constexpr int rigid_sweeps = 64;

/// Near its clamp a fixed body hardly yields. Sweeps take it to yield by at least this share of
/// what its free mass would, which bounds their steps and does not change what they converge to.
inline constexpr double least_yield = 1e-4;

// Between two bodies, or a body and a mesh. Lengths are in radii of the smaller body.

/// Contacts of one pair. A deeper feature takes the place of one that bears no load.
inline constexpr int max_pair_contacts = 24;

/// Relative motion after which a pair is searched again. A feature may sink this far unnoticed.
inline constexpr double drift = 5e-4;

/// How far a search looks around surfaces that do not touch, so that it can be skipped for a while.
inline constexpr double search_lookout = 0.02;

/// How deep a search may look, at the start or when the audit finds a crossing.
inline constexpr double max_search_reach = 0.7;

/// Sine of the angle by which a feature may miss being a local minimum of the gap. More lets the
/// edges inside a face catch; less misses features that turn within a substep.
inline constexpr double cone_sine = 0.1;

/// Edges closer to parallel than this have no useful normal; their vertices hold them.
inline constexpr double min_edge_sine = 0.03;

/// The fastest travel in one span, and the margin around each body as a multiple of it.
inline constexpr double max_span_travel = 0.3;
inline constexpr double pair_margin = 2;

/// Rounds in a substep, and sweeps in each round and in the velocity solve.
inline constexpr int max_crowd_rounds = 24;
inline constexpr int crowd_sweeps = 16;
inline constexpr int crowd_velocity_sweeps = 4;

/// force_tolerance between rigid members.
inline constexpr double rigid_crowd_tolerance = 1e-3;

/// A change below this share of the slop disturbs nothing, however lightly its pair is loaded.
inline constexpr double idle_share = 1e-4;

}  // namespace undula::settings
