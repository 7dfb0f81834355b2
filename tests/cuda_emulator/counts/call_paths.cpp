#include "tests/cuda_emulator/counts/call_paths.hpp"

#include "tests/cuda_emulator/runtime/fiber.hpp"
#include "tests/cuda_emulator/runtime/module.hpp"

namespace undula::emulator {
namespace {

/// What a frame pointer points to, on x86-64 and on AArch64.
struct Frame {
  const Frame* outer;
  const void* return_address;
};

/// Where the chain has left the thread's stack, the kernel's first frame is behind us.
bool goes_on(const Frame* frame) {
  return frame->outer > frame && stack_holding(frame->outer) == stack_holding(frame);
}

}  // namespace

CallPaths::CallPaths() : module_base_(this_module().base) {}

std::uint64_t CallPaths::key_of(const void* caller) {
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  latest_.clear();
  std::uint64_t key = 0;
  for (const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0)); goes_on(frame);
       frame = frame->outer) {
    if (!latest_.empty() || frame->return_address == caller) {
      // One byte back from a return address is inside the call, and so on its line.
      latest_.push_back(reinterpret_cast<std::uintptr_t>(frame->return_address) - 1 - module_base_);
      key = (key ^ key >> 32 ^ latest_.back()) * odd_multiplier;
    }
  }
  paths_.try_emplace(key, latest_);
  return key;
}

}  // namespace undula::emulator
