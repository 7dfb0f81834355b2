#include "cuda/tank_batch.hpp"

#include "core/tank/storage.hpp"
#include "cuda/chores.hpp"
#include "cuda/memory.hpp"
#include "cuda/tank.hpp"
#include "cuda/tank_access.hpp"

namespace undula::cuda {
namespace {

template <class Real>
class CudaTankBatch final : public tank::StoredTankBatch<Real, DeviceMemory> {
  using Base = tank::StoredTankBatch<Real, DeviceMemory>;
  using Base::memory_;
  using Base::view_;
  using Base::worlds_;

 public:
  CudaTankBatch(const tank::TankModel& model, std::int64_t worlds, std::int64_t free_bytes)
      : Base(model, worlds),
        gangs_(TankKernels<Real>::plan(view_.model, worlds, memory_.device())) {
    const auto spaces =
        this->allocate_spaces(gangs_.whole_grid ? 1 : gangs_.blocks,
                              free_bytes - worlds * tank::bytes_per_world<Real>(view_.model));
    if (!gangs_.whole_grid) {
      gangs_.blocks = static_cast<int>(spaces.size());
    }
    gangs_.spaces = undula::place(memory_, spaces);
    gangs_.own_spaces = allocate<GangSpace>(memory_, std::ssize(spaces));
  }

  /// Queued work still reads the members.
  ~CudaTankBatch() override { cudaStreamSynchronize(memory_.stream()); }

  void step(std::int64_t count) override {
    const DeviceScope scope(memory_.device());
    TankKernels<Real>::step(view_, worlds_, count, gangs_, memory_.stream());
  }

  void apply(const Access& access) override {
    const DeviceScope scope(memory_.device());
    TankAccess<Real>::apply(view_, access, gangs_, memory_.stream());
  }

  void run(const Chore& chore) override { run_chore(memory_, chore); }

  void probe_faces(std::int64_t world, double* out) override {
    const DeviceScope scope(memory_.device());
    TankKernels<Real>::probe(view_, world, out, gangs_, memory_.stream());
  }

 private:
  Gangs<Real> gangs_;
};

}  // namespace

std::unique_ptr<tank::BackendTankBatch> make_tank_batch(const tank::TankModel& model,
                                                        std::int64_t worlds, Precision precision,
                                                        std::int64_t free_bytes) {
  if (precision == Precision::float32) {
    return std::make_unique<CudaTankBatch<float>>(model, worlds, free_bytes);
  }
  return std::make_unique<CudaTankBatch<double>>(model, worlds, free_bytes);
}

}  // namespace undula::cuda
