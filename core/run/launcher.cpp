// Notices a launcher of MPI programs, and only then loads MPI.

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/library_folder.hpp"
#include "core/run/mpi_plugin.hpp"

namespace undula {
namespace {

constexpr int unknown_count = 0;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// By what Open MPI, MPICH and its kin, Slurm and PMIx tell the processes that they start.
int launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) {
      return static_cast<int>(std::strtol(value, nullptr, 10));
    }
  }
  return variable("PMIX_RANK").empty() ? 1 : unknown_count;
}

[[noreturn]] void refuse_launch(std::string_view cause) {
  throw InputError(fmt::format(
      "an MPI launcher started this program, but {}. If each process is meant to do a whole run of "
      "its own, set UNDULA_MPI=off",
      cause));
}

const MpiPlugin& load_plugin() {
  const std::string_view named = variable("UNDULA_MPI_PLUGIN");
  const std::optional<std::filesystem::path> path =
      named.empty() ? find_beside("libundula_mpi.so") : std::filesystem::absolute(named);
  if (!path) {
    refuse_launch(
        "libundula_mpi.so was not found; build Undula where MPI is installed, or name "
        "the plug-in in UNDULA_MPI_PLUGIN");
  }
  // Globally, as MPI loads parts of its own that need its symbols. It is never unloaded.
  void* library = dlopen(path->c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) {
    refuse_launch(fmt::format("the MPI plug-in does not load: {}", dlerror()));
  }
  const auto entry = reinterpret_cast<const MpiPlugin* (*)()>(dlsym(library, mpi_entry_name));
  if (entry == nullptr || entry()->version != mpi_plugin_version) {
    refuse_launch(fmt::format("{} is not the MPI plug-in of this release", path->string()));
  }
  return *entry();
}

}  // namespace

std::unique_ptr<Ranks> join_ranks() {
  const int launched = launched_ranks();
  if (launched == 1 || variable("UNDULA_MPI") == "off") {
    return nullptr;
  }
  std::unique_ptr<Ranks> ranks(load_plugin().join());
  if (launched != unknown_count && ranks->place().count != launched) {
    refuse_launch(
        fmt::format("MPI joins only {} of its {} processes; use the launcher of the MPI "
                    "that Undula was built with, or srun --mpi=pmix",
                    ranks->place().count, launched));
  }
  return ranks;
}

}  // namespace undula
