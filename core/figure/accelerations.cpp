#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/figure_dynamics.hpp>

#include "core/figure/forces.hpp"
#include "core/figure/host.hpp"
#include "core/figure/motors.hpp"
#include "core/math/arrays.hpp"

namespace undula {
namespace {

using namespace tank::figure;

void check_values(const char* name, std::span<const double> values, int expected) {
  if (std::ssize(values) != expected) {
    throw InputError(fmt::format("the model has {} {}, not {}", expected, name, values.size()));
  }
  if (!std::ranges::all_of(values, [](double value) { return is_finite(value); })) {
    throw InputError(fmt::format("the {} are not all finite", name));
  }
}

void turn_in_place(const Rotation& rotation, double* values) {
  const Vector turned = rotated(rotation, {values[0], values[1], values[2]});
  std::ranges::copy(std::array{turned.x, turned.y, turned.z}, values);
}

void multiply_in_place(const Rotation& rotation, double* q) {
  const Rotation given{q[0], {q[1], q[2], q[3]}};
  if (!(square(given.w) + length_squared(given.axis) > 0)) {
    throw InputError("a quaternion among the joint positions is zero");
  }
  const Rotation product = normalised(rotation * given);
  std::ranges::copy(std::array{product.w, product.axis.x, product.axis.y, product.axis.z}, q);
}

}  // namespace

std::vector<double> joint_accelerations(const ArticulatedModel& model,
                                        std::span<const double> positions,
                                        std::span<const double> velocities,
                                        std::span<const double> forces, const Vector3& gravity) {
  FigureTables tables;
  add_figure(model, tables);
  const HostFigures host(tables);
  const Counts& count = host.model.count;
  check_values("joint positions", positions, count.positions);
  check_values("joint velocities", velocities, count.dofs);
  check_values("joint forces", forces, forces.empty() ? 0 : count.dofs);
  check_values("components of gravity", gravity, 3);

  HostArrays arrays;
  State state{};
  for_each_record(state, count, arrays);
  state.conditions->gravity = to_vec3(gravity);
  *state.parameters = {{{}, {1, {}}}, 1, 1, 0, 0};
  std::ranges::copy(positions, state.positions);
  std::ranges::copy(velocities, state.velocities);
  std::vector<double> result(forces.begin(), forces.end());
  result.resize(count.dofs);

  // The solver measures a free root from its pose as drawn.
  for (const TreeModel& tree : tables.trees) {
    if (tree.free) {
      const LinkModel& link = tables.links[tree.root];
      const Rotation back = reversed(link.frame.orientation);
      double* pose = state.positions + tables.joints[link.joints.first].position;
      for (int i = 0; i < 3; ++i) {
        pose[i] -= entry(link.frame.position, i);
      }
      turn_in_place(back, pose);
      multiply_in_place(back, pose + 3);
      turn_in_place(back, state.velocities + tree.dofs.first);
      turn_in_place(back, result.data() + tree.dofs.first);
    }
  }
  for (const JointModel& joint : tables.joints) {
    if (joint.kind == Freedom::ball) {
      multiply_in_place({1, {}}, state.positions + joint.position);
    }
  }

  HostGang gang;
  const tank::Figures figures(host.model, state, host.space);
  place(gang, figures);
  gather_forces(gang, figures, 0, 0, nullptr);
  assemble(gang, figures, 0, nullptr);
  for (int dof = 0; dof < count.dofs; ++dof) {
    load_row(figures, dof);
    host.space.applied[dof] += result[dof];
  }
  invert(gang, figures, host.space.mobility);
  solve(gang, figures, host.space.mobility, 1, host.space.applied, nullptr, result.data());
  for (const TreeModel& tree : tables.trees) {
    if (tree.free) {
      turn_in_place(tables.links[tree.root].frame.orientation, result.data() + tree.dofs.first);
    }
  }
  return result;
}

}  // namespace undula
