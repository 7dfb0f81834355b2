#pragma once

#include <vector>

#include "core/batch/memory.hpp"
#include "cuda/runtime.hpp"

namespace undula::cuda {

/// Makes a device current for a scope, and then gives the host program its own back.
class DeviceScope {
 public:
  explicit DeviceScope(int device) {
    check(cudaGetDevice(&previous_), "asking for the current device");
    changed_ = previous_ != device;
    if (changed_) {
      check(cudaSetDevice(device), "choosing the device");
    }
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (changed_) {
      cudaSetDevice(previous_);
    }
  }

 private:
  int previous_ = 0;
  bool changed_ = false;
};

/// On the device that is current at construction.
class DeviceMemory final : public Memory {
 public:
  DeviceMemory() { check(cudaGetDevice(&device_), "asking for the current device"); }

  void* allocate(std::size_t bytes) override {
    const DeviceScope scope(device_);
    void* block = blocks_.emplace_back(bytes).data();
    check(cudaMemsetAsync(block, 0, bytes, stream()), "clearing new memory");
    return block;
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyHostToDevice);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  void release(void* block) override {
    const DeviceScope scope(device_);
    wait();
    std::erase_if(blocks_, [&](const auto& known) { return known.data() == block; });
  }

  bool is_host() const override { return false; }

  bool reaches(const void* address) const override {
    const DeviceScope scope(device_);
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, address), "asking where an array is");
    return found.type == cudaMemoryTypeDevice ? found.device == device_
                                              : found.type != cudaMemoryTypeUnregistered;
  }

  void wait() const override {
    const DeviceScope scope(device_);
    check(cudaStreamSynchronize(stream()), "waiting for the device");
  }

  void wait_for_device() const override {
    const DeviceScope scope(device_);
    check(cudaDeviceSynchronize(), "waiting for the device");
  }

  void set_stream(StreamHandle given) override {
    if (given != borrowed_) {
      wait();
      borrowed_ = static_cast<cudaStream_t>(given);
    }
  }

  StreamHandle stream_handle() const override { return stream(); }
  void follow(StreamHandle other) override { order(static_cast<cudaStream_t>(other), stream()); }
  void precede(StreamHandle other) override { order(stream(), static_cast<cudaStream_t>(other)); }

  int device() const { return device_; }
  cudaStream_t stream() const { return borrowed_ != nullptr ? borrowed_ : own_.get(); }

 private:
  void order(cudaStream_t earlier, cudaStream_t later) const {
    if (earlier != later && earlier != nullptr && later != nullptr) {
      const DeviceScope scope(device_);
      check(cudaEventRecord(event_.get(), earlier), "ordering two streams");
      check(cudaStreamWaitEvent(later, event_.get(), 0), "ordering two streams");
    }
  }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    const DeviceScope scope(device_);
    check(cudaMemcpyAsync(to, from, bytes, kind, stream()), "copying between host and device");
    wait();
  }

  int device_ = 0;
  Stream own_;
  cudaStream_t borrowed_ = nullptr;
  Event event_;
  std::vector<DeviceBuffer<unsigned char>> blocks_;
};

/// Makes `buffer` hold at least `size` elements, whatever they are.
template <class T>
T* reserve(DeviceBuffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = DeviceBuffer<T>(size);
  }
  return buffer.data();
}

}  // namespace undula::cuda
