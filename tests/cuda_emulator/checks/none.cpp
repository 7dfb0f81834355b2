#include "tests/cuda_emulator/checks/events.hpp"

namespace undula::emulator {

void on_launch(const std::string& /*kernel*/, const SharedMemory& /*shared*/,
               std::span<const std::byte> /*parameters*/) {}
void on_launch_end() {}
void on_block(std::uint64_t /*rank*/, unsigned /*slot*/) {}
void on_grid_sync() {}
void on_block_sync() {}
void on_warp_sync(unsigned /*warp*/, unsigned /*members*/, unsigned /*live*/) {}
void on_warp_meeting() {}
void on_release(const void* /*allocation*/) {}

}  // namespace undula::emulator
