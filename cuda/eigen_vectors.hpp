#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/fem/modal_space.hpp"
#include "cuda/eigen_context.hpp"

namespace undula::cuda {

/// Keeps the last few buffers that were given back. An iteration makes and drops blocks of one
/// size, and on a GPU both cudaMalloc and cudaFree would stall the stream.
class BlockPool {
 public:
  DeviceBuffer<double> get(std::size_t size) {
    for (DeviceBuffer<double>& spare : spares_) {
      if (spare.size() == size) {
        return std::exchange(spare, {});
      }
    }
    // The size has changed, so the others will not be asked for again.
    spares_ = {};
    return DeviceBuffer<double>(size);
  }

  void give_back(DeviceBuffer<double> buffer) noexcept {
    for (DeviceBuffer<double>& spare : spares_) {
      if (spare.size() == 0) {
        spare = std::move(buffer);
        return;
      }
    }
  }

 private:
  std::array<DeviceBuffer<double>, 4> spares_;
};

/// Columns on the device, with no gap between them.
class DeviceVectors final : public fem::Vectors {
 public:
  DeviceVectors(BlockPool& pool, std::int64_t rows, std::int64_t columns)
      : pool_(pool), rows_(rows), columns_(columns), buffer_(pool.get(rows * columns)) {}
  DeviceVectors(const DeviceVectors&) = delete;
  DeviceVectors& operator=(const DeviceVectors&) = delete;
  ~DeviceVectors() override { pool_.give_back(std::move(buffer_)); }

  std::int64_t count() const override { return columns_; }
  double* data() const { return buffer_.data(); }
  DenseOperand operand() const { return {data(), rows_, columns_}; }

  void append(const DeviceVectors& more, cudaStream_t stream) {
    const auto copy_to = [&](double* to, const DeviceVectors& from) {
      if (from.columns_ > 0) {
        check(cudaMemcpyAsync(to, from.data(), sizeof(double) * rows_ * from.columns_,
                              cudaMemcpyDeviceToDevice, stream),
              "copying vectors");
      }
    };
    const std::size_t needed = rows_ * (columns_ + more.columns_);
    if (needed > buffer_.size()) {
      DeviceBuffer<double> larger(needed + needed / 2);
      copy_to(larger.data(), *this);
      check(cudaStreamSynchronize(stream), "waiting for the device");
      buffer_ = std::move(larger);
    }
    copy_to(data() + rows_ * columns_, more);
    columns_ += more.columns_;
  }

 private:
  BlockPool& pool_;
  std::int64_t rows_;
  std::int64_t columns_;
  DeviceBuffer<double> buffer_;
};

}  // namespace undula::cuda
