#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace undula::io {

/// Bytes. It also keeps every index within 32 bits.
inline constexpr std::uintmax_t largest_file = std::uintmax_t{1} << 30U;

/// The whole of a mesh file. Throws InputError if it is missing, empty or too large.
std::string read_contents(const std::filesystem::path& path);

/// With its dot, as in ".stl".
std::string lower_case_extension(const std::filesystem::path& path);

}  // namespace undula::io
