#include "tests/fluid/coupled_world.hpp"

#include <undula/error.hpp>

#include "core/fluid/faces.hpp"
#include "core/fluid/pressure.hpp"
#include "tests/fluid/compared_faces.hpp"
#include "tests/fluid/posed_figure.hpp"

namespace undula::test {

using namespace tank;

struct CoupledWorld::Parts {
  static constexpr double h = 0.01;  // s
  static constexpr double density = 1000;

  Parts(const Setting& setting, int seed)
      : draws(seed),
        posed(setting, draws),
        model(tank_around(posed.figures, setting, draws)),
        fluid(allocate()),
        substep{posed.figures.shapes, posed.figures.figure_count, h},
        bodies(model, fluid, substep, posed.figures),
        driving(freedoms_of(posed.figures.model.count)) {
    const Figures& figures = posed.figures;
    fluid.state->density = density;
    figure::assemble(gang, figures, 0, nullptr);
    std::copy_n(figures.space.mass, figures.model.count.entries, figures.space.pivoted);
    figure::invert(gang, figures, figures.space.response);
    if (setting.modes > 0) {
      figures.state.materials->frequency = figure::max_mode_turn / h;
      figure::load_modes(gang, figures, 0, h);
    }
  }

  FluidWorld<double> allocate() {
    const auto visit = [this](auto*& array, std::int64_t entries) { memory(array, entries); };
    FluidArrays<double> arrays{};
    for_each_record(arrays, model, visit);
    for_each_buffer(space, model, visit);
    return bind_fluid(model, arrays, 0, &space);
  }

  /// Gives the figure, from rest, these impulses on its freedoms. Returns R^T times them, where
  /// R R^T = M^-1: its 2-norm is theirs by M^-1, and that of the velocities by M.
  std::vector<double> strike(const std::vector<double>& impulses, Twist* twists = nullptr) {
    const figure::Space& room = posed.figures.space;
    figure::solve(gang, posed.figures, room.response, 1, impulses.data(), nullptr, room.expected);
    figure::try_velocities(gang, posed.figures, room.expected, twists);
    return {room.reduced, room.reduced + impulses.size()};
  }

  std::vector<double> face_impulses() {
    find_face_impulses(gang, fluid, substep, fluid.pressure);
    return {space.face_values, space.face_values + substep.face_count};
  }

  std::vector<double> joint_impulses() {
    bodies.push(gang, face_impulses());
    std::vector<double> impulses(driving.size());
    figure::gather_impulses(gang, posed.figures, space.wrenches, impulses.data());
    return impulses;
  }

