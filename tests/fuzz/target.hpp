#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

// A fuzz target is one file that defines seeds() and parse(), and one line in CMakeLists.txt.

namespace undula::fuzz {

/// Small inputs that parse() accepts, and that between them use every feature of the format.
std::vector<std::string> seeds();

/// May throw InputError. Any other exception is a finding, as is a crash or a hang.
void parse(std::string_view input);

/// For readers that take a path. All files lie in one folder, which lasts as long as the program.
inline std::filesystem::path as_file(const std::string& name, std::string_view contents) {
  static const test::ScratchFolder folder;
  // Some file systems wait for the disk when a file is overwritten.
  std::filesystem::remove(folder.path() / name);
  return folder.write(name, contents);
}

}  // namespace undula::fuzz
