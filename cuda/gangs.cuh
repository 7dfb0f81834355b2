#pragma once

#include "cuda/gang.cuh"
#include "cuda/gangs.hpp"

namespace undula::cuda {

template <class Real>
LaunchShape shape_for(const Gangs<Real>& gangs, std::int64_t worlds) {
  const std::int64_t blocks =
      gangs.whole_grid ? gangs.blocks : min<std::int64_t>(gangs.blocks, worlds);
  return {dim3(static_cast<unsigned>(blocks)), dim3(gangs.block_threads), 0, gangs.whole_grid};
}

}  // namespace undula::cuda
