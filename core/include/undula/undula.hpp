#pragma once

// The whole C++ API.

#include <undula/array.hpp>
#include <undula/articulation.hpp>
#include <undula/batch.hpp>
#include <undula/benchmark.hpp>
#include <undula/collision.hpp>
#include <undula/devices.hpp>
#include <undula/error.hpp>
#include <undula/figure_dynamics.hpp>
#include <undula/inspect.hpp>
#include <undula/mesh.hpp>
#include <undula/mesh_data.hpp>
#include <undula/modal_stepper.hpp>
#include <undula/modes.hpp>
#include <undula/modes_file.hpp>
#include <undula/params.hpp>
#include <undula/pictures.hpp>
#include <undula/ranks.hpp>
#include <undula/results.hpp>
#include <undula/run.hpp>
#include <undula/sampling.hpp>
#include <undula/scene.hpp>
#include <undula/scene_assets.hpp>
#include <undula/state.hpp>
#include <undula/surface.hpp>
#include <undula/types.hpp>
#include <undula/validate.hpp>
#include <undula/variations.hpp>
#include <undula/version.hpp>
