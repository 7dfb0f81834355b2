#include "cuda/sampler.hpp"

#include "cuda/memory.hpp"
#include "cuda/sampling.hpp"
#include "cuda/scan.hpp"

namespace undula::cuda {
namespace {

/// Copies host arrays to and from the kernels of sampling.hpp.
class CudaSampler final : public BackendSampler {
 public:
  /// After a failure, queued work may still use the members.
  ~CudaSampler() override { cudaStreamSynchronize(memory_.stream()); }

  void reserve(const tank::SamplingCapacity& capacity) override {
    const DeviceScope scope(memory_.device());
    blocks_.clear();
    const auto make = [&]<class T>(T*& array, std::int64_t entries) {
      array = reinterpret_cast<T*>(blocks_.emplace_back(entries * sizeof(T)).data());
    };
    for_each_array(space_, capacity, make);
    make(shapes_, capacity.shapes);
    make(faces_, capacity.faces);
    make(storage_, scan_storage(max(capacity.faces, capacity.cells) + 1));
    most_faces_ = capacity.faces;
  }

  void sample(const SamplingJob& job, std::vector<std::int32_t>& samples) override {
    const DeviceScope scope(memory_.device());
    const auto face_count = static_cast<int>(job.faces.size());
    memory_.upload(shapes_, job.shapes.data(), job.shapes.size_bytes());
    memory_.upload(space_.arrays, job.arrays.data(), job.arrays.size_bytes());
    memory_.upload(faces_, job.faces.data(), job.faces.size_bytes());
    queue_sampling({job.rule, shapes_, faces_, static_cast<int>(job.shapes.size()), face_count,
                    job.cell_count},
                   space_, storage_, memory_.stream());
    std::int32_t count = 0;
    memory_.download(&count, space_.before_face + face_count, sizeof count);
    samples.resize(count);
    memory_.download(samples.data(), space_.samples, count * sizeof(std::int32_t));
  }

  void interpolate(std::span<const double> at_samples, std::span<double> at_faces,
                   int components) override {
    transfer(queue_interpolation, at_samples, at_faces, components);
  }

  void gather_forces(std::span<const double> at_faces, std::span<double> at_samples,
                     int components) override {
    transfer(queue_gathering, at_faces, at_samples, components);
  }

  void read(std::span<tank::MappedFace> faces, std::span<tank::Donors> donors) override {
    memory_.download(faces.data(), space_.faces, faces.size_bytes());
    memory_.download(donors.data(), space_.donors, donors.size_bytes());
  }

 private:
  void transfer(decltype(queue_interpolation)* queue, std::span<const double> from,
                std::span<double> to, int components) {
    const DeviceScope scope(memory_.device());
    const std::size_t room = most_faces_ * components;
    memory_.upload(cuda::reserve(from_, room), from.data(), from.size_bytes());
    queue(space_, {from_.data(), cuda::reserve(to_, room), std::ssize(to), components},
          memory_.stream());
    memory_.download(to.data(), to_.data(), to.size_bytes());
  }

  DeviceMemory memory_;
  std::vector<DeviceBuffer<unsigned char>> blocks_;
  tank::SamplingSpace space_{};
  tank::PlacedShape* shapes_ = nullptr;
  SamplingFace* faces_ = nullptr;
  std::int32_t* storage_ = nullptr;
  std::size_t most_faces_ = 0;
  DeviceBuffer<double> from_;
  DeviceBuffer<double> to_;
};

}  // namespace

std::unique_ptr<BackendSampler> make_sampler() {
  return std::make_unique<CudaSampler>();
}

}  // namespace undula::cuda