  Gang gang;
  Draws draws;
  PosedFigure posed;
  FluidModel model;
  figure::HostArrays memory;
  FluidSpace<double> space{};
  FluidWorld<double> fluid;
  Substep substep;
  ComparedFaces bodies;
  std::vector<double> driving;  ///< The joint torques' impulses.
};

CoupledWorld::CoupledWorld(const Setting& setting, int seed)
    : parts_(std::make_unique<Parts>(setting, seed)) {
  find_faces();
  use(Coupling::exact);
}

CoupledWorld::~CoupledWorld() = default;

void CoupledWorld::find_faces() {
  Parts& parts = *parts_;
  figure::deform(parts.gang, parts.posed.figures);
  if (!find_faces_and_levels(parts.gang, parts.fluid, parts.substep)) {
    throw Error("the couple faces do not fit");
  }
}

void CoupledWorld::use(Coupling coupling) {
  parts_->bodies.use(parts_->gang, coupling);
}

void CoupledWorld::apply(Load load) {
  Parts& parts = *parts_;
  const Figures& figures = parts.posed.figures;
  std::ranges::fill(parts.driving, 0);
  for (double* velocity : parts.fluid.velocity) {
    std::fill_n(velocity, entries(), 0);
  }
  if (load == Load::flow) {
    add_vortices(parts.fluid, parts.draws);
  } else {
    for (int dof = figures.model.trees[0].base_dofs; dof < freedoms(); ++dof) {
      parts.driving[dof] = Parts::h * root(figure::inertia_of(figures, dof)) * parts.draws.number();
    }
  }
  parts.strike(parts.driving, figures.twists);
  std::copy_n(figures.space.expected, freedoms(), figures.space.unloaded);
}

int CoupledWorld::solve() {
  Parts& parts = *parts_;
  std::fill_n(parts.fluid.pressure, entries(), 0);
  const SolveOutcome outcome = solve_pressure(parts.gang, parts.fluid, parts.substep, parts.bodies);
  if (!outcome.converged || !outcome.finite) {
    throw Error("the pressure solve did not converge");
  }
  return outcome.iterations;
}

Outcome CoupledWorld::outcome() {
  Parts& parts = *parts_;
  Outcome result{parts.strike(parts.joint_impulses()), parts.face_impulses(),
                 parts.strike(parts.driving)};
  for (int dof = 0; dof < freedoms(); ++dof) {
    result.force[dof] /= Parts::h;
    result.body_acceleration[dof] = result.body_acceleration[dof] / Parts::h + result.force[dof];
  }
  std::vector<double>& at_faces = result.face_acceleration;
  std::vector<double> unloaded(at_faces.size());
  parts.bodies.predict(parts.gang, unloaded.data());
  parts.bodies.respond(parts.gang, at_faces.data());
  for (std::size_t f = 0; f < at_faces.size(); ++f) {
    at_faces[f] = root(faces()[f].area) * (unloaded[f] + at_faces[f]) / Parts::h;
  }
  return result;
}

Impulses CoupledWorld::impulses() {
  Parts& parts = *parts_;
  const Figures& figures = parts.posed.figures;
  Impulses result{};
  parts.strike(parts.joint_impulses());
  for (int link = 0; link < figures.model.count.links; ++link) {
    result.to_figure +=
        momentum(figures.space.inertias[link], figures.space.trial_motions[link]).force;
  }

  // The gradient acts on a fluid at rest, which leaves the changes alone.
  FluidWorld<double> changed = parts.fluid;
  figure::HostArrays memory;
  for (double*& velocity : changed.velocity) {
    memory(velocity, entries());
  }
  subtract_gradient(parts.gang, changed, Parts::h);
  const Grid& grid = parts.model.grid;
  const double cell_mass = Parts::density * figure::cubed(parts.model.cell);
  for (int index = 0; index < cells(); ++index) {
    const Cell cell{{index % grid.size[0], index / grid.size[0] % grid.size[1],
                     index / grid.size[0] / grid.size[1]}};
    const int c = index_of(grid, cell.at[0], cell.at[1], cell.at[2]);
    for (int axis = 0; axis < 3; ++axis) {
      const double open = parts.space.levels[0].weights[axis][c];
      const int outward = (cell.at[axis] == grid.size[axis] - 1) - (cell.at[axis] == 0);
      result.to_fluid += (cell_mass * open * changed.velocity[axis][c]) * unit_vector(axis);
      result.to_walls += (cell_mass * outward * Parts::h * changed.pressure[c]) * unit_vector(axis);
    }
  }
  return result;
}

void CoupledWorld::apply_coupling() {
  Parts& parts = *parts_;
  find_face_impulses(parts.gang, parts.fluid, parts.substep, parts.fluid.pressure);
  parts.bodies.respond(parts.gang, parts.space.face_values);
  add_inflow(parts.gang, parts.fluid, parts.substep, -1 / Parts::h, parts.fluid.pressure,
             parts.space.levels[0].spare);
}

std::vector<double> CoupledWorld::apply_operator(const std::vector<double>& x) {
  Parts& parts = *parts_;
  tank::apply_operator(parts.gang, parts.fluid, parts.substep, parts.bodies, x.data());
  const double* image = parts.space.levels[0].spare;
  return {image, image + entries()};
}

int CoupledWorld::entries() const {
  return parts_->model.grid.storage;
}

int CoupledWorld::cells() const {
  return cell_count(parts_->model.grid);
}

int CoupledWorld::wet_cells() const {
  return static_cast<int>(parts_->substep.wet_cells);
}

int CoupledWorld::freedoms() const {
  return freedoms_of(parts_->posed.figures.model.count);
}

std::span<const CoupleFace> CoupledWorld::faces() const {
  return {parts_->space.faces, static_cast<std::size_t>(parts_->substep.face_count)};
}

double CoupledWorld::sampled_share() const {
  return static_cast<double>(parts_->substep.sample_count) / parts_->substep.face_count;
}

Vec3<double> CoupledWorld::centre_of(int cell) const {
  return point_in(parts_->model, cell_at(parts_->model.grid, cell), 0.5, 0.5, 0.5);
}

int CoupledWorld::cell_centres_inside() const {
  const std::span shapes(parts_->substep.shapes, parts_->model.shape_count);
  const Grid& grid = parts_->model.grid;
  int count = 0;
  for (int c = grid.first; c < grid.first + grid.span; ++c) {
    count += std::ranges::any_of(
        shapes, [&](const PlacedShape& shape) { return signed_distance(shape, centre_of(c)) < 0; });
  }
  return count;
}

}  // namespace undula::test
