#include "tests/cuda_emulator/host_calls.hpp"

#include <cuda_runtime_api.h>

int undula_emulator_stream_create(void** stream) {
  return cudaStreamCreateWithFlags(reinterpret_cast<cudaStream_t*>(stream), cudaStreamNonBlocking);
}

int undula_emulator_stream_destroy(void* stream) {
  return cudaStreamDestroy(static_cast<cudaStream_t>(stream));
}

int undula_emulator_stream_synchronize(void* stream) {
  return cudaStreamSynchronize(static_cast<cudaStream_t>(stream));
}

int undula_emulator_copy_async(void* to, const void* from, unsigned long bytes, void* stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice,
                         static_cast<cudaStream_t>(stream));
}

int undula_emulator_begin_capture(void* stream, int mode) {
  return cudaStreamBeginCapture(static_cast<cudaStream_t>(stream),
                                static_cast<cudaStreamCaptureMode>(mode));
}

int undula_emulator_end_capture(void* stream, void** graph) {
  return cudaStreamEndCapture(static_cast<cudaStream_t>(stream),
                              reinterpret_cast<cudaGraph_t*>(graph));
}

int undula_emulator_graph_instantiate(void** executable, void* graph, unsigned long long flags) {
  return cudaGraphInstantiate(reinterpret_cast<cudaGraphExec_t*>(executable),
                              static_cast<cudaGraph_t>(graph), flags);
}

int undula_emulator_graph_launch(void* executable, void* stream) {
  return cudaGraphLaunch(static_cast<cudaGraphExec_t>(executable),
                         static_cast<cudaStream_t>(stream));
}

int undula_emulator_graph_destroy(void* graph) {
  return cudaGraphDestroy(static_cast<cudaGraph_t>(graph));
}

int undula_emulator_graph_exec_destroy(void* executable) {
  return cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(executable));
}
