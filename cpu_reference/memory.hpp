#pragma once

#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>

#include <undula/error.hpp>

#include "core/batch/storage.hpp"

namespace undula::cpu {

class HostMemory final : public Memory {
 public:
  /// Blocks share no cache line, and calloc leaves the pages of large ones untouched until used.
  void* allocate(std::size_t bytes) override {
    constexpr std::size_t cache_line = 64;
    std::size_t room = bytes + 2 * cache_line;
    Block owner(std::calloc(room, 1), &std::free);
    void* block = owner.get();
    if (block == nullptr) {
      throw OutOfMemory("no memory is left for " + std::to_string(bytes) + " bytes");
    }
    void* aligned = block;
    std::align(cache_line, bytes, aligned, room);
    blocks_.emplace(aligned, std::move(owner));
    return aligned;
  }

  void release(void* block) override { blocks_.erase(block); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

 private:
  using Block = std::unique_ptr<void, void (*)(void*)>;

  std::map<void*, Block> blocks_;
};

}  // namespace undula::cpu
