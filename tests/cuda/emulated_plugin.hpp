#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <gtest/gtest.h>

#include "tests/batch/environment.hpp"
#include "tests/cuda_emulator/counters.hpp"
#include "tests/cuda_emulator/plugin_function.hpp"

namespace undula::test {

class EmulatedPlugin : public testing::Test {
 protected:
  static std::int64_t allocations() {
    return UNDULA_PLUGIN_FUNCTION(UNDULA_EMULATED_PLUGIN, undula_emulator_allocations)();
  }

  static std::int64_t host_waits() {
    return UNDULA_PLUGIN_FUNCTION(UNDULA_EMULATED_PLUGIN, undula_emulator_host_waits)();
  }

  static std::int64_t launches(const char* name_part) {
    return UNDULA_PLUGIN_FUNCTION(UNDULA_EMULATED_PLUGIN, undula_emulator_launches)(name_part);
  }

  static void expect_launches(const std::vector<const char*>& kernels,
                              const std::function<void()>& work) {
    std::vector<std::int64_t> before(kernels.size());
    std::ranges::transform(kernels, before.begin(), launches);
    work();
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      EXPECT_GT(launches(kernels[i]), before[i]) << kernels[i];
    }
  }

 private:
  ScopedVariable plugin_{"UNDULA_CUDA_PLUGIN", UNDULA_EMULATED_PLUGIN};
};

}  // namespace undula::test
