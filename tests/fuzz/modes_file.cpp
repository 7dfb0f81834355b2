#include <zlib.h>

#include <cstring>

#include <undula/modes_file.hpp>

#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {test::read_text(UNDULA_FIXTURES "/version_1.modes")};
}

void parse(std::string_view input) {
  // A mutation would almost never pass the size and the checksum, so most get right ones.
  std::string bytes(input);
  if (const std::uint64_t size = bytes.size(); size >= 28 && bytes.back() != 0) {
    std::memcpy(&bytes[16], &size, 8);
    const std::uint32_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), size - 4);
    std::memcpy(&bytes[size - 4], &sum, 4);
  }
  const ModesFile file = read_modes_file(as_file("input.modes", bytes));
  first_modes(file.basis, file.basis.mode_count() / 2);
}

}  // namespace undula::fuzz
