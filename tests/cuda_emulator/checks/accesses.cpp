#include "tests/cuda_emulator/checks/accesses.hpp"

#include <map>
#include <optional>

#include "tests/cuda_emulator/checks/events.hpp"
#include "tests/cuda_emulator/checks/history.hpp"
#include "tests/cuda_emulator/checks/ordering.hpp"
#include "tests/cuda_emulator/counts/counter.hpp"
#include "tests/cuda_emulator/runtime/block.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"
#include "tests/cuda_emulator/runtime/module.hpp"
#include "tests/cuda_emulator/runtime/shared_memory.hpp"

namespace undula::emulator {
namespace {

struct Checks {
  Ordering ordering;
  Bytes image = this_module().image;
  std::span<const std::byte> parameters;
  const SharedMemory* shared = nullptr;
  std::array<std::unique_ptr<History>, max_resident_blocks> shared_histories;  ///< By slot.
  History* shared_history = nullptr;         ///< The running block's.
  std::map<const void*, History> histories;  ///< By the start of the allocation.
  std::vector<History*> launch_histories;    ///< In the order of allocations().
  Counts* counts = nullptr;
  std::optional<LaunchCounter> counter;  ///< Only if there are counts.
};

Checks& checks() {
  static auto* const state = new Checks;
  return *state;
}

const char* name_of(Access access) {
  switch (access) {
    case Access::write:
      return "write";
    case Access::atomic:
      return "atomic";
    default:
      return "read";
  }
}

struct Request {
  const std::byte* address;
  std::size_t bytes;
  Access access;
  const void* caller;
};

std::string describe_place(const void* address) {
  const SharedMemory& shared = *checks().shared;
  if (holds(shared.dynamic(), address) || holds(shared.excess(), address)) {
    return "byte " + std::to_string(offset_in(shared.dynamic(), address)) + " of " +
           std::to_string(shared.dynamic().size()) + " bytes of dynamic shared memory";
  }
  if (holds(shared.segment(), address)) {
    return "static shared memory";
  }
  return stack_holding(address) >= 0 ? "another thread's local memory" : describe_address(address);
}

[[noreturn]] void fail(const Request& request, cudaError_t code, const std::string& problem) {
  // One byte back from the return address is inside the call, and so on its line.
  const std::string place = code_place(static_cast<const char*>(request.caller) - 1);
  fail_thread(code, std::to_string(request.bytes) + "-byte " + name_of(request.access) + " at " +
                        describe_place(request.address) + " " + problem + " [" + place + "]");
}

[[noreturn]] void fail_race(const Request& request, const Conflict& conflict) {
  const std::uint32_t thread = conflict.stamp.thread;
  fail(request, cudaErrorLaunchFailure,
       std::string("races with the ") + name_of(conflict.access) + " by block " +
           describe_index(thread / max_block_threads, position.grid_size) + ", thread " +
           describe_index(thread % max_block_threads, position.block_size));
}

/// Judged by value, so that it follows poison through copies and needs no record of the host's
/// writes. Partly written ranges pass, because a struct's padding is never written.
bool holds_only_poison(const Request& request) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(request.address) % 4;
  const std::byte* first_word = request.address - lead;
  return std::memcmp(first_word, &poison_word, 4) == 0 &&
         is_poison({first_word, (lead + request.bytes + 3) / 4 * 4});
}

void check_in(const Request& request, Bytes range, History& history, Time since) {
  if (!holds(range, request.address, request.bytes)) {
    fail(request, cudaErrorIllegalAddress, "is out of bounds");
  }
  const std::size_t offset = offset_in(range, request.address);
  if (request.access != Access::write && holds_only_poison(request) &&
      !history.is_written(offset, request.bytes, since)) {
    fail(request, cudaErrorLaunchFailure, "is of uninitialised memory");
  }
  if (request.access == Access::read_constant && history.is_written(offset, request.bytes, since)) {
    fail(request, cudaErrorLaunchFailure, "uses __ldg on data that this kernel writes");
  }
  if (const auto conflict =
          history.record(offset, request.bytes, request.access, checks().ordering, since)) {
    fail_race(request, *conflict);
  }
}

void check(const Request& request) {
  Checks& state = checks();
  const auto& [address, bytes, access, caller] = request;
  const bool reads = access != Access::write && access != Access::atomic;
  if (reads && (holds(state.image, address, bytes) || holds(state.parameters, address, bytes))) {
    return;
  }
  const SharedMemory& shared = *state.shared;
  if (holds(shared.segment(), address)) {
    if (holds(shared.excess(), address) || holds(shared.excess(), address + bytes - 1)) {
      fail(request, cudaErrorIllegalAddress, "is out of bounds");
    }
    check_in(request, shared.segment(), *state.shared_history, state.ordering.block_time());
  } else if (const Allocation* allocation = allocation_near(address)) {
    check_in(request, allocation->data, *state.launch_histories[allocation - allocations().data()],
             state.ordering.launch_time());
  } else {
    fail(request, cudaErrorIllegalAddress, "is not in device memory");
  }
  if (access == Access::atomic) {
    state.ordering.atomic(address);
  }
  if (state.counter) {
    state.counter->add(address, bytes, access, caller, !holds(shared.segment(), address));
  }
}

}  // namespace

