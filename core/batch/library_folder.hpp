#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace undula {

/// The folder of libundula.so or, where its parts are linked statically, of the program.
const std::filesystem::path& library_folder();

/// Looks for a plug-in in that folder, in the program's ../lib, and beside the program.
std::optional<std::filesystem::path> find_beside(std::string_view name);

}  // namespace undula
