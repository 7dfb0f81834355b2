// What libFuzzer calls. The seeds are written to the folder that UNDULA_FUZZ_CORPUS names.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include <undula/error.hpp>

#include "tests/fuzz/target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  if (const char* folder = std::getenv("UNDULA_FUZZ_CORPUS")) {
    int number = 0;
    for (const std::string& seed : undula::fuzz::seeds()) {
      const std::string name = "seed-" + std::to_string(number++);
      std::ofstream(std::filesystem::path(folder) / name, std::ios::binary) << seed;
    }
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    undula::fuzz::parse({reinterpret_cast<const char*>(data), size});
  } catch (const undula::InputError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
