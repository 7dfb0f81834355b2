#pragma once

#include <undula/batch.hpp>

#include "core/benchmark/workload.hpp"

// The jobs' scenes. Their bodies hold their modes, which one benchmark solves for only once.
namespace undula::bench {

/// The ball of every job: 0.1 m in radius, with 362 surface vertices and 32 modes.
const ModalBasis& ball_basis(Context& context);

Scene one_ball_scene(Context& context);

/// The same ball and modes, on a surface of 3,612 vertices.
Scene fine_ball_scene(Context& context);

Scene sixteen_balls_scene(Context& context);
Scene bin_scene(Context& context);
Scene cavity_scene();
Scene swimmer_scene();

BatchOptions batch_options(const Context& context, std::int64_t worlds);

}  // namespace undula::bench
