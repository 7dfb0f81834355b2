#include <deque>

#include "core/batch/storage.hpp"
#include "cpu_reference/access.hpp"
#include "cpu_reference/chores.hpp"
#include "cpu_reference/collider.hpp"
#include "cpu_reference/kernels.hpp"
#include "cpu_reference/lbvh.hpp"
#include "cpu_reference/machine.hpp"
#include "cpu_reference/memory.hpp"
#include "cpu_reference/sampler.hpp"
#include "cpu_reference/tank.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {
namespace {

/// Body-steps that are worth waking another thread for.
constexpr std::int64_t steps_per_piece = 64;

template <class Real>
class CpuBatch final : public StoredBatch<Real, HostMemory> {
  using Base = StoredBatch<Real, HostMemory>;
  using Base::memory_;
  using Base::view_;
  using Base::worlds_;

 public:
  CpuBatch(const Model& model, const BatchSize& size, const Kernels<Real>& kernels)
      : kernels_(kernels),
        pool_(static_cast<int>(
            min<std::int64_t>(size.threads > 0 ? size.threads : usable_cores(), size.worlds))) {
    const auto make_tree = [&](std::span<const Aabb> boxes) {
      trees_.emplace_back(boxes).build();
      return trees_.back().nodes();
    };
    this->lay_out(model, make_tree, size.worlds);
    std::int64_t triangles = std::ssize(model.walls.triangle_boxes);
    for (const WallsModel& walls : model.moving_walls) {
      triangles = max<std::int64_t>(triangles, std::ssize(walls.triangle_boxes));
    }
    std::int64_t points = 0;
    for (const BodyLayout& body : model.bodies) {
      points = max<std::int64_t>(points, padded(model.shapes[body.shape].point_count));
    }
    for (const CrowdSpace<Real>& crowd : allocate_crews(memory_, view_.model, pool_.size())) {
      workspaces_.push_back(
          {{allocate<Real>(memory_, Scratch<Real>::vector_count * view_.model.max_stride),
            allocate<Contact<Real>>(memory_, settings::max_contacts)},
           allocate<NearWall<Real>>(memory_, 2 * triangles),
           allocate<SweptPatch<Real>>(memory_, 2 * cached_patches),
           crowd,
           allocate<Real>(memory_, points + view_.model.max_stride)});
    }
  }

  void step(std::int64_t count) override {
    const std::int64_t grain = 1 + steps_per_piece / view_.model.body_count / (count + 1);
    pool_.run(worlds_, grain, [&](int thread, std::int64_t first, std::int64_t last) {
      kernels_.step(view_, {first, last}, count, workspaces_[thread]);
    });
  }

  void apply(const Access& access) override {
    if (access.kind == Access::Kind::write && access.field == Field::vertex_forces) {
      this->make_room_for_vertex_forces();
    }
    if (access.kind != Access::Kind::read || access.field != Field::vertices) {
      return apply_access(pool_, view_, this->solids_, access);
    }
    const std::int64_t grain = 1 + values_per_piece / (access.values_per_world + 1);
    pool_.run(access.worlds, grain, [&](int, std::int64_t first, std::int64_t last) {
      const Access part = part_of(access, first, last - first);
      kernels_.vertices(view_, {part.first_world, part.first_world + part.worlds}, part.body,
                        part.values);
    });
  }

  void run(const Chore& chore) override { run_chore(pool_, chore); }

  void read_reports(std::int64_t first_world, std::span<WorldReport> out) override {
    pool_.run(std::ssize(out), steps_per_piece, [&](int, std::int64_t first, std::int64_t last) {
      kernels_.report(view_, {first_world + first, first_world + last}, out.data() + first);
    });
  }

  void detect(int body, const Vec3<double>& offset, std::span<Detection> out) override {
    pool_.run(std::ssize(out), steps_per_piece,
              [&](int thread, std::int64_t first, std::int64_t last) {
                kernels_.detect(view_, {first, last}, body, convert<Real>(offset),
                                workspaces_[thread], out.data() + first);
              });
  }

 private:
  const Kernels<Real>& kernels_;
  std::deque<Lbvh> trees_;
  std::vector<Workspace<Real>> workspaces_;
  ThreadPool pool_;
};

class CpuBackend final : public Backend {
 public:
  Device device() const override {
    return {"cpu", 0, processor_name() + " (" + kernels_.name + ")", total_memory_bytes(), false};
  }

  std::int64_t free_bytes() const override { return free_memory_bytes(); }
  std::unique_ptr<Memory> create_memory() override { return std::make_unique<HostMemory>(); }

  std::unique_ptr<BackendBatch> create_batch(const Model& model, const BatchSize& size) override {
    if (size.precision == Precision::float32) {
      return std::make_unique<CpuBatch<float>>(model, size, kernels_.single_precision);
    }
    return std::make_unique<CpuBatch<double>>(model, size, kernels_.double_precision);
  }

  std::unique_ptr<tank::BackendTankBatch> create_tank_batch(const tank::TankModel& model,
                                                            const BatchSize& size) override {
    return make_tank_batch(model, size);
  }

  std::unique_ptr<BackendTree> create_tree(std::span<const Aabb> boxes) override {
    return std::make_unique<Lbvh>(boxes);
  }

  std::unique_ptr<BackendCollider> create_collider(MeshSet&& meshes,
                                                   const ColliderOptions& options) override {
    return make_collider(std::move(meshes), options);
  }

  std::unique_ptr<BackendSampler> create_sampler(int threads) override {
    return make_sampler(threads);
  }

 private:
  const KernelSet& kernels_ = best_kernels();
};

}  // namespace
}  // namespace undula::cpu

std::unique_ptr<undula::Backend> undula::open_cpu_backend() {
  return std::make_unique<cpu::CpuBackend>();
}
