#pragma once

#include "tests/tank/figures.hpp"

// Bodies for the tests of contact between shapes.
namespace undula::test {

inline constexpr const char* ball = "shape = 'sphere'\nradius = 0.1\n";
inline constexpr const char* cube = "shape = 'box'\nsize = [0.2, 0.2, 0.2]\n";

inline std::string body(const std::string& keys) {
  return "[[body]]\n" + keys + "\n";
}

inline std::string rigid(const char* shape, const std::string& keys = "") {
  return body(shape + ("modes = 0\n" + keys));
}

inline Point of_body(Batch& batch, Field field, int body) {
  const std::vector<double> values = batch.read(field);
  return {values[3 * body], values[3 * body + 1], values[3 * body + 2]};
}

}  // namespace undula::test
