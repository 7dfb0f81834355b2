#include "cuda/tank_batch.hpp"

#include "core/tank/storage.hpp"
#include "cuda/memory.hpp"
#include "cuda/tank.hpp"

namespace undula::cuda {
namespace {

/// Values pass between host and device through a buffer of this many, or of one world's.
constexpr std::int64_t staging_values = std::int64_t{4} << 20;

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

  void wait() override { memory_.wait(); }

  void transfer(const tank::Transfer& transfer) override {
    const DeviceScope scope(memory_.device());
    const std::int64_t each = transfer.values_per_world;
    const std::int64_t piece = max<std::int64_t>(1, staging_values / each);
    const bool writing = transfer.kind == tank::Transfer::Kind::write;
    for (std::int64_t done = 0; done < transfer.worlds; done += piece) {
      tank::Transfer part = transfer;
      part.first_world += done;
      part.worlds = min(piece, transfer.worlds - done);
      part.values = reserve(staging_, part.worlds * each);
      const std::size_t bytes = part.worlds * each * sizeof(double);
      if (writing) {
        memory_.upload(part.values, transfer.values + done * each, bytes);
      }
      TankKernels<Real>::transfer(view_, part, gangs_, memory_.stream());
      if (writing) {
        memory_.wait();
      } else {
        memory_.download(transfer.values + done * each, part.values, bytes);
      }
    }
  }

 private:
  Gangs<Real> gangs_;
  DeviceBuffer<double> staging_;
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
