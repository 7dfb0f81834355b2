#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// A backend's memory, and typed arrays in it.
namespace undula {

class Memory {
 public:
  virtual ~Memory() = default;

  /// Zeroed, aligned for any vector load, and freed with this object.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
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
