#include "cuda/sampler.hpp"

#include "cuda/memory.hpp"
#include "cuda/sampling.hpp"
#include "cuda/scan.hpp"

namespace undula::cuda {
namespace {

/// Keeps the arrays of the kernels in sampling.hpp.
class CudaSampler final : public BackendSampler {
 public:
  /// After a failure, queued work may still use the members.
  ~CudaSampler() override { cudaStreamSynchronize(memory_.stream()); }

  Memory& memory() override { return memory_; }

  void reserve(const tank::SamplingCapacity& capacity) override {
    const DeviceScope scope(memory_.device());
    blocks_.clear();
    const auto make = [&]<class T>(T*& array, std::int64_t entries) {
      array = reinterpret_cast<T*>(blocks_.emplace_back(entries * sizeof(T)).data());
    };
    for_each_array(space_, capacity, make);
    make(shapes_, capacity.shapes);
    make(storage_, scan_storage(max(capacity.faces, capacity.cells) + 1));
  }

  int pack_faces(const FaceArrays& arrays) override {
    const DeviceScope scope(memory_.device());
    std::int32_t bad = tank::no_face;
    memory_.upload(first_bad_, &bad, sizeof bad);
    queue_packing(arrays, first_bad_, memory_.stream());
    memory_.download(&bad, first_bad_, sizeof bad);
    return bad;
  }

  void sample(const SamplingJob& job, std::vector<std::int32_t>& samples) override {
    const DeviceScope scope(memory_.device());
    const int face_count = job.face_count;
    memory_.upload(shapes_, job.shapes.data(), job.shapes.size_bytes());
    memory_.upload(space_.arrays, job.arrays.data(), job.arrays.size_bytes());
    queue_sampling({job.rule, shapes_, job.faces, static_cast<int>(job.shapes.size()), face_count,
                    job.cell_count},
                   space_, storage_, memory_.stream());
    std::int32_t count = 0;
    memory_.download(&count, space_.before_face + face_count, sizeof count);
    samples.resize(count);
    memory_.download(samples.data(), space_.samples, count * sizeof(std::int32_t));
  }

  void copy_samples(std::int32_t* to, std::int64_t count) override {
    const DeviceScope scope(memory_.device());
    queue_sample_copy(space_, to, count, memory_.stream());
  }

  void transfer(const Transfer& transfer) override {
    const DeviceScope scope(memory_.device());
    queue_transfer(space_, transfer, memory_.stream());
  }

  void read(std::span<tank::MappedFace> faces, std::span<tank::Donors> donors) override {
    memory_.download(faces.data(), space_.faces, faces.size_bytes());
    memory_.download(donors.data(), space_.donors, donors.size_bytes());
  }

 private:
  DeviceMemory memory_;
  std::vector<DeviceBuffer<unsigned char>> blocks_;
  tank::SamplingSpace space_{};
  tank::PlacedShape* shapes_ = nullptr;
  std::int32_t* storage_ = nullptr;
  std::int32_t* first_bad_ = allocate<std::int32_t>(memory_, 1);
};

}  // namespace

std::unique_ptr<BackendSampler> make_sampler() {
  return std::make_unique<CudaSampler>();
}

}  // namespace undula::cuda
