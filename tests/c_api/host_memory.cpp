#include "tests/c_api/host_memory.hpp"

#include <malloc.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace {

std::atomic<std::int64_t> allocations;

}  // namespace

std::int64_t undula::test::host_allocations() {
  return allocations;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the runtimes' names.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
extern "C" {
std::size_t __sanitizer_get_current_allocated_bytes();

void __sanitizer_malloc_hook(const volatile void*, std::size_t) {
  allocations.fetch_add(1, std::memory_order_relaxed);
}
}

std::int64_t undula::test::host_bytes() {
  return static_cast<std::int64_t>(__sanitizer_get_current_allocated_bytes());
}
#else
namespace {

// Not mallinfo2, which counts the freed blocks in a thread's cache as used. They come to tens of
// kilobytes, and vary with as little as the length of a path.
std::atomic<std::int64_t> live_bytes;

std::int64_t size_of(void* block) {
  return static_cast<std::int64_t>(malloc_usable_size(block));
}

void* counted(void* block) {
  ++allocations;
  live_bytes += size_of(block);
  return block;
}

}  // namespace

extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);

void* malloc(std::size_t size) noexcept {
  return counted(__libc_malloc(size));
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  return counted(__libc_calloc(count, size));
}

void* realloc(void* block, std::size_t size) noexcept {
  const std::int64_t before = size_of(block);
  void* moved = __libc_realloc(block, size);
  if (moved != nullptr || size == 0) {
    live_bytes -= before;
  }
  return counted(moved);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return counted(__libc_memalign(alignment, size));
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return aligned_alloc(alignment, size);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  void* aligned = aligned_alloc(alignment, size);
  if (aligned == nullptr) {
    return errno;
  }
  *block = aligned;
  return 0;
}

void free(void* block) noexcept {
  live_bytes -= size_of(block);
  __libc_free(block);
}
}

std::int64_t undula::test::host_bytes() {
  return live_bytes;
}
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
