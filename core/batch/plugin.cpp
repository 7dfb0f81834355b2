#include "core/batch/plugin.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>
#include <undula/error.hpp>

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
  std::error_code unknown;
  const fs::path folder = fs::read_symlink("/proc/self/exe", unknown).parent_path();
  for (const fs::path& place : {folder.parent_path() / "lib", folder}) {
    if (fs::path plugin = place / "libundula_cuda.so"; fs::exists(plugin, unknown)) {
      return plugin;
    }
  }
  throw Error(
      "libundula_cuda.so was not found; build with the CUDA Toolkit, or name it in "
      "UNDULA_CUDA_PLUGIN");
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
