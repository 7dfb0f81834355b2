#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <undula/scene.hpp>

namespace undula {

struct VariedValue {
  std::string key;  ///< Such as "ball.velocity.x".
  double value = 0;
};

/// What `[vary]` gives one world: the same numbers as its row of summary.csv. Throws InputError.
std::vector<VariedValue> varied_values(const Scene& scene, std::int64_t world);

}  // namespace undula
