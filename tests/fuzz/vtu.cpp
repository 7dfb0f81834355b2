#include "tests/fuzz/target.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> files = test::small_files(test::vtu_samples);
  files.emplace_back(test::vtu_polygons);
  return files;
}

void parse(std::string_view input) {
  io::parse_volume_file("input.vtu", input);
}

}  // namespace undula::fuzz
