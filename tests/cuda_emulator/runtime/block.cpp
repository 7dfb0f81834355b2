#include "tests/cuda_emulator/runtime/block.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <span>

#include "tests/cuda_emulator/checks/events.hpp"
#include "tests/cuda_emulator/runtime/device.hpp"

namespace undula::emulator {
namespace {

constexpr unsigned max_warps = max_block_threads / warp_size;
constexpr int grid_barrier_line = -1;  ///< All calls of grid_sync are the same barrier.

struct Thread;

/// The masks hold one bit per lane. A live lane that is neither runnable nor waiting is at the
/// block's barrier.
struct Warp {
  Thread* lanes = nullptr;
  unsigned live = 0;
  unsigned runnable = 0;
  unsigned waiting = 0;  ///< In a collective.
};

struct Thread {
  ThreadPosition position{};
  Fiber fiber;
  Warp* warp = nullptr;
  Thread* next = nullptr;  ///< The lanes of a warp take turns around this ring.
  unsigned bit = 0;        ///< Its own in the warp's masks.

  // Its latest collective.
  unsigned source = 0;
  std::uint64_t call = 0;  ///< The kind, above the mask.
  std::uint64_t value = 0;
  std::uint64_t result = 0;
};

std::array<Warp, max_resident_threads / warp_size> warps;
std::array<Thread, max_resident_threads> threads;
Thread* current = nullptr;
Fiber scheduler;
Body kernel{};
int barrier_line = 0;  ///< Of the barrier that some thread waits at, or 0.
std::optional<Finding> finding;

[[noreturn, gnu::cold]] void fail_lane(Thread& thread, const char* problem, unsigned other) {
  const RuntimeWork work;
  constexpr std::array names{"__shfl_sync",     "__shfl_up_sync", "__shfl_down_sync",
                             "__shfl_xor_sync", "__ballot_sync",  "__any_sync",
                             "__all_sync",      "__syncwarp"};
  current = &thread;
  fail_thread(cudaErrorLaunchFailure, std::string("divergent collective: ") +
                                          names.at(thread.call >> 32) + " " + problem + " lane " +
                                          std::to_string(other));
}

[[noreturn, gnu::cold]] void fail_deadlock(const Warp& warp) {
  Thread& stuck = warp.lanes[std::countr_zero(warp.waiting)];
  unsigned absent = static_cast<unsigned>(stuck.call) & warp.live;
  for (const Thread& other : std::span(warp.lanes, warp_size)) {
    absent &= other.call == stuck.call ? ~(other.bit & warp.waiting) : ~0U;
  }
  fail_lane(stuck, "is in deadlock, waiting for", std::countr_zero(absent));
}

/// Completes the collective `call` if all its lanes have made it, and makes them runnable.
bool try_to_complete(Warp& warp, std::uint64_t call) {
  const unsigned members = static_cast<unsigned>(call) & warp.live;
  if ((members & ~warp.waiting) != 0) {
    return false;
  }
  Thread* const lanes = warp.lanes;
  std::uint64_t votes = 0;
  for (unsigned rest = members; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if (lanes[lane].call != call) {
      return false;
    }
    votes |= lanes[lane].value << lane;
  }
  const auto kind = static_cast<Collective>(call >> 32);
  const bool is_shuffle = kind < Collective::ballot;
  for (unsigned rest = members; rest != 0; rest &= rest - 1) {
    Thread& thread = lanes[std::countr_zero(rest)];
    if (is_shuffle && (members >> thread.source & 1) == 0) {
      fail_lane(thread, "reads from absent", thread.source);
    }
    thread.result = is_shuffle ? lanes[thread.source].value : votes;
  }
  if (kind == Collective::sync_warp) {
    on_warp_sync(lanes->position.rank / warp_size, members, warp.live);
  }
  if (members == warp.live) {
    on_warp_meeting();
  }
  warp.waiting &= ~members;
  warp.runnable |= members;
  return true;
}

/// Switches to the first runnable lane from `thread` on around its ring.
inline std::uint64_t resume(Fiber& from, Thread* thread, unsigned runnable) {
  while ((thread->bit & runnable) == 0) {
    thread = thread->next;
  }
  current = thread;
  position.thread = thread->position;
  return from.switch_to(thread->fiber, thread->result);
}

/// Leaves a thread that cannot go on for another lane of its warp, or else for the scheduler.
std::uint64_t yield(Thread& thread) {
  const Warp& warp = *thread.warp;
  if (warp.runnable != 0) {
    return resume(thread.fiber, thread.next, warp.runnable);
  }
  if (warp.waiting != 0) {
    fail_deadlock(warp);
  }
  return thread.fiber.switch_to(scheduler);
}

/// Apart from join_collective, so that 31 lanes in 32 pass through that without a stack frame.
[[gnu::noinline]] std::uint64_t arrive_last(Thread& thread) {
  if ((thread.call & thread.bit) == 0) {
    fail_lane(thread, "has a mask that leaves out its own", std::countr_zero(thread.bit));
  }
  return try_to_complete(*thread.warp, thread.call) ? thread.result : yield(thread);
}

void thread_main() {
  kernel.run(kernel.call);
  Warp& warp = *current->warp;
  warp.live &= ~current->bit;
  warp.runnable &= warp.live;
  // A collective does not wait for a lane that has returned.
  for (unsigned rest = warp.waiting; rest != 0; rest &= (rest - 1) & warp.waiting) {
    try_to_complete(warp, warp.lanes[std::countr_zero(rest)].call);
  }
  yield(*current);
}

std::span<Warp> warps_in(unsigned slot) {
  const std::size_t count = (volume(position.block_size) + warp_size - 1) / warp_size;
  return std::span(warps).subspan(slot * count, count);
}

void prepare_warp(Warp& warp, unsigned first_rank, Random& random) {
  const unsigned first_stack = (&warp - warps.data()) * warp_size;
  warp = {.lanes = &threads[first_stack]};
  const unsigned stride = random() % warp_size | 1;  // Odd, so the ring holds every lane.
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned rank = first_rank + lane;
    Thread& thread = warp.lanes[lane];
    thread.warp = &warp;
    thread.next = &warp.lanes[(lane + stride) % warp_size];
    thread.bit = 1U << lane;
    if (rank < volume(position.block_size)) {
      thread.position = {index_of(rank, position.block_size), rank};
      thread.fiber.prepare(first_stack + lane, thread_main);
      warp.live |= thread.bit;
    }
  }
}

/// Returns when every lane has returned or is at the barrier.
void run_warp(Warp& warp, Random& random) {
  if (warp.live == 0) {
    return;
  }
  warp.runnable = warp.live;
  resume(scheduler, &warp.lanes[random() % warp_size], warp.runnable);
  if (finding) {
    RuntimeWork::depth = 0;  // The failed thread's stack is abandoned, not unwound.
    throw Finding(*finding);
  }
  on_warp_meeting();
}

/// Unlike __syncthreads, a grid barrier needs the threads that have returned too.
void require_all_live(std::span<const Warp> block) {
  const std::uint64_t count = volume(position.block_size);
  for (unsigned rank = 0; rank < count; ++rank) {
    if ((block[rank / warp_size].live >> rank % warp_size & 1) == 0) {
      throw Finding{cudaErrorLaunchFailure,
                    "thread " + describe_index(rank, position.block_size) +
                        ": returned without reaching the grid_sync that other threads wait at"};
    }
  }
}

[[noreturn, gnu::cold]] void fail_barriers(int one, int other) {
  const RuntimeWork work;
  const auto [low, high] = std::minmax(one, other);
  const std::string barriers = low == grid_barrier_line
                                   ? "grid_sync and __syncthreads on line "
                                   : "__syncthreads on lines " + std::to_string(low) + " and ";
  fail_thread(cudaErrorLaunchFailure, "divergent collective: " + barriers + std::to_string(high));
}

}  // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): dim3 only lacks a noexcept.
Position position{};

