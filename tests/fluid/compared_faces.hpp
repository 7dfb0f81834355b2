#pragma once

#include <algorithm>

#include "core/fluid/figure_faces.hpp"
#include "cpu_reference/dense_coupling.hpp"
#include "cpu_reference/gang.hpp"
#include "tests/fluid/coupled_world.hpp"

namespace undula::test {

using Gang = cpu::baseline::Gang;

/// A figure as the pressure solve sees it (core/fluid/coupling.hpp), under any Coupling. Exact and
/// sampled coupling are the simulation's; the baselines are built around them.
class ComparedFaces {
 public:
  ComparedFaces(tank::FluidModel& model, const tank::FluidWorld<double>& fluid,
                tank::Substep& substep, const tank::Figures& figures)
      : model_(model), substep_(substep), space_(*fluid.space), own_{fluid, substep, figures} {}

  void use(Gang& gang, Coupling coupling) {
    coupling_ = coupling;
    const bool all = coupling == Coupling::exact || coupling == Coupling::dense;
    model_.sampled = all || coupling == Coupling::scalar ? 0 : 1;
    model_.rule.edge_rule = coupling != Coupling::without_edge_rule;
    substep_.sample_count = substep_.face_count;
    if (!all) {
      substep_.sample_count = sample_faces(gang, substep_.shapes, model_.shape_count, space_.faces,
                                           space_.face_ranges.shapes, model_.rule, space_.sampling);
      cut_into_pieces(gang, model_, space_.sample_ranges);
    }
    if (model_.elastic_shapes > 0) {
      form_mode_rows(gang, own_.fluid, substep_);
    }
    if (coupling == Coupling::dense) {
      matrices_.form(link_dynamics(gang), rows());
    } else if (coupling == Coupling::dense_sampled) {
      matrices_.form(link_dynamics(gang), cpu::rows_at_samples(rows(), samples()));
    }
  }

  void predict(Gang& gang, double* velocities) {
    own_.predict(gang, velocities);
    interpolate_scalars(velocities);
  }

  void respond(Gang& gang, double* values) {
    if (coupling_ == Coupling::dense) {
      work_.assign(values, values + substep_.face_count);
      matrices_.apply(work_, {values, work_.size()});
    } else if (coupling_ == Coupling::dense_sampled) {
      respond_at_samples(gang, values);
    } else {
      gather_scalars(values);
      own_.respond(gang, values);
      interpolate_scalars(values);
    }
  }

  /// Leaves the shapes' impulses in the fluid's `wrenches`.
  void push(Gang& gang, std::vector<double> impulses) {
    gather_scalars(impulses.data());
    push_shapes(gang, own_.fluid, substep_, impulses.data());
  }

 private:
  std::span<const std::int32_t> samples() const {
    return {space_.sampling.samples, static_cast<std::size_t>(substep_.sample_count)};
  }

  /// The solve's impulses hold the areas, so these do not.
  std::vector<cpu::CouplingRow> rows() const {
    std::vector<cpu::CouplingRow> rows(substep_.face_count);
    std::transform(space_.faces, space_.faces + rows.size(), rows.begin(),
                   [](const tank::CoupleFace& face) {
                     return cpu::CouplingRow{face.centre, tank::normal_of(face.side), face.shape};
                   });
    return rows;
  }

  cpu::LinkDynamics link_dynamics(Gang& gang) const {
    const tank::Figures& figures = own_.figures;
    const int n = figures.model.count.dofs;
    cpu::LinkDynamics dynamics{n, {}, {}, {}};
    dynamics.jacobians.resize(static_cast<std::size_t>(figures.shape_count) * n);
    dynamics.mass.resize(static_cast<std::size_t>(n) * n);
    for (int shape = 0; shape < figures.shape_count; ++shape) {
      dynamics.centres.push_back(figures.shapes[shape].centre);
    }
    for (int dof = 0; dof < n; ++dof) {
      std::vector<double> rates(n);
      rates[dof] = 1;
      tank::figure::try_velocities(gang, figures, rates.data(), space_.changes);
      for (int shape = 0; shape < figures.shape_count; ++shape) {
        dynamics.jacobians[shape * n + dof] = space_.changes[shape];
      }
      const tank::figure::DofModel& own = figures.model.dofs[dof];
      for (int entry = own.row; entry <= own.row + own.depth; ++entry) {
        const int other = figures.model.chains[entry];
        dynamics.mass[dof * n + other] = dynamics.mass[other * n + dof] = figures.space.mass[entry];
      }
    }
    return dynamics;
  }

  void respond_at_samples(Gang& gang, double* values) {
    const int faces = substep_.face_count;
    for (int f = 0; f < faces; ++f) {
      space_.face_vectors[f] = values[f] * tank::normal_of(space_.faces[f].side);
    }
    gather_forces(gang, space_.sampling, substep_.sample_count, space_.face_vectors,
                  space_.sample_vectors);
    auto* at_samples = reinterpret_cast<double*>(space_.sample_vectors);
    work_.assign(at_samples, at_samples + 3 * samples().size());
    matrices_.apply(work_, {at_samples, work_.size()});
    interpolate(gang, space_.sampling, faces, space_.sample_vectors, space_.face_vectors);
    for (int f = 0; f < faces; ++f) {
      values[f] = dot(tank::normal_of(space_.faces[f].side), space_.face_vectors[f]);
    }
  }

  /// Under scalar coupling, moves every face's impulse to its donors, whatever their normals.
  void gather_scalars(double* values) {
    if (coupling_ != Coupling::scalar) {
      return;
    }
    work_.assign(values, values + substep_.face_count);
    std::fill_n(values, substep_.face_count, 0);
    for (int sample = 0; sample < substep_.sample_count; ++sample) {
      values[samples()[sample]] = gathered(space_.sampling, sample, work_.data());
    }
  }

  /// Its transpose.
  void interpolate_scalars(double* values) {
    if (coupling_ != Coupling::scalar) {
      return;
    }
    work_.resize(samples().size());
    std::ranges::transform(samples(), work_.begin(), [=](int face) { return values[face]; });
    for (int f = 0; f < substep_.face_count; ++f) {
      values[f] = interpolated(space_.sampling.donors[f], work_.data());
    }
  }

  tank::FluidModel& model_;
  tank::Substep& substep_;
  const tank::FluidSpace<double>& space_;
  tank::FigureFaces<double> own_;
  Coupling coupling_ = Coupling::exact;
  cpu::DenseCoupling matrices_;
  std::vector<double> work_;
};

}  // namespace undula::test
