#pragma once

#include <array>
#include <string>
#include <vector>

#include <undula/undula.hpp>

#include "tests/conformance/scenes.hpp"
#include "tests/support/files.hpp"

// Flows with known answers, which the tests and the validation program share.
namespace undula::test {

inline Fluid& fluid_of(Scene& scene) {
  if (!scene.fluid) {
    throw Error("the scene has no fluid");
  }
  return *scene.fluid;
}

/// A cube of fluid of density 1000, `cells` across, around a sphere a little off the grid's axes.
Scene sphere_in_cube(int cells, double side, double diameter, double density_ratio,
                     double viscosity, FluidBoundary boundary = FluidBoundary::cut_cell);

/// Of a sphere at the centre of a closed cube four diameters wide, by the method of images.
inline constexpr double boxed_added_mass = 0.5143;

/// The exact sphere, or an elastic one from a mesh of tets that is as stiff as steel.
enum class Ball { rigid, stiff_mesh };

/// The first upward acceleration of that sphere, 16 cells across, in an inviscid fluid.
double first_acceleration(const BatchOptions& options, FluidBoundary boundary, double density_ratio,
                          Ball ball = Ball::rigid);

/// The relative error, against exp(-4 nu t), of a Taylor-Green vortex's energy in a square of side
/// 2 pi with a viscosity of 0.01.
double taylor_green_error(const BatchOptions& options, int cells, double duration);

/// A unit square, one cell deep, under a lid that moves at 1 m/s.
Scene flat_cavity(int cells, double reynolds);

struct Sample {
  double at;
  double value;
};
using Curve = std::vector<Sample>;

/// Linearly between its samples.
double value_at(const Curve& curve, double at);

/// The horizontal velocity up a cavity's middle, and the vertical velocity across it.
using Centrelines = std::array<Curve, 2>;

/// Ghia, Ghia and Shin, Journal of Computational Physics 48 (1982), tables I and II at Re = 100.
const Centrelines& ghia_centrelines();
Centrelines steady_centrelines(const BatchOptions& options);
double largest_miss(const Curve& found, const Curve& expected);

/// An oil of ten Cate, Nieuwstad, Derksen and Van den Akker, Physics of Fluids 14 (2002).
struct Oil {
  double density;
  double viscosity;
  double peak_speed;  ///< Measured, of their sphere.
};
inline constexpr Oil oils[] = {
    {970, 0.373, 0.0360}, {965, 0.212, 0.0572}, {962, 0.113, 0.0873}, {960, 0.058, 0.1222}};

/// Their sphere's downward speed over time, at six cells across.
Curve settling_speeds(const BatchOptions& options, FluidBoundary boundary, const Oil& oil,
                      double duration, Ball ball = Ball::rigid);
double peak_of(const Curve& curve);

/// The same for the upward speed of a sphere a tenth as dense as water, for 240 steps.
Curve rising_speeds(const BatchOptions& options, FluidBoundary boundary);

/// The torque on a slowly turning sphere, 8 cells across, over Stokes's 8 pi mu R^3 omega.
double spin_torque_ratio(const BatchOptions& options);

/// Four neutral capsules along x, 3 cells thick, whose joints a wave runs down: from the head, at
/// +x, if `phase_step` is negative.
Scene swimmer(const ScratchFolder& folder, double amplitude, double phase_step);

}  // namespace undula::test
