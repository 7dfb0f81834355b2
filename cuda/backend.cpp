#include <deque>
#include <optional>

#include "core/batch/storage.hpp"
#include "cuda/access.hpp"
#include "cuda/chores.hpp"
#include "cuda/collider.hpp"
#include "cuda/crowds.hpp"
#include "cuda/kernels.hpp"
#include "cuda/lbvh.hpp"
#include "cuda/memory.hpp"
#include "cuda/sampler.hpp"
#include "cuda/tank_batch.hpp"
#include "cuda/vertices.hpp"

namespace undula::cuda {
namespace {

/// Results reach the host through a buffer of at most this size.
constexpr std::int64_t staging_bytes = std::int64_t{32} << 20;

/// Left free for that buffer, the model, cuBLAS and the kernels' stacks, which the driver reserves
/// for every thread that the device can hold. A small device gives up a quarter of its memory.
constexpr std::int64_t reserved_bytes = std::int64_t{1} << 30;

template <class Real>
class CudaBatch final : public StoredBatch<Real, DeviceMemory> {
  using Base = StoredBatch<Real, DeviceMemory>;
  using Base::memory_;
  using Base::view_;
  using Base::worlds_;

 public:
  CudaBatch(const Model& model, std::int64_t worlds) {
    const auto make_tree = [&](std::span<const Aabb> boxes) {
      trees_.emplace_back(boxes).build();
      trees_.back().wait();
      return trees_.back().nodes();
    };
    this->lay_out(model, make_tree, worlds);
    if (model.has_crowds()) {
      crowds_.emplace(memory_, view_.model, worlds);
    } else {
      plan_ = Kernels<Real>::plan_step(view_.model, memory_.device());
    }
    bodies_ = model.bodies;
    shapes_ = download(memory_, view_.model.shapes, std::ssize(model.shapes));
    vertices_ = std::make_unique<VertexReader<Real>>(memory_, shapes_);
  }

  /// Queued work still reads the members.
  ~CudaBatch() override { cudaStreamSynchronize(memory_.stream()); }

  void step(std::int64_t count) override {
    const DeviceScope scope(memory_.device());
    if (crowds_) {
      crowds_->step(view_, count, memory_.stream());
    } else {
      Kernels<Real>::step(view_, shape_of(0), worlds_, count, plan_, memory_.stream());
    }
  }

  void apply(const Access& access) override {
    const DeviceScope scope(memory_.device());
    if (access.kind == Access::Kind::write && access.field == Field::vertex_forces) {
      this->make_room_for_vertex_forces();
    }
    if (access.kind == Access::Kind::read && access.field == Field::vertices) {
      vertices_->read(view_, bodies_[access.body].shape, access, memory_.stream());
    } else {
      apply_access(view_, this->solids_, access, shape_of(access.body).stride, memory_.stream());
    }
  }

  void run(const Chore& chore) override { run_chore(memory_, chore); }

  void read_reports(std::int64_t first, std::span<WorldReport> out) override {
    fetch(out.data(), std::ssize(out), sizeof(WorldReport),
          [&](std::int64_t done, std::int64_t count, void* staging) {
            Kernels<Real>::report(view_, first + done, count, static_cast<WorldReport*>(staging),
                                  memory_.stream());
          });
  }

  void detect(int body, const Vec3<double>& offset, std::span<Detection> out) override {
    fetch(out.data(), std::ssize(out), sizeof(Detection),
          [&](std::int64_t done, std::int64_t count, void* staging) {
            Kernels<Real>::detect(view_, done, count, body, convert<Real>(offset),
                                  static_cast<Detection*>(staging), memory_.stream());
          });
  }

 private:
  const ShapeView<Real>& shape_of(int body) const { return shapes_[bodies_[body].shape]; }

  /// Has `produce(done, count, staging)` compute the results of some worlds at a time, and copies
  /// them to the host.
  template <class Producer>
  void fetch(void* out, std::int64_t worlds, std::int64_t bytes_per_world, Producer&& produce) {
    const DeviceScope scope(memory_.device());
    const std::int64_t piece = 1 + staging_bytes / (bytes_per_world + 1);
    for (std::int64_t done = 0; done < worlds; done += piece) {
      const std::int64_t count = min(piece, worlds - done);
      void* staging = reserve(staging_, count * bytes_per_world);
      produce(done, count, staging);
      memory_.download(static_cast<unsigned char*>(out) + done * bytes_per_world, staging,
                       count * bytes_per_world);
    }
  }

  std::deque<Lbvh> trees_;
  std::optional<CrowdStepper<Real>> crowds_;
  StepPlan plan_{};
  std::vector<BodyLayout> bodies_;
  std::vector<ShapeView<Real>> shapes_;
  std::unique_ptr<VertexReader<Real>> vertices_;
  DeviceBuffer<unsigned char> staging_;
};

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "asking for the device's properties");
    const std::string name = properties.name;
    device_ = {"cuda", index, name, static_cast<std::int64_t>(properties.totalGlobalMem),
               name.find("emulated") != std::string::npos};
    const DeviceScope scope(index);
    check_kernels_load();
  }

  Device device() const override { return device_; }

  std::int64_t free_bytes() const override {
    const DeviceScope scope(device_.index);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for free memory");
    return max<std::int64_t>(0, static_cast<std::int64_t>(free) -
                                    min(reserved_bytes, static_cast<std::int64_t>(total / 4)));
  }

  std::unique_ptr<Memory> create_memory() override {
    const DeviceScope scope(device_.index);
    return std::make_unique<DeviceMemory>();
  }

  std::unique_ptr<BackendBatch> create_batch(const Model& model, const BatchSize& size) override {
    const DeviceScope scope(device_.index);
    if (size.precision == Precision::float32) {
      return std::make_unique<CudaBatch<float>>(model, size.worlds);
    }
    return std::make_unique<CudaBatch<double>>(model, size.worlds);
  }

  std::unique_ptr<tank::BackendTankBatch> create_tank_batch(const tank::TankModel& model,
                                                            const BatchSize& size) override {
    const DeviceScope scope(device_.index);
    return make_tank_batch(model, size.worlds, size.precision, free_bytes());
  }

  std::unique_ptr<BackendTree> create_tree(std::span<const Aabb> boxes) override {
    const DeviceScope scope(device_.index);
    return std::make_unique<Lbvh>(boxes);
  }

  std::unique_ptr<BackendCollider> create_collider(MeshSet&& meshes,
                                                   const ColliderOptions&) override {
    const DeviceScope scope(device_.index);
    return make_collider(meshes);
  }

  std::unique_ptr<BackendSampler> create_sampler(int) override {
    const DeviceScope scope(device_.index);
    return make_sampler();
  }

 private:
  Device device_;
};

int device_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for devices");
  return count;
}

std::unique_ptr<Backend> open_device(int index) {
  return std::make_unique<CudaBackend>(index);
}

}  // namespace
}  // namespace undula::cuda

extern "C" [[gnu::visibility("default")]] const undula::PluginTable* undula_cuda_plugin() {
  static constexpr undula::PluginTable table{undula::plugin_version, undula::cuda::device_count,
                                             undula::cuda::open_device};
  return &table;
}
