#pragma once

#include <memory>

#include "core/sampling/backend.hpp"

namespace undula::cpu {

std::unique_ptr<BackendSampler> make_sampler(int threads);

}  // namespace undula::cpu
