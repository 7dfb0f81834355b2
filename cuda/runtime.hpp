#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <limits>
#include <memory>
#include <string>

#include <undula/error.hpp>

namespace undula::cuda {

/// Throws unless `status` is success. `what` names the operation, as in "copying the state".
inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) {
    return;
  }
  const std::string cause = cudaGetErrorString(status);
  // CUB reads the thread's last error, and would report this one again for a call that worked.
  cudaGetLastError();
  const std::string text =
      std::string("CUDA: ") + what + ": " + cause + " (" + cudaGetErrorName(status) + ")";
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(text);
  }
  throw Error(text);
}

/// Releases a handle, whatever the outcome.
template <auto release>
struct Releaser {
  template <class Handle>
  void operator()(Handle* handle) const {
    release(handle);
  }
};

/// An uninitialised array on the current device. Destroying it may wait for the device.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;

  explicit DeviceBuffer(std::size_t size) : size_(size) {
    if (size == 0) {
      return;
    }
    if (size > std::numeric_limits<std::size_t>::max() / sizeof(T)) {
      throw OutOfMemory("CUDA: an array of " + std::to_string(size) + " elements is too large");
    }
    const std::size_t bytes = size * sizeof(T);
    const std::string what = "allocating " + std::to_string(bytes) + " bytes";
    void* data = nullptr;
    check(cudaMalloc(&data, bytes), what.c_str());
    data_.reset(static_cast<T*>(data));
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return data_ ? size_ : 0; }

 private:
  std::unique_ptr<T, Releaser<cudaFree>> data_;
  std::size_t size_ = 0;
};

/// A stream on the current device that does not synchronise with the legacy default stream.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }

 private:
  std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>> stream_;
};

/// An event on the current device that only orders streams.
class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    event_.reset(event);
  }

  cudaEvent_t get() const { return event_.get(); }

 private:
  std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>> event_;
};

}  // namespace undula::cuda
