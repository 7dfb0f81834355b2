#pragma once

#include <span>

#include "core/batch/memory.hpp"
#include "core/host/chores.hpp"

namespace undula {

/// What a backend implements for a batch of any kind of world.
class BackendWorlds {
 public:
  virtual ~BackendWorlds() = default;

  virtual Memory& memory() = 0;

  // On a GPU these only queue work. A step never allocates, and the others at most at first use.
  virtual void step(std::int64_t count) = 0;
  virtual void apply(const Access& access) = 0;
  virtual void run(const Chore& chore) = 0;

  /// Into the host's memory.
  virtual void read_reports(std::int64_t first, std::span<WorldReport> out) = 0;

  void wait() { memory().wait(); }
};

}  // namespace undula
