#include "core/run/layout.hpp"

#include <functional>
#include <numeric>

#include "core/run/piece.hpp"

namespace undula {

Layout::Layout(const RunResult& run, const Schedule& run_schedule, const Batch& batch)
    : schedule(run_schedule),
      first_world(run.first_world),
      worlds(run.scene.simulation.worlds),
      frames(run.frames),
      outcome_numbers(outcome_width(run.scene.fluid.has_value())),
      type(run.precision == Precision::float32 ? NpyType::float32 : NpyType::float64) {
  for (const ArrayRequest& request : requests_of(run.scene)) {
    std::vector<std::int64_t> shape = batch.shape(request.field, request.body);
    const std::int64_t bytes =
        std::accumulate(shape.begin(), shape.end(), std::int64_t{size_of(type)}, std::multiplies());
    shape.insert(shape.begin(), {worlds, frames});
    tracks.push_back({request, std::move(shape), bytes, frame_bytes});
    frame_bytes += bytes;
  }
}

}  // namespace undula