void prepare_block(unsigned slot, const Body& body, Random& random) {
  kernel = body;
  unsigned first_rank = 0;
  for (Warp& warp : warps_in(slot)) {
    prepare_warp(warp, first_rank, random);
    first_rank += warp_size;
  }
}

Stop run_block(unsigned slot, Random& random) {
  finding.reset();
  const std::span<Warp> block = warps_in(slot);
  std::array<unsigned, max_warps> storage{};
  const auto order = std::span(storage).first(block.size());
  std::iota(order.begin(), order.end(), 0);
  while (true) {
    barrier_line = 0;
    std::shuffle(order.begin(), order.end(), random);
    for (const unsigned index : order) {
      run_warp(block[index], random);
    }
    if (barrier_line == 0) {
      return Stop::returned;
    }
    if (barrier_line == grid_barrier_line) {
      require_all_live(block);
      return Stop::at_grid_barrier;
    }
    on_block_sync();
  }
}

std::uint64_t join_collective(Collective kind, unsigned mask, std::uint64_t value,
                              unsigned source) {
  Thread& thread = *current;
  Warp& warp = *thread.warp;
  thread.call = static_cast<std::uint64_t>(kind) << 32 | mask;
  thread.value = value;
  thread.source = source;
  warp.runnable &= ~thread.bit;
  warp.waiting |= thread.bit;
  if ((mask & warp.runnable) == 0 || (mask & thread.bit) == 0) [[unlikely]] {
    return arrive_last(thread);
  }
  return resume(thread.fiber, thread.next, warp.runnable);
}

void join_barrier(int line) {
  if (barrier_line != 0 && barrier_line != line) {
    fail_barriers(line, barrier_line);
  }
  barrier_line = line;
  current->warp->runnable &= ~current->bit;
  yield(*current);
}

void join_grid_barrier() {
  if (!position.cooperative) {
    const RuntimeWork work;
    fail_thread(cudaErrorLaunchFailure, "grid_sync in a launch that is not cooperative");
  }
  join_barrier(grid_barrier_line);
}

void fail_thread(cudaError_t code, const std::string& cause) {
  const RuntimeWork work;
  finding = {
      code, "thread " + describe_index(current->position.rank, position.block_size) + ": " + cause};
  current->fiber.switch_to(scheduler);
  __builtin_unreachable();
}

uint3 index_of(std::uint64_t rank, dim3 size) {
  if (rank < size.x) {
    return {static_cast<unsigned>(rank), 0, 0};
  }
  return {static_cast<unsigned>(rank % size.x), static_cast<unsigned>(rank / size.x % size.y),
          static_cast<unsigned>(rank / size.x / size.y)};
}

std::string describe_index(std::uint64_t rank, dim3 size) {
  const auto [x, y, z] = index_of(rank, size);
  return '(' + std::to_string(x) + ',' + std::to_string(y) + ',' + std::to_string(z) + ')';
}

}  // namespace undula::emulator
