#include "tests/fuzz/target.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return test::small_files(test::vega_samples);
}

void parse(std::string_view input) {
  // Whatever it includes is the input again.
  io::parse_volume_file("input.veg", input, [&](const auto&) { return std::string(input); });
}

}  // namespace undula::fuzz
