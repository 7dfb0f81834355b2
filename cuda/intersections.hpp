#pragma once

#include <cstdint>

#include <undula/collision.hpp>

#include "cuda/memory.hpp"

namespace undula::cuda {

/// Intersections in their order of arrival, and what sorting them takes. On the current device.
class IntersectionList {
 public:
  /// Growing waits for the device, and loses the contents.
  void reserve(std::int32_t capacity);

  Intersection* data() const { return found_.data(); }
  std::int32_t capacity() const { return static_cast<std::int32_t>(found_.size()); }

  struct Sorting {
    const unsigned long long* count;  ///< On the device: how many were found.
    std::int32_t rows;                ///< Of `sorted`: from 1 to the capacity.
    Intersection* sorted;
    std::int32_t pairs;  ///< These two bound the fields of an intersection.
    std::int32_t triangles;
  };

  /// Queues the filling of every row: those past the count get -1, as all do if it exceeds them.
  void sort(const Sorting& sorting, cudaStream_t stream);

 private:
  DeviceBuffer<Intersection> found_;
  DeviceBuffer<std::uint32_t> keys_;
  DeviceBuffer<std::uint32_t> sorted_keys_;
  DeviceBuffer<std::int32_t> order_;
  DeviceBuffer<std::int32_t> next_order_;
  DeviceBuffer<unsigned char> storage_;
};

}  // namespace undula::cuda
