#include "core/batch/library_folder.hpp"

#include <dlfcn.h>
#include <link.h>

namespace undula {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const char* file) {
  std::error_code unknown;
  return fs::canonical(file, unknown).parent_path();
}

fs::path program_folder() {
  return folder_of("/proc/self/exe");
}

fs::path own_folder() {
  Dl_info info{};
  void* found = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &info, &found, RTLD_DL_LINKMAP);
  const auto* object = static_cast<const link_map*>(found);
  // The loader gives the program no name.
  return object == nullptr || *object->l_name == '\0' ? program_folder()
                                                      : folder_of(object->l_name);
}

/// The loader's name for the library may be relative, and the host may change its folder later.
[[gnu::constructor]] void remember_folder() {
  library_folder();
}

}  // namespace

const fs::path& library_folder() {
  static const fs::path folder = own_folder();
  return folder;
}

std::optional<fs::path> find_beside(std::string_view name) {
  const fs::path program = program_folder();
  for (const fs::path& place : {library_folder(), program.parent_path() / "lib", program}) {
    std::error_code unknown;
    // A folder that is not known must not turn into the working directory.
    if (place.is_absolute() && fs::exists(place / name, unknown)) {
      return place / name;
    }
  }
  return std::nullopt;
}

}  // namespace undula
