#pragma once

#include <filesystem>

#include <undula/modes_file.hpp>

namespace undula::io {

/// Throws InputError, which names `path`, unless a solver can use the contents safely.
void check_modes(const ModesFile& file, const std::filesystem::path& path);

}  // namespace undula::io
