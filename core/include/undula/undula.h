/* Undula's C API, for C99 and later. docs/c-api.md has the table of fields, and examples.
 *
 * - Units are SI, z is up, and a quaternion is w, x, y, z. Arrays are contiguous, in C order. In
 *   shapes, W counts the worlds and B the bodies.
 * - A call returns a status. One that fails with UNDULA_BAD_INPUT has changed nothing, except that
 *   a handle that it was to make is NULL.
 * - Nothing that you pass in is kept. Text and arrays that you get last as long as their handle.
 * - Use a handle from one thread at a time. Different handles are independent, and may be
 *   destroyed in any order. Destroying NULL does nothing.
 * - A struct that starts with `size` can grow in a later version. Start from its defaults
 *   function, which is inline so that `size` is the one that you compiled with.
 * - A backend is named by "cpu", "cuda" or "auto". NULL means "auto": a GPU where one works. */
#ifndef UNDULA_UNDULA_H
#define UNDULA_UNDULA_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define UNDULA_API __attribute__((visibility("default")))
#else
#define UNDULA_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef int32_t undula_status;
enum {
  UNDULA_OK = 0,
  UNDULA_BAD_INPUT = 1,     /* An argument, a scene or a file is wrong. */
  UNDULA_OUT_OF_MEMORY = 2, /* On the host or on the device. Asking for less may succeed. */
  UNDULA_ERROR = 3          /* Anything else, such as a failure of the driver. */
};

/* The place and cause of this thread's latest failure, until its next one. Never NULL. */
UNDULA_API const char* undula_last_error(void);

/* Of the library that is linked, as "major.minor.patch". */
UNDULA_API const char* undula_version(void);

/* ---- Arrays ---- */

typedef int32_t undula_type;
enum { UNDULA_FLOAT32 = 0, UNDULA_FLOAT64 = 1, UNDULA_INT32 = 2, UNDULA_UINT8 = 3 };

/* For the CPU backend the device is the host, so code that says UNDULA_DEVICE runs on both. */
typedef int32_t undula_location;
enum { UNDULA_HOST = 0, UNDULA_DEVICE = 1 };

/* Memory that you own. A call with arrays on a GPU only queues work; with any on the host it waits.
 * Real numbers may be of either width, whatever the precision of the computation. */
typedef struct undula_array {
  void* data;
  int64_t size; /* Elements, not bytes. */
  undula_type type;
  undula_location location;
} undula_array;

/* `data` may point to constants if the array is only an input. */
static inline undula_array undula_host_array(const void* data, int64_t size, undula_type type) {
  undula_array array = {NULL, size, type, UNDULA_HOST};
  memcpy(&array.data, &data, sizeof data);
  return array;
}

static inline undula_array undula_device_array(const void* data, int64_t size, undula_type type) {
  undula_array array = undula_host_array(data, size, type);
  array.location = UNDULA_DEVICE;
  return array;
}

/* A cudaStream_t. NULL is the handle's own stream; CUDA's default one is cudaStreamLegacy. The CPU
 * backend ignores streams. */
typedef void* undula_stream;

/* ---- Meshes ---- */

/* A copy of your vertices and cells, on the host. Bodies that share one share its modes. */
typedef struct undula_mesh undula_mesh;

/* [V, 3] real and [T, 3] int32. A body's surface is closed, but for small holes. */
UNDULA_API undula_status undula_mesh_from_triangles(undula_array vertices, undula_array triangles,
                                                    undula_mesh** mesh);

/* [N, 3] real and [T, nodes_per_tet] int32. A tet has 4 corners, or 10 nodes: the corners, then
 * those on the edges 01, 12, 02, 03, 13 and 23. */
UNDULA_API undula_status undula_mesh_from_tets(undula_array nodes, undula_array tets,
                                               int32_t nodes_per_tet, undula_mesh** mesh);

UNDULA_API void undula_mesh_destroy(undula_mesh* mesh);

#ifdef __cplusplus
}
#endif

#endif
