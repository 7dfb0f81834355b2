#include "core/fem/resources.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/batch/plugin.hpp"
#include "core/fem/modal_space.hpp"

namespace undula::fem {
namespace {

/// Null for the CPU, which is also what `automatic` takes: see uses_cache.
const ModalPlugin* chosen_plugin(const ModalOptions& options) {
  if (options.backend != BackendKind::cuda) {
    return nullptr;
  }
  try {
    const auto& plugin = plugin_table<ModalPlugin>(modal_plugin_entry_name, modal_plugin_version);
    plugin.prepare(options.device);
    return &plugin;
  } catch (const Error& error) {
    throw InputError(fmt::format("the cuda backend is not available: {}", error.what()));
  }
}

}  // namespace

void check_backend(const ModalOptions& options) {
  chosen_plugin(options);
}

Resources resources_for(const ModalOptions& options, const ModalExtras& extras) {
  const int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return {.libraries = load_native_libraries(),
          .threads = options.threads > 0 ? options.threads : cores,
          .plugin = chosen_plugin(options),
          .device = options.device,
          .on_progress = extras.on_progress};
}

}  // namespace undula::fem
