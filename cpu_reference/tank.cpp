#include "cpu_reference/tank.hpp"

#include "core/tank/storage.hpp"
#include "cpu_reference/chores.hpp"
#include "cpu_reference/machine.hpp"
#include "cpu_reference/memory.hpp"
#include "cpu_reference/tank_access.hpp"
#include "cpu_reference/tank_kernels.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {
namespace {

/// Steps of one link or cell that are worth waking another thread for.
constexpr std::int64_t work_per_piece = 256;

/// Each thread is a gang, and takes whole worlds.
template <class Real>
class CpuTankBatch final : public tank::StoredTankBatch<Real, HostMemory> {
  using Base = tank::StoredTankBatch<Real, HostMemory>;
  using Base::view_;

 public:
  CpuTankBatch(const tank::TankModel& model, const BatchSize& size,
               const TankKernels<Real>& kernels, std::int64_t spare_bytes)
      : Base(model, size.worlds),
        kernels_(kernels),
        spaces_(this->allocate_spaces(
            min<std::int64_t>(size.threads > 0 ? size.threads : usable_cores(), size.worlds),
            spare_bytes)),
        pool_(static_cast<int>(spaces_.size())) {}

  void step(std::int64_t count) override {
    pool_.run(this->worlds_, grain(count), [&](int thread, std::int64_t first, std::int64_t last) {
      kernels_.step(view_, first, last, count, spaces_[thread]);
    });
  }

  void apply(const Access& access) override {
    pool_.run(access.worlds, grain(0), [&](int thread, std::int64_t first, std::int64_t last) {
      access_tanks(view_, access, first, last, spaces_[thread]);
    });
  }

  void run(const Chore& chore) override { run_chore(pool_, chore); }

  void probe_faces(std::int64_t world, double* out) override {
    kernels_.probe(view_, world, out, spaces_[0]);
  }

 private:
  std::int64_t grain(std::int64_t steps) const {
    return 1 + work_per_piece / (view_.model.figures.count.links + view_.model.cell_count) /
                   max<std::int64_t>(1, steps);
  }

  const TankKernels<Real>& kernels_;
  std::vector<tank::TankSpace<Real>> spaces_;
  ThreadPool pool_;
};

template <class Real>
std::unique_ptr<tank::BackendTankBatch> make(const tank::TankModel& model, const BatchSize& size,
                                             const TankKernels<Real>& kernels) {
  // Pages of the worlds' arrays count as free until they are written.
  const std::int64_t spare =
      free_memory_bytes() - size.worlds * tank::bytes_per_world<Real>(model.view());
  return std::make_unique<CpuTankBatch<Real>>(model, size, kernels, spare);
}

const TankKernelSet& best_tank_kernels() {
#ifdef UNDULA_HAVE_AVX2
  if (&best_kernels() != &baseline::kernel_set) {
    return avx2::tank_kernel_set;
  }
#endif
  return baseline::tank_kernel_set;
}

}  // namespace

std::unique_ptr<tank::BackendTankBatch> make_tank_batch(const tank::TankModel& model,
                                                        const BatchSize& size) {
  const TankKernelSet& kernels = best_tank_kernels();
  return size.precision == Precision::float32 ? make(model, size, kernels.single_precision)
                                              : make(model, size, kernels.double_precision);
}

}  // namespace undula::cpu
