#pragma once

#include <cstddef>
#include <functional>

#include <undula/modes.hpp>

namespace undula::fem {

struct ModalPlugin;

/// Entry points of MUMPS and a serial OpenBLAS. They are loaded on the first solve and not linked,
/// so a run from the cache never pays for them, and a machine without them still works.
struct NativeLibraries {
  // Fortran's convention: everything by address, then the length of each string.
  using Dgemm = void(const char*, const char*, const int*, const int*, const int*, const double*,
                     const double*, const int*, const double*, const int*, const double*, double*,
                     const int*, std::size_t, std::size_t);
  using Dsyevd = void(const char*, const char*, const int*, double*, const int*, double*, double*,
                      const int*, int*, const int*, int*, std::size_t, std::size_t);

  Dgemm* dgemm = nullptr;
  Dsyevd* dsyevd = nullptr;
  void* dmumps_c = nullptr;
};

/// Whether the build found them, and their files are beside the library or still where they were.
/// Loads nothing.
bool native_libraries_present();

/// Null where they cannot be loaded.
const NativeLibraries* load_native_libraries();

/// What a solve may use. With no libraries, Eigen does their work.
struct Resources {
  const NativeLibraries* libraries = nullptr;
  int threads = 1;
  const ModalPlugin* plugin = nullptr;  ///< If set, the eigenproblem is solved on its `device`.
  int device = 0;
  std::function<void(const ModalProgress&)> on_progress{};

  void report(const ModalProgress& progress) const {
    if (on_progress) {
      on_progress(progress);
    }
  }
};

}  // namespace undula::fem
