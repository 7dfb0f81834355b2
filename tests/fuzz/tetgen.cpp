#include "tests/fuzz/target.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::fuzz {

// An input is the .node file, a NUL, and the .ele file.

std::vector<std::string> seeds() {
  return test::small_files(test::tetgen_samples);
}

void parse(std::string_view input) {
  const std::size_t split = input.find('\0');
  test::parse(
      {"input.ele", std::string(input.substr(split + 1)), "", std::string(input.substr(0, split))});
}

}  // namespace undula::fuzz
