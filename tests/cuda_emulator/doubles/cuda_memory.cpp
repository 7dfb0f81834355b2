// The CUDA runtime's memory management. All host memory counts as pageable.

#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"
#include "tests/cuda_emulator/runtime/signals.hpp"
#include "tests/cuda_emulator/runtime/streams.hpp"

using namespace undula::emulator;

namespace {

void require_side(const void* address, std::size_t bytes, bool on_device, const std::string& what) {
  if (on_device) {
    require_device_range(address, bytes, what);
  } else {
    require(address != nullptr && allocation_near(address) == nullptr, cudaErrorInvalidValue,
            what + " must be host memory, but points to " + describe_address(address));
  }
}

void enqueue_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                  cudaStream_t stream) {
  if (bytes == 0) {
    return;
  }
  const auto on_device = [&](const void* address, cudaMemcpyKind mixed_kind) {
    return kind == cudaMemcpyDefault ? allocation_near(address) != nullptr
                                     : kind == cudaMemcpyDeviceToDevice || kind == mixed_kind;
  };
  const bool to_device = on_device(to, cudaMemcpyHostToDevice);
  const bool from_device = on_device(from, cudaMemcpyDeviceToHost);
  require_side(to, bytes, to_device, "the destination of a copy");
  require_side(from, bytes, from_device, "the source of a copy");
  const std::span source(static_cast<const std::byte*>(from), bytes);
  require(!holds(source, to) && !holds({static_cast<std::byte*>(to), bytes}, from),
          cudaErrorInvalidValue, "the source and destination of a copy overlap");
  if (!to_device || !from_device) {
    // CUDA says that such a copy might block. So it counts as a wait, and yet is not one.
    forbid_in_capture(stream, "a copy with pageable host memory");
    ++counters.host_waits;
  }
  if (from_device) {
    enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  } else {
    // The driver stages a pageable source before it returns, and the caller may then reuse it.
    enqueue(stream, [to, staged = std::vector(source.begin(), source.end())] {
      std::memcpy(to, staged.data(), staged.size());
    });
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): parameters keep the names that CUDA declares.
cudaError_t cudaMalloc(void** devPtr, std::size_t size) {
  return api_call([&] {
    forbid_in_any_capture("cudaMalloc");
    catch_crashes();
    ++counters.allocations;
    *devPtr = size > 0 ? allocate(size) : nullptr;
  });
}

cudaError_t cudaFree(void* devPtr) {
  return api_call_despite_fault([&] {
    if (devPtr == nullptr) {
      return;
    }
    forbid_in_any_capture("cudaFree");
    ++counters.host_waits;
    finish_all_streams();
    release(devPtr);
  });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, std::size_t count, cudaStream_t stream) {
  return api_call([&] {
    require_device_range(devPtr, count, "the destination of cudaMemsetAsync");
    if (count > 0) {
      enqueue(stream, [=] { std::memset(devPtr, value, count); });
    }
  });
}
// NOLINTEND(readability-identifier-naming)

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return api_call([&] {
    *attributes = {};
    if (allocation_near(ptr) != nullptr) {
      attributes->type = cudaMemoryTypeDevice;
      attributes->devicePointer = const_cast<void*>(ptr);
    }
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return api_call([&] {
    *free = free_bytes();
    *total = memory_bytes;
  });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, std::size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api_call([&] { enqueue_copy(dst, src, count, kind, stream); });
}
