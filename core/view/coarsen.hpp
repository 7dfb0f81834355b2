#pragma once

#include "core/view/stage.hpp"

namespace undula::view {

/// Thins the stage's largest forms until all of them take about `bytes` in a page, at most. The
/// vertices that stay keep their place and their modes. Returns whether any form changed.
bool coarsen(Stage& stage, double bytes);

}  // namespace undula::view
