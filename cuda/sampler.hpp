#pragma once

#include <memory>

#include "core/sampling/backend.hpp"

namespace undula::cuda {

/// On the current device.
std::unique_ptr<BackendSampler> make_sampler();

}  // namespace undula::cuda
