// What the emulated plug-ins export so that a test can act as a host that uses CUDA itself. Find
// these with dlsym. Each is the runtime's call of the like name, and returns a cudaError_t.
#pragma once

extern "C" {
#pragma GCC visibility push(default)

int undula_emulator_stream_create(void** stream);
int undula_emulator_stream_destroy(void* stream);
int undula_emulator_stream_synchronize(void* stream);

/// Between two places on the device.
int undula_emulator_copy_async(void* to, const void* from, unsigned long bytes, void* stream);

int undula_emulator_begin_capture(void* stream, int mode);
int undula_emulator_end_capture(void* stream, void** graph);
int undula_emulator_graph_instantiate(void** executable, void* graph, unsigned long long flags);
int undula_emulator_graph_launch(void* executable, void* stream);
int undula_emulator_graph_destroy(void* graph);
int undula_emulator_graph_exec_destroy(void* executable);

#pragma GCC visibility pop
}
