#include "cuda/eigen_libraries.hpp"

#include <dlfcn.h>

#include <string>

#include <undula/error.hpp>

namespace undula::cuda {
namespace {

/// The search is the one that found cuBLAS: it includes the plug-in's own run path.
void* open_library(const std::string& name, int major_version) {
  const std::string file = name + ".so." + std::to_string(major_version);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Error("modal analysis needs the CUDA Toolkit's " + file + ": " + dlerror());
  }
  return library;
}

template <class Function>
void find(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) {
    throw Error(std::string("the CUDA Toolkit's libraries have no ") + name);
  }
}

EigenLibraries load() {
  EigenLibraries calls;
#define UNDULA_FIND(name) find(library, #name, calls.name);
  void* library = open_library("libcusparse", CUSPARSE_VER_MAJOR);
  UNDULA_CUSPARSE_CALLS(UNDULA_FIND)
  library = open_library("libcusolver", CUSOLVER_VER_MAJOR);
  UNDULA_CUSOLVER_CALLS(UNDULA_FIND)
#undef UNDULA_FIND
  return calls;
}

}  // namespace

const EigenLibraries& eigen_libraries() {
  static const EigenLibraries calls = load();
  return calls;
}

}  // namespace undula::cuda
