#pragma once

#include <filesystem>
#include <string_view>

namespace undula::io {

/// Makes the file's folder if need be. Throws InputError if no file of that name can be written.
void prepare_to_write(const std::filesystem::path& path);

/// Writes a private file and renames it, so that `path` is at all times the old file or the new
/// one, whoever else writes it. A link is followed. Throws Error.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace undula::io
