#pragma once

#include <dlfcn.h>

#include <stdexcept>

namespace undula::test {

/// A function that an emulated plug-in exports. The plug-in stays loaded.
template <class Function>
Function* plugin_function(const char* plugin, const char* name) {
  void* library = dlopen(plugin, RTLD_NOW | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    throw std::runtime_error(dlerror());
  }
  return reinterpret_cast<Function*>(function);
}

#define UNDULA_PLUGIN_FUNCTION(plugin, name) \
  ::undula::test::plugin_function<decltype(name)>(plugin, #name)

}  // namespace undula::test
