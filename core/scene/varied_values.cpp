#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/variations.hpp>

#include "core/scene/world_sampler.hpp"

namespace undula {

std::vector<VariedValue> varied_values(const Scene& scene, std::int64_t world) {
  check_scene(scene);
  if (world < 0) {
    throw InputError(fmt::format("there is no world {}", world));
  }
  const WorldSampler sampler(scene);
  WorldValues values;
  sampler.draw(world, values);
  std::vector<VariedValue> varied;
  varied.reserve(values.varied.size());
  for (std::size_t column = 0; column < values.varied.size(); ++column) {
    varied.push_back({sampler.columns()[column], values.varied[column]});
  }
  return varied;
}

}  // namespace undula
