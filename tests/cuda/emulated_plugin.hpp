#pragma once

#include <dlfcn.h>

#include <gtest/gtest.h>

#include "tests/batch/environment.hpp"
#include "tests/cuda_emulator/counters.hpp"

namespace undula::test {

class EmulatedPlugin : public testing::Test {
 protected:
  void SetUp() override {
    void* library = dlopen(UNDULA_EMULATED_PLUGIN, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    const auto find = [&]<class T>(T& function, const char* name) {
      function = reinterpret_cast<T>(dlsym(library, name));
      ASSERT_NE(function, nullptr) << name;
    };
    find(allocations, "undula_emulator_allocations");
    find(host_waits, "undula_emulator_host_waits");
    find(launches, "undula_emulator_launches");
  }

  decltype(&undula_emulator_allocations) allocations = nullptr;
  decltype(&undula_emulator_host_waits) host_waits = nullptr;
  decltype(&undula_emulator_launches) launches = nullptr;

 private:
  ScopedVariable plugin_{"UNDULA_CUDA_PLUGIN", UNDULA_EMULATED_PLUGIN};
};

}  // namespace undula::test
