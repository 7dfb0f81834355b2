#include "core/fem/native_libraries.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <system_error>

#include "core/batch/library_folder.hpp"

namespace undula::fem {

#ifdef UNDULA_MUMPS_FILE

namespace {

struct Files {
  std::filesystem::path blas;
  std::filesystem::path mumps;
  bool bundled = false;

  bool exist() const {
    std::error_code ignored;
    return std::filesystem::exists(blas, ignored) && std::filesystem::exists(mumps, ignored);
  }
};

/// The copies that an archive or a wheel carries, by the names that cmake/bundle.cmake gives them,
/// or else the system's files that the build found.
Files find_files() {
  const std::filesystem::path folder = library_folder() / "undula";
  const Files carried{folder / "libundula-openblas.so", folder / "libundula-dmumps.so", true};
  return folder.is_absolute() && carried.exist() ? carried
                                                 : Files{UNDULA_BLAS_FILE, UNDULA_MUMPS_FILE};
}

/// The libraries stay loaded until the process ends.
void* open_library(const std::filesystem::path& path) {
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

NativeLibraries load() {
  const Files files = find_files();
  void* blas = open_library(files.blas);
  if (blas == nullptr) {
    return {};
  }
  if (!files.bundled) {
    // MUMPS asks for these two by name. Once the serial ones are loaded they answer to it, whatever
    // the system's default is.
    open_library(files.blas.parent_path() / "libblas.so.3");
    open_library(files.blas.parent_path() / "liblapack.so.3");
  }
  void* mumps = open_library(files.mumps);
  if (mumps == nullptr) {
    return {};
  }
  return {reinterpret_cast<NativeLibraries::Dgemm*>(dlsym(blas, "dgemm_")),
          reinterpret_cast<NativeLibraries::Dsyevd*>(dlsym(blas, "dsyevd_")),
          dlsym(mumps, "dmumps_c")};
}

}  // namespace

bool native_libraries_present() {
  return find_files().exist();
}

const NativeLibraries* load_native_libraries() {
  static const NativeLibraries libraries = load();
  const bool complete =
      libraries.dgemm != nullptr && libraries.dsyevd != nullptr && libraries.dmumps_c != nullptr;
  return complete ? &libraries : nullptr;
}

#else

bool native_libraries_present() {
  return false;
}

const NativeLibraries* load_native_libraries() {
  return nullptr;
}

#endif

}  // namespace undula::fem
