#include "core/batch/plugin.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/library_folder.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

fs::path find_plugin() {
  if (const char* named = std::getenv("UNDULA_CUDA_PLUGIN"); named != nullptr && *named != '\0') {
    return fs::absolute(named);
  }
  // Loading cuBLAS takes up to seconds, which a machine without a driver should not pay.
  if (dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL) == nullptr) {
    throw Error("no NVIDIA driver is installed (libcuda.so.1 was not found)");
  }
  if (const std::optional<fs::path> plugin = find_beside("libundula_cuda.so")) {
    return *plugin;
  }
  throw Error(
      fmt::format("libundula_cuda.so was not found in {}; build with the CUDA Toolkit, or name it "
                  "in UNDULA_CUDA_PLUGIN",
                  library_folder().string()));
}

}  // namespace

/// The plug-in is never unloaded: the CUDA runtime does not survive that, and batches outlive
/// calls.
const void* find_plugin_table(const char* entry_name, int version) {
  const fs::path path = find_plugin();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Error(fmt::format("the CUDA plug-in does not load: {}", dlerror()));
  }
  const auto entry = reinterpret_cast<const void* (*)()>(dlsym(library, entry_name));
  if (entry == nullptr) {
    throw Error(fmt::format("{} is not an Undula plug-in of this release", path.string()));
  }
  const void* table = entry();
  if (const int found = *static_cast<const int*>(table); found != version) {
    throw Error(fmt::format("{} belongs to another release of Undula (interface {}, not {})",
                            path.string(), found, version));
  }
  return table;
}

}  // namespace undula
