#include "core/batch/backends.hpp"

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/plugin.hpp"

namespace undula {
namespace {

const PluginTable& load_plugin() {
  return plugin_table<PluginTable>(plugin_entry_name, plugin_version);
}

std::unique_ptr<Backend> open_cuda_backend(int device) {
  const PluginTable& plugin = load_plugin();
  const int count = plugin.device_count();
  if (device < 0 || device >= count) {
    throw Error(fmt::format("there is no CUDA device {}; the driver reports {}", device, count));
  }
  return plugin.open(device);
}

}  // namespace

ChosenBackend choose_backend(BackendKind kind, int device) {
  if (kind == BackendKind::cpu) {
    return {open_cpu_backend(), "it was asked for"};
  }
  try {
    std::unique_ptr<Backend> cuda = open_cuda_backend(device);
    if (kind == BackendKind::cuda) {
      return {std::move(cuda), "it was asked for"};
    }
    if (cuda->device().emulated) {
      return {open_cpu_backend(), "the CUDA plug-in is the test emulator"};
    }
    return {std::move(cuda), "a GPU is present"};
  } catch (const Error& error) {
    if (kind == BackendKind::cuda) {
      throw InputError(fmt::format("the cuda backend is not available: {}", error.what()));
    }
    return {open_cpu_backend(), error.what()};
  }
}

DeviceList list_devices() {
  DeviceList list{{open_cpu_backend()->device()}, {}};
  try {
    const int count = max(1, load_plugin().device_count());
    for (int device = 0; device < count; ++device) {
      list.devices.push_back(open_cuda_backend(device)->device());
    }
  } catch (const Error& error) {
    list.cuda_problem = error.what();
  }
  return list;
}

}  // namespace undula
