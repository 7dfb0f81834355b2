// The checked build inlines nothing, so one load in a small function stands for all the loads that
// nvcc would make of it. The calls that led to it tell them apart.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace undula::emulator {

class CallPaths {
 public:
  CallPaths();

  /// A key for the running thread's calls, from the one that returns to `caller` outwards.
  std::uint64_t key_of(const void* caller);

  /// Those calls' offsets in the plug-in.
  const std::vector<std::uintptr_t>& calls(std::uint64_t key) const { return paths_.at(key); }

 private:
  std::uintptr_t module_base_;
  std::vector<std::uintptr_t> latest_;
  std::unordered_map<std::uint64_t, std::vector<std::uintptr_t>> paths_;
};

}  // namespace undula::emulator
