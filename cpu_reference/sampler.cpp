#include "cpu_reference/sampler.hpp"

#include <algorithm>
#include <atomic>

#include "core/math/arrays.hpp"
#include "core/sampling/phases.hpp"
#include "cpu_reference/gang.hpp"
#include "cpu_reference/machine.hpp"
#include "cpu_reference/memory.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {
namespace {

/// Below this many faces, waking threads for each phase costs more than they save.
constexpr int least_faces_for_threads = 16384;

/// As much of a gang as sampling needs. Only the phases run on the pool's threads.
class PooledGang : public baseline::Gang {
 public:
  explicit PooledGang(int threads) : pool_(threads) {}

  template <class Function>
  void for_each(int count, Function function) {
    constexpr int grain = 512;
    pool_.run(count, grain, [&](int, std::int64_t first, std::int64_t last) {
      for (auto i = static_cast<int>(first); i < last; ++i) {
        function(i);
      }
    });
  }

  template <class Integer>
  static void lower(Integer& place, Integer value) {
    const std::atomic_ref<Integer> shared(place);
    Integer seen = shared.load(std::memory_order_relaxed);
    while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
  }

  static std::int32_t add(std::int32_t& place, std::int32_t value) {
    return std::atomic_ref(place).fetch_add(value, std::memory_order_relaxed);
  }

 private:
  ThreadPool pool_;
};

template <class Gang>
int sample_with(Gang& gang, const SamplingJob& job, const tank::SamplingSpace& space) {
  const int face_count = job.face_count;
  gang.for_each(job.cell_count, [&](int cell) { clear_cell(space, cell); });
  gang.for_each(face_count, [&](int face) {
    tank::map_face<Gang>(space, job.rule, job.shapes.data(), job.faces[face].link,
                         to_vec3(job.faces[face].centre), face);
  });
  const int sample_count = choose_samples(gang, static_cast<int>(job.shapes.size()), face_count,
                                          job.cell_count, job.rule, space);
  connect_faces(gang, face_count, sample_count, job.rule, space);
  return sample_count;
}

class CpuSampler final : public BackendSampler {
 public:
  explicit CpuSampler(int threads) : threads_(threads > 0 ? threads : usable_cores()) {}

  Memory& memory() override { return lasting_memory_; }

  void reserve(const tank::SamplingCapacity& capacity) override {
    memory_ = std::make_unique<HostMemory>();
    for_each_array(space_, capacity, [&]<class T>(T*& array, std::int64_t entries) {
      array = allocate<T>(*memory_, entries);
    });
  }

  int pack_faces(const FaceArrays& arrays) override {
    for (int face = 0; face < arrays.face_count; ++face) {
      if (!pack_face(arrays, face)) {
        return face;
      }
    }
    return tank::no_face;
  }

  void sample(const SamplingJob& job, std::vector<std::int32_t>& samples) override {
    threaded_ = threads_ > 1 && job.face_count >= least_faces_for_threads;
    if (threaded_ && !pooled_) {
      pooled_ = std::make_unique<PooledGang>(threads_);
    }
    std::ranges::copy(job.arrays, space_.arrays);
    with_gang([&](auto& gang) {
      samples.resize(sample_with(gang, job, space_));
      std::copy_n(space_.samples, samples.size(), samples.begin());
    });
  }

  void copy_samples(std::int32_t* to, std::int64_t count) override {
    std::copy_n(space_.samples, count, to);
  }

  void transfer(const Transfer& transfer) override {
    if (!transfer.from.wide || !transfer.to.wide) {
      with_gang([&](auto& gang) {
        gang.for_each(static_cast<int>(transfer.count), [&](int item) {
          for (int k = 0; k < transfer.components; ++k) {
            transfer_component(space_, transfer, item, k);
          }
        });
      });
    } else if (transfer.gathering) {
      transfer_doubles(transfer, [&](int sample, const auto* from, int spacing) {
        return gathered(space_, sample, from, spacing);
      });
    } else {
      transfer_doubles(transfer, [&](int face, const auto* from, int spacing) {
        return interpolated(space_.donors[face], from, spacing);
      });
    }
  }

  void read(std::span<tank::MappedFace> faces, std::span<tank::Donors> donors) override {
    std::copy_n(space_.faces, faces.size(), faces.begin());
    std::copy_n(space_.donors, donors.size(), donors.begin());
  }

 private:
  template <class Work>
  void with_gang(const Work& work) {
    if (threaded_) {
      work(*pooled_);
    } else {
      work(alone_);
    }
  }

  /// Vectors have a loop of their own, which reads each weight once.
  template <class Formula>
  void transfer_doubles(const Transfer& transfer, const Formula& formula) {
    const auto* from = static_cast<const double*>(transfer.from.data);
    auto* to = static_cast<double*>(transfer.to.data);
    const auto count = static_cast<int>(transfer.count);
    const int components = transfer.components;
    with_gang([&](auto& gang) {
      if (components == 3) {
        const auto* vectors = reinterpret_cast<const Vec3<double>*>(from);
        auto* results = reinterpret_cast<Vec3<double>*>(to);
        gang.for_each(count, [&](int i) { results[i] = formula(i, vectors, 1); });
        return;
      }
      gang.for_each(count, [&](int i) {
        for (int k = 0; k < components; ++k) {
          to[std::int64_t{i} * components + k] = formula(i, from + k, components);
        }
      });
    });
  }

  int threads_;
  bool threaded_ = false;
  baseline::Gang alone_;
  std::unique_ptr<PooledGang> pooled_;
  HostMemory lasting_memory_;  ///< Unlike `memory_`, it outlasts reserve().
  std::unique_ptr<HostMemory> memory_;
  tank::SamplingSpace space_{};
};

}  // namespace

std::unique_ptr<BackendSampler> make_sampler(int threads) {
  return std::make_unique<CpuSampler>(threads);
}

}  // namespace undula::cpu
