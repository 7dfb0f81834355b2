// undula_bench [--smoke] [Google Benchmark's options]
//
// The stages that `undula bench` leaves out, named STAGE/BACKEND_PRECISION/SIZE. Those on the CPU
// use one thread. --smoke runs each once at a tiny size, to show that it works; those times mean
// nothing.
#include <iostream>
#include <string>

#include "bench/sampling.hpp"
#include "bench/stages.hpp"

namespace undula::bench {
namespace {

bool any_failed = false;

void register_stage(const Stage& stage, BackendKind backend, Precision precision, bool smoke) {
  const bool cuda = backend == BackendKind::cuda;
  const std::int64_t full_size = cuda ? stage.gpu_size : stage.cpu_size;
  const BatchOptions options{
      .backend = backend, .precision = precision, .worlds = smoke ? 2 : full_size, .threads = 1};
  const std::string name = std::string(stage.name) + (cuda ? "/cuda_" : "/cpu_") +
                           (precision == Precision::float32 ? "single/" : "double/") +
                           std::to_string(options.worlds);
  auto* registered = benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    try {
      stage.run(state, options);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
      any_failed = true;
    }
  });
  registered->Unit(benchmark::kMillisecond);
  if (cuda) {
    registered->UseRealTime();  // The host only waits.
  }
  if (smoke) {
    registered->Iterations(1);
  }
}

int run(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const bool smoke = argc == 2 && std::string_view(argv[1]) == "--smoke";
  if (!smoke && benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  const std::vector<Device> devices = list_devices().devices;
  const bool gpu = devices.size() > 1 && !devices[1].emulated;
  benchmark::AddCustomContext("CPU", devices[0].name);
  benchmark::AddCustomContext("GPU", gpu ? devices[1].name : "none");
  for (const Stage& stage : stages()) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      register_stage(stage, BackendKind::cpu, precision, smoke);
      if (gpu) {
        register_stage(stage, BackendKind::cuda, precision, smoke);
      }
    }
  }
  for (const Stage& stage : sampling_stages()) {
    register_stage(stage, BackendKind::cpu, Precision::float64, smoke);
    if (gpu && stage.gpu_size > 0) {
      register_stage(stage, BackendKind::cuda, Precision::float64, smoke);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return any_failed ? 1 : 0;
}

}  // namespace
}  // namespace undula::bench

int main(int argc, char** argv) {
  try {
    return undula::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
