#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace undula::cuda {

/// The integers of device storage that queue_scan needs for `count` values.
int scan_storage(int count);

/// Queues the replacement of each of `count` values, at least one, by the total of those before it.
/// It neither allocates nor waits.
void queue_scan(std::int32_t* values, int count, std::int32_t* storage, cudaStream_t stream);

}  // namespace undula::cuda
