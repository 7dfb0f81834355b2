#include "core/io/contents.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/core.h>

#include <undula/error.hpp>

namespace undula::io {

std::string read_contents(const std::filesystem::path& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: cannot read the mesh: {}", path.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) {
    throw refusal(error == std::errc::not_supported ? "not a regular file" : error.message());
  }
  if (size == 0) {
    throw refusal("the file is empty");
  }
  if (size > largest_file) {
    throw refusal(fmt::format("it has {} bytes, and the limit is 1 GiB", size));
  }
  std::string contents(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || !file.read(contents.data(), static_cast<std::streamsize>(size))) {
    throw refusal(std::generic_category().message(errno));
  }
  return contents;
}

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return extension;
}

}  // namespace undula::io
