#pragma once

#include <undula/ranks.hpp>

namespace undula {

/// What libundula_mpi.so offers.
struct MpiPlugin {
  int version;
  Ranks* (*join)();  ///< Starts MPI. The caller owns the result.
};

/// Raise it whenever MpiPlugin or Ranks changes.
inline constexpr int mpi_plugin_version = 1;

inline constexpr const char* mpi_entry_name = "undula_mpi_plugin";

}  // namespace undula
