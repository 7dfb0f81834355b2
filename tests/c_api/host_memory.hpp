#pragma once

#include <cstdint>

/// Watches the C allocator of the whole program: every thread and library, and `new` too.
namespace undula::test {

/// The blocks handed out so far.
std::int64_t host_allocations();

/// The bytes of the blocks that are handed out and not yet freed.
std::int64_t host_bytes();

}  // namespace undula::test
