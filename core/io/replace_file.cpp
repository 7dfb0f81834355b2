#include "core/io/replace_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include <fmt/core.h>

#include <undula/error.hpp>

namespace undula::io {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : result;
}

/// Returns the error number, or 0.
int write_new_file(const fs::path& path, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), "wbx");
  if (file == nullptr) {
    return errno;
  }
  // Without the sync, a power cut could leave the new name with no contents.
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const int error = written ? 0 : errno;
  return std::fclose(file) != 0 && written ? errno : error;
}

}  // namespace

void prepare_to_write(const fs::path& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: cannot write: {}", path.string(), cause));
  };
  const fs::path target = resolved(path);
  std::error_code error;
  // Renaming would put a file in the place of a device or a pipe.
  if (!path.has_filename() || (fs::exists(path, error) && !fs::is_regular_file(path, error))) {
    throw refusal("it is not the name of a regular file");
  }
  fs::create_directories(target.parent_path(), error);
  if (error) {
    throw refusal(error.message());
  }
  if (access(target.parent_path().c_str(), W_OK) != 0) {
    throw refusal(std::generic_category().message(errno));
  }
}

void replace_file(const fs::path& path, std::string_view contents) {
  prepare_to_write(path);
  const fs::path target = resolved(path);
  const fs::path temporary =
      target.parent_path() / fmt::format(".undula-{}-{:08x}.tmp", getpid(), std::random_device()());
  std::error_code error(write_new_file(temporary, contents), std::generic_category());
  if (!error) {
    fs::rename(temporary, target, error);
  }
  if (error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw Error(fmt::format("{}: cannot write: {}", path.string(), error.message()));
  }
}

}  // namespace undula::io