void check_access(const void* address, std::size_t bytes, Access access, const void* caller) {
  const int own_stack = stack_holding(__builtin_frame_address(0));
  if (own_stack < 0 || RuntimeWork::depth > 0 || bytes == 0 ||
      stack_holding(address) == own_stack) {
    return;
  }
  const RuntimeWork work;
  check({static_cast<const std::byte*>(address), bytes, access, caller});
}

void check_intrinsic(const void* address, std::size_t bytes, Access access) {
  const RuntimeWork work;
  const Request request{static_cast<const std::byte*>(address), bytes, access,
                        __builtin_return_address(0)};
  if (stack_holding(address) >= 0 || holds(checks().parameters, address) ||
      (access != Access::atomic && holds(checks().shared->segment(), address))) {
    fail(request, cudaErrorIllegalAddress, "is in the wrong kind of memory for this intrinsic");
  }
  check(request);
}

void note_fence() {
  const RuntimeWork work;
  checks().ordering.fence();
}

void on_launch(const std::string& kernel, const SharedMemory& shared,
               std::span<const std::byte> parameters) {
  Checks& state = checks();
  state.counter.reset();
  if (state.counts != nullptr) {
    state.counter.emplace((*state.counts)[kernel], shared.dynamic().size());
  }
  state.parameters = parameters;
  state.shared = &shared;
  state.launch_histories.clear();
  for (const Allocation& allocation : allocations()) {
    const auto entry = state.histories.try_emplace(allocation.data.data(), allocation.data.size());
    state.launch_histories.push_back(&entry.first->second);
  }
  state.ordering.begin_launch();
}

void on_launch_end() {
  if (std::optional<LaunchCounter>& counter = checks().counter) {
    counter->finish();
  }
}

void on_block(std::uint64_t rank, unsigned slot) {
  Checks& state = checks();
  std::unique_ptr<History>& history = state.shared_histories.at(slot);
  if (!history) {
    history = std::make_unique<History>(state.shared->segment().size());
  }
  state.shared_history = history.get();
  state.ordering.enter_block(rank);
}

void on_grid_sync() {
  checks().ordering.sync_grid();
}

void on_block_sync() {
  checks().ordering.sync_block();
}

void on_warp_sync(unsigned warp, unsigned members, unsigned live) {
  const RuntimeWork work;
  checks().ordering.sync_warp(warp, members, live);
}

void on_warp_meeting() {
  const RuntimeWork work;
  if (std::optional<LaunchCounter>& counter = checks().counter) {
    counter->settle_warp();
  }
}

void on_release(const void* allocation) {
  checks().histories.erase(allocation);
}

}  // namespace undula::emulator

void undula_emulator_count_into(undula::emulator::Counts* counts) {
  using namespace undula::emulator;
  api_call_despite_fault([&] { checks().counts = counts; });
}
