#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <undula/articulation.hpp>

#include "tests/scene/scenes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {

inline ArticulatedModel model_of(std::string_view text) {
  const ScratchFolder folder;
  return read_articulation(folder.write("model.xml", text));
}

inline std::string refusal_of_model(std::string_view text) {
  return refusal_of([&] { model_of(text); });
}

inline std::string all_warnings(const ArticulatedModel& model) {
  std::string text;
  for (const std::string& warning : model.warnings) {
    text += warning.substr(warning.find(": ") + 2) + '\n';
  }
  return text;
}

/// To the ten digits that expected values are written with.
inline void expect_near(std::span<const double> actual, const std::vector<double>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_NEAR(actual[i], expected[i], 1e-9 * (1 + std::abs(expected[i]))) << "number " << i;
  }
}

}  // namespace undula::test
