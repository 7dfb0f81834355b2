#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <functional>

#include <gtest/gtest.h>
#include <undula/array.hpp>

namespace undula::test {

/// What some calls queue on a stream, to be done again and again. On CUDA that is a graph, which
/// the emulator or the driver captures as a host's own code would. On the CPU the calls are
/// repeated.
class CapturedWork {
 public:
  CapturedWork(const Device& device, StreamHandle stream, std::function<void()> calls)
      : stream_(stream), emulated_(device.emulated), calls_(std::move(calls)) {
    if (device.backend != "cuda") {
      return;
    }
    const char* plugin = std::getenv("UNDULA_CUDA_PLUGIN");
    library_ = dlopen(emulated_ ? plugin : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    constexpr int global_mode = 0;
    void* graph = nullptr;
    call("undula_emulator_begin_capture", "cuStreamBeginCapture_v2", stream_, global_mode);
    EXPECT_NO_THROW(calls_());
    call("undula_emulator_end_capture", "cuStreamEndCapture", stream_, &graph);
    call("undula_emulator_graph_instantiate", "cuGraphInstantiateWithFlags", &executable_, graph,
         0ULL);
    call("undula_emulator_graph_destroy", "cuGraphDestroy", graph);
  }
  CapturedWork(const CapturedWork&) = delete;
  CapturedWork& operator=(const CapturedWork&) = delete;

  ~CapturedWork() {
    if (executable_ != nullptr) {
      call("undula_emulator_graph_exec_destroy", "cuGraphExecDestroy", executable_);
    }
  }

  void launch() const {
    if (library_ == nullptr) {
      calls_();
    } else {
      call("undula_emulator_graph_launch", "cuGraphLaunch", executable_, stream_);
    }
  }

 private:
  template <class... Arguments>
  void call(const char* in_emulator, const char* in_driver, Arguments... arguments) const {
    const char* name = emulated_ ? in_emulator : in_driver;
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    ASSERT_NE(function, nullptr) << name;
    EXPECT_EQ(function(arguments...), 0) << name;
  }

  StreamHandle stream_;
  bool emulated_;
  std::function<void()> calls_;
  void* library_ = nullptr;
  void* executable_ = nullptr;
};

}  // namespace undula::test
