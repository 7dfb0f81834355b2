#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <undula/array.hpp>

// A backend's memory, and typed arrays in it.
namespace undula {

/// Memory on one device, and the stream that orders all work on it. The defaults are the host's.
class Memory {
 public:
  virtual ~Memory() = default;

  /// Zeroed, aligned for any vector load, and freed with this object.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;

  /// Frees a block of allocate() early, after the queued work.
  virtual void release(void* block) = 0;

  virtual bool is_host() const { return true; }

  /// Whether kernels can read and write there.
  virtual bool reaches(const void* /*address*/) const { return true; }

  virtual void wait() const {}
  virtual void wait_for_device() const {}  ///< For every stream.

  // See Batch.
  virtual void set_stream(StreamHandle /*stream*/) {}
  virtual StreamHandle stream_handle() const { return nullptr; }
  virtual void follow(StreamHandle /*other*/) {}
  virtual void precede(StreamHandle /*other*/) {}
};

template <class T>
T* allocate(Memory& memory, std::int64_t count) {
  return count == 0 ? nullptr : static_cast<T*>(memory.allocate(count * sizeof(T)));
}

template <class T>
void upload(Memory& memory, T* to, const std::vector<T>& values) {
  if (!values.empty()) {
    memory.upload(to, values.data(), values.size() * sizeof(T));
  }
}

template <class T>
std::vector<T> download(Memory& memory, const T* from, std::int64_t count) {
  std::vector<T> values(count);
  if (count > 0) {
    memory.download(values.data(), from, values.size() * sizeof(T));
  }
  return values;
}

template <class T>
const T* place(Memory& memory, const std::vector<T>& values) {
  T* to = allocate<T>(memory, static_cast<std::int64_t>(values.size()));
  upload(memory, to, values);
  return to;
}

}  // namespace undula
