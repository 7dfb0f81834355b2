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

/// Memory on the device that is current at construction, and the stream that orders all work on it.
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

  void wait() const { check(cudaStreamSynchronize(stream()), "waiting for the device"); }

  int device() const { return device_; }
  cudaStream_t stream() const { return stream_.get(); }

 private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    const DeviceScope scope(device_);
    check(cudaMemcpyAsync(to, from, bytes, kind, stream()), "copying between host and device");
    wait();
  }

  int device_ = 0;
  Stream stream_;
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
