// Every function that this file emits must carry UNDULA_ISA in its name, directly or through the
// team's type. The linker could otherwise hand its AVX2 copy to code that runs anywhere.
#include "cpu_reference/kernels.hpp"

#include "core/crowd/step.hpp"
#include "cpu_reference/crew.hpp"
#include "cpu_reference/subnormals.hpp"

namespace undula::cpu::UNDULA_ISA {
namespace {

template <class Real>
void step(const BatchView<Real>& batch, WorldRange range, std::int64_t steps,
          const Workspace<Real>& workspace) {
  [[maybe_unused]] const FlushSubnormals flush;
  Crew<Real> crew{Team<Real>(workspace)};
  for (std::int64_t world = range.first; world < range.last; ++world) {
    if (batch.model.max_pairs > 0) {
      step_crowded_world(crew, batch, workspace.crowd, world, steps, workspace.scratch);
    } else {
      step_world(crew.team, batch, world, steps, workspace.scratch);
    }
  }
}

template <class Real>
void vertices(const BatchView<Real>& batch, WorldRange range, int body, const Numbers& out) {
  const ShapeView<Real>& shape = shape_of(batch, body);
  std::int64_t place = 0;
  for (std::int64_t world = range.first; world < range.last; ++world) {
    const BodyState<Real> state = batch.states[body_index(batch, world, body)];
    const Real scale = batch.parameters[body_index(batch, world, body)].scale;
    const Mat3<Real> rotation = rotation_matrix(state.orientation);
    const Real* modes = modes_of(batch, world, body);
    for (int vertex = 0; vertex < shape.vertex_count; ++vertex, place += 3) {
      const Vec3<Real> local =
          deformed_point(Lanes<Real>(), shape, shape.vertex_points[vertex], scale, modes);
      put(out, place, world_vertex(state, rotation, local));
    }
  }
}

template <class Real>
void report(const BatchView<Real>& batch, WorldRange range, WorldReport* out) {
  for (std::int64_t world = range.first; world < range.last; ++world) {
    *out++ = report_world(Lanes<Real>(), batch, world);
  }
}

template <class Real>
void detect(const BatchView<Real>& batch, WorldRange range, int body, const Vec3<Real>& offset,
            const Workspace<Real>& workspace, Detection* out) {
  Team<Real> team(workspace);
  for (std::int64_t world = range.first; world < range.last; ++world) {
    *out++ = detect_body(team, batch, world, body, offset);
  }
}

template <class Real>
constexpr Kernels<Real> kernels{step<Real>, vertices<Real>, report<Real>, detect<Real>};

}  // namespace

const KernelSet kernel_set{UNDULA_ISA_NAME, register_bytes, kernels<float>, kernels<double>};

}  // namespace undula::cpu::UNDULA_ISA
