#include "tests/fuzz/target.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> files = test::small_files(test::abaqus_samples);
  files.emplace_back(test::abaqus_assembly);
  return files;
}

void parse(std::string_view input) {
  // Whatever it includes is the input again.
  io::parse_volume_file("input.inp", input, [&](const auto&) { return std::string(input); });
}

}  // namespace undula::fuzz
