#pragma once

#include <undula/modes.hpp>

#include "core/fem/native_libraries.hpp"

namespace undula::fem {

/// Throws InputError if the options ask for CUDA and it cannot be had. Loads nothing otherwise.
void check_backend(const ModalOptions& options);

/// The libraries, threads, backend and progress callback of a solve with these options.
Resources resources_for(const ModalOptions& options, const ModalExtras& extras = {});

/// The cache holds only what the CPU solved, so that no result depends on who filled it.
inline bool uses_cache(const ModalOptions& options) {
  return options.use_cache && options.backend != BackendKind::cuda;
}

}  // namespace undula::fem
