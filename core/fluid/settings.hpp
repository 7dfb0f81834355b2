#pragma once

// The fluid solver's constants. Lengths are in cells.
namespace undula::tank::fluid_settings {

/// The most that a substep may carry the flow, summed over the three axes. Where the limiter is
/// fully upwind, the scheme becomes unstable near 0.67.
inline constexpr double courant_limit = 0.6;

/// The share of explicit diffusion's stability limit that a substep may use.
inline constexpr double viscous_limit = 0.9;

/// Substeps that the scene fixes may be this much longer than the solver would choose. Longer ones
/// are unstable, and fail the world.
inline constexpr double forced_substep_margin = 1.25;

/// Solid fractions are whole multiples of the inverse of this. A power of two, so that they and
/// their sums are exact in any precision.
inline constexpr int fraction_steps = 128;

/// A face with less fluid than this many steps is closed, and one with less solid is open. Thinner
/// slivers would let a small flux become a large velocity.
inline constexpr int least_fraction = 8;

/// A surface that is more nearly parallel to a face than this counts as tilted this much, outwards.
/// The face would otherwise jump from solid to open, at a distance that rounding decides.
inline constexpr double least_slope = 1.0 / 32;

/// Cells whose centres are nearer than this to a figure, or inside it, make up the band. It holds
/// every face whose stencil touches a cut or solid one.
inline constexpr double band_width = 2;

/// Half a cell's diagonal, rounded up: a cell farther than this from a surface is not cut.
inline constexpr double cell_radius = 0.9;

/// The wall is never taken to be nearer to a face's centre than this, which bounds its pull.
inline constexpr double least_wall_distance = 0.05;

/// Within this of the wall, the pull on a face's centre blends into that on one inside. Along a
/// side that lies in the centres, rounding would otherwise choose between them.
inline constexpr double wall_blend = 0.005;

/// Up to this Reynolds number, by the cell and the fastest flow, the grid resolves boundary layers.
/// Beyond it advection lets the flow slide past walls: the limiter would otherwise add a skin
/// friction a hundred times that of water.
inline constexpr double resolved_reynolds = 8;

/// At slippery walls, how fast a nearly closed face mixes with those around it, in units of the
/// speed over the cell size; and the most that it may do so in one substep, for stability.
inline constexpr double sliver_mixing = 0.5;
inline constexpr double most_smoothing = 0.6;

/// Figures in a fluid take this share of the substeps that they would take dry. Their error is
/// then still below the grid's, and each substep costs a pressure solve.
inline constexpr double wet_pace = 0.25;

/// A shape thinner than this can slip between the grid's faces, and is reported.
inline constexpr double least_thickness = 2;

/// The lists have room for figures this much larger than the scene can draw them, so that a host
/// can adjust a scale.
inline constexpr double scale_headroom = 1.25;

/// The weights of two Jacobi sweeps: the inverse roots of the Chebyshev polynomial on [1/3, 2],
/// which holds the modes that the next coarser grid cannot. They damp those by 0.34.
inline constexpr double gentle_sweep = 0.5695;
inline constexpr double strong_sweep = 1.7319;

/// How often limits, contacts and torque caps may make a substep solve for the pressure again.
/// After the first few they only let go: one that held on against a pull would add energy.
inline constexpr int max_revisions = 8;
inline constexpr int engaging_revisions = 4;

/// A residual below this (m/s^2, root mean square) counts as zero: its square would underflow.
inline constexpr double least_residual = 1e-15;

}  // namespace undula::tank::fluid_settings
