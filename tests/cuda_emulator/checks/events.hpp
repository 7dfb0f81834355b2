// What the runtime tells the access checks. The plain build links none.cpp, which ignores it all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace undula::emulator {

class SharedMemory;

void on_launch(const std::string& kernel, const SharedMemory& shared,
               std::span<const std::byte> parameters);
void on_launch_end();
/// The block starts, or goes on after a grid barrier. `slot` is as for prepare_block.
void on_block(std::uint64_t rank, unsigned slot);
void on_grid_sync();
void on_block_sync();
/// `members` and `live` are masks of lanes.
void on_warp_sync(unsigned warp, unsigned members, unsigned live);
/// All live lanes of the running warp are in one collective, or none of them can go on.
void on_warp_meeting();
void on_release(const void* allocation);

}  // namespace undula::emulator
