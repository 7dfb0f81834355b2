#include <algorithm>
#include <array>

#include "core/modal/advance.hpp"
#include "core/modal/backend.hpp"
#include "core/modal/observe.hpp"
#include "cpu_reference/machine.hpp"
#include "cpu_reference/thread_pool.hpp"

#define UNDULA_ISA baseline
#include "cpu_reference/subnormals.hpp"

namespace undula::modal {
namespace {

/// Multiplications that are worth another thread.
constexpr std::int64_t work_per_piece = 1 << 17;

/// What a mode's update costs, in the same unit.
constexpr std::int64_t work_per_mode = 32;

struct OneLane {
  static constexpr int count = 1;
  static int first() { return 0; }
  static bool all(bool condition) { return condition; }
};

/// Threads share out instances. The inner loops run along the basis's arrays, and vectorise without
/// changing the order of any sum.
template <class Real>
class CpuStepper final : public BackendStepper {
 public:
  CpuStepper(const View<Real>& view, int threads)
      : view_(view),
        pool_(static_cast<int>(std::min(
            {std::int64_t{threads > 0 ? threads : cpu::usable_cores()}, view.instances,
             1 + view.instances * (view.rows + work_per_mode) * view.columns / work_per_piece}))) {}

  void step(const StepRequest& request) override {
    const bool dense = request.vertex_forces.data != nullptr;
    share_out((dense ? view_.rows : 0) + 3 * request.listed, [&](std::int64_t instance) {
      if (dense) {
        project(request.vertex_forces, instance);
      }
      advance_instance<OneLane>(view_, request, instance);
    });
  }

  void read(const ReadRequest& request) override {
    if (is_at_vertices(request.field)) {
      share_out(view_.rows, [&](std::int64_t instance) { expand(request, instance); });
      return;
    }
    share_out(0, [&](std::int64_t instance) {
      for (std::int64_t element = 0; element < request.size; ++element) {
        read_element(view_, request, instance * request.size + element);
      }
    });
  }

  void write(const WriteRequest& request) override {
    share_out(0, [&](std::int64_t instance) { write_instance<OneLane>(view_, request, instance); });
  }

 private:
  /// `rows` says how much of the basis an instance goes through.
  template <class Work>
  void share_out(std::int64_t rows, const Work& work) {
    const std::int64_t grain = 1 + work_per_piece / ((rows + work_per_mode) * view_.columns);
    pool_.run(view_.instances, grain, [&](int, std::int64_t first, std::int64_t last) {
      [[maybe_unused]] const cpu::baseline::FlushSubnormals flush;
      for (std::int64_t instance = first; instance < last; ++instance) {
        work(instance);
      }
    });
  }

  /// Contact leaves most vertices without a force, and those cost next to nothing.
  void project(const RealSource& forces, std::int64_t instance) const {
    const int columns = view_.columns;
    Real* loads = view_.loads + instance * columns;
    std::fill_n(loads, columns, Real{0});
    for (std::int64_t row = 0; row < view_.rows; row += 3) {
      const Vec3<Real> force = convert<Real>(forces.vector_at(instance * view_.rows + row));
      if (force == Vec3<Real>{0, 0, 0}) {
        continue;
      }
      const Real* x = view_.projection + row * columns;
      const Real* y = x + columns;
      const Real* z = y + columns;
      for (int column = 0; column < columns; ++column) {
        loads[column] += dot(force, {x[column], y[column], z[column]});
      }
    }
  }

  void expand(const ReadRequest& request, std::int64_t instance) const {
    constexpr std::int64_t rows_at_once = 768;
    const Placement<Real> placement = placement_of(view_, request, instance);
    std::array<Real, rows_at_once> sums;
    for (std::int64_t first = 0; first < view_.rows; first += rows_at_once) {
      const std::int64_t count = min(rows_at_once, view_.rows - first);
      std::fill_n(sums.begin(), count, Real{0});
      for (int mode = 0; mode < view_.modes; ++mode) {
        const Real weight = weight_of(view_, request.field, instance, mode);
        const Real* shape = view_.shapes + mode * view_.rows + first;
        for (std::int64_t i = 0; i < count; ++i) {
          sums[i] += weight * shape[i];
        }
      }
      for (std::int64_t i = 0; i < count; i += 3) {
        place_vertex(view_, request, placement, instance, first + i,
                     {sums[i], sums[i + 1], sums[i + 2]});
      }
    }
  }

  View<Real> view_;
  cpu::ThreadPool pool_;
};

}  // namespace

std::unique_ptr<BackendStepper> open_cpu_stepper(const AnyView& view, int threads) {
  return make_for<CpuStepper>(view, threads);
}

}  // namespace undula::modal
