#include "tests/fuzz/target.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return test::small_files(test::medit_samples);
}

void parse(std::string_view input) {
  io::parse_volume_file("input.mesh", input);
}

}  // namespace undula::fuzz
