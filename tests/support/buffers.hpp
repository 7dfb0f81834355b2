#pragma once

#include <vector>

#include <undula/array.hpp>

// Vectors to and from a device.
namespace undula::test {

template <class T>
Buffer uploaded(const Device& device, const std::vector<T>& values) {
  Buffer buffer(device, element_type_of<T>(), {std::ssize(values)});
  buffer.upload(host_array(values));
  return buffer;
}

template <class T>
std::vector<T> downloaded(const Buffer& buffer) {
  std::vector<T> values(buffer.array().size);
  buffer.download(host_array(values));
  return values;
}

}  // namespace undula::test
