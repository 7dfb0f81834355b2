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

/* ---- Scenes: docs/scenes.md gives the format and the meaning of every key ---- */

typedef struct undula_scene undula_scene;

/* Stands in for the file that a scene calls `name`. Give either `mesh` or `model`. */
typedef struct undula_asset {
  const char* name;
  const undula_mesh* mesh;
  const char* model; /* MJCF or URDF text. */
} undula_asset;

typedef struct undula_scene_options {
  size_t size;
  const char* text; /* TOML. Without it the file is read; without both the scene starts empty. */
  const char* path; /* With `text`, it names that in messages, and files are found beside it. */
  const char* const* overrides; /* Each is KEY=VALUE, as for `undula run --set`. */
  const undula_asset* assets;
  int32_t override_count;
  int32_t asset_count;
} undula_scene_options;

static inline undula_scene_options undula_scene_defaults(void) {
  undula_scene_options options = {sizeof options, NULL, NULL, NULL, NULL, 0, 0};
  return options;
}

/* NULL options give an empty scene, to which you add bodies. */
UNDULA_API undula_status undula_scene_create(const undula_scene_options* options,
                                             undula_scene** scene);
UNDULA_API undula_status undula_scene_load(const char* path, undula_scene** scene);
UNDULA_API void undula_scene_destroy(undula_scene* scene);

/* Applies KEY=VALUE, such as "simulation.dt=0.001" or "vary.ball.young={uniform=[1e5, 1e6]}". */
UNDULA_API undula_status undula_scene_set(undula_scene* scene, const char* assignment);

typedef struct undula_body_options {
  size_t size;
  const char* name;        /* NULL gives "body0", "body1" and so on. */
  const undula_mesh* mesh; /* Give this or `shape`. */
  const char* shape;       /* "sphere", "box", "capsule" or "torus". */
  /* Of a shape: {radius}, full edge lengths, {radius, length} or {radius, tube radius}. */
  double dimensions[3];
  double scale;
  double position[3]; /* Of the centre of mass. */
  double orientation[4];
  double velocity[3];
  double angular_velocity[3];
  double young; /* Pa */
  double poisson;
  double density;           /* kg/m^3 */
  double damping_mass;      /* Rayleigh, 1/s; damps vibration only. */
  double damping_stiffness; /* Rayleigh, s. */
  double friction;          /* A pair's friction is the geometric mean. */
  double restitution;       /* Used only when the body is rigid or too stiff for dt. */
  int32_t modes;            /* 0 makes the body rigid. */
  int32_t resolution;       /* Cells across a shape or a surface; 0 chooses them. */
} undula_body_options;

static inline undula_body_options undula_body_defaults(void) {
  undula_body_options options;
  memset(&options, 0, sizeof options);
  options.size = sizeof options;
  options.scale = 1;
  options.orientation[0] = 1;
  options.young = 1e6;
  options.poisson = 0.3;
  options.density = 1000;
  options.damping_stiffness = 1e-4;
  options.friction = 0.3;
  options.restitution = 0.5;
  options.modes = 32;
  return options;
}

/* A rigid surface whose motion is prescribed. */
typedef struct undula_fixture_options {
  size_t size;
  const char* name;
  const undula_mesh* mesh; /* An obstacle's may be open, and then both of its sides collide. */
  const char* shape;       /* As a body's; for an obstacle also "plane". */
  double dimensions[3];    /* As a body's; of a plane, its normal. */
  double scale;
  double position[3];
  double orientation[4];
  double velocity[3];
  double angular_velocity[3];
  double friction;
  int32_t driven; /* Not 0 if you move it, with UNDULA_FIXTURE_POSES or UNDULA_FIXTURE_TARGETS. */
  int32_t resolution;
} undula_fixture_options;

static inline undula_fixture_options undula_fixture_defaults(void) {
  undula_fixture_options options;
  memset(&options, 0, sizeof options);
  options.size = sizeof options;
  options.scale = 1;
  options.orientation[0] = 1;
  options.friction = 0.3;
  return options;
}

/* Bodies are numbered in the order that they are added. They stay inside every container and
 * outside every obstacle. */
UNDULA_API undula_status undula_scene_add_body(undula_scene* scene,
                                               const undula_body_options* options);
UNDULA_API undula_status undula_scene_add_container(undula_scene* scene,
                                                    const undula_fixture_options* options);
UNDULA_API undula_status undula_scene_add_obstacle(undula_scene* scene,
                                                   const undula_fixture_options* options);

/* ---- Devices ---- */

/* Set `size` to its sizeof before you ask for it, as for each struct that the library fills. */
typedef struct undula_device_info {
  size_t size;
  int64_t memory_bytes;
  int32_t index;    /* Among its backend's devices. */
  int32_t emulated; /* Not 0 for the test emulator. */
  char backend[16]; /* "cpu" or "cuda". */
  char name[256];
  char reason[512]; /* Why it was chosen. */
} undula_device_info;

/* The device that a batch would get. Fails, with the reason, if there is none: count up `index`
 * from 0 to list those of "cuda". */
UNDULA_API undula_status undula_device_find(const char* backend, int32_t index,
                                            undula_device_info* info);

/* Memory on a device, for a host that has no allocator of its own there. */
typedef struct undula_buffer undula_buffer;

/* `size` elements, all zero. */
UNDULA_API undula_status undula_buffer_create(const char* backend, int32_t device, undula_type type,
                                              int64_t size, undula_buffer** buffer);
UNDULA_API void undula_buffer_destroy(undula_buffer* buffer);
UNDULA_API undula_status undula_buffer_array(const undula_buffer* buffer, undula_array* array);

/* Each waits for the whole device. The array is on the host, with the buffer's type and size. */
UNDULA_API undula_status undula_buffer_upload(undula_buffer* buffer, undula_array from);
UNDULA_API undula_status undula_buffer_download(const undula_buffer* buffer, undula_array to);

/* ---- Batches: many independent worlds of one scene, on one device ---- */

typedef struct undula_batch undula_batch;

typedef struct undula_batch_options {
  size_t size;
  const char* backend;
  int64_t worlds;        /* 0 takes the scene's count. */
  int64_t first_world;   /* The scene's index of this batch's world 0, for [vary]. */
  undula_stream stream;  /* It must outlive its use by the batch. */
  undula_type precision; /* UNDULA_FLOAT32 or UNDULA_FLOAT64. */
  int32_t threads;       /* On the CPU; 0 uses every core. */
  int32_t device;        /* Which GPU. */
  int32_t reserved;      /* Leave it 0. */
} undula_batch_options;

static inline undula_batch_options undula_batch_defaults(void) {
  undula_batch_options options = {sizeof options, NULL, 0, 0, NULL, UNDULA_FLOAT32, 0, 0, 0};
  return options;
}

/* Reads the meshes, computes their modes and starts every world. `options` may be NULL. */
UNDULA_API undula_status undula_batch_create(const undula_scene* scene,
                                             const undula_batch_options* options,
                                             undula_batch** batch);
UNDULA_API void undula_batch_destroy(undula_batch* batch);

/* Advances every world by `count` steps, and allocates nothing. On a GPU it only queues the work,
 * and can be captured in a graph. */
UNDULA_API undula_status undula_batch_step(undula_batch* batch, int64_t count);

/* Returns when all queued work is done. */
UNDULA_API undula_status undula_batch_wait(undula_batch* batch);

/* ---- State ---- */

/* Shapes follow W, and vectors are in the world frame. A field marked + belongs to the one body
 * that a call names. */
typedef int32_t undula_field;
enum {
  UNDULA_POSITION,         /*   [B, 3] of the centre of mass */
  UNDULA_ORIENTATION,      /*   [B, 4] */
  UNDULA_VELOCITY,         /*   [B, 3] */
  UNDULA_ANGULAR_VELOCITY, /*   [B, 3] */
  UNDULA_ENERGY,           /*   [3] kinetic, elastic, gravitational */
  UNDULA_CONTACT_IMPULSE,  /*   [B, 3] N s since the start */
  UNDULA_MODAL,            /* + [modes] mass-normalised coordinates */
  UNDULA_VERTICES,         /* + [V, 3] the deformed surface */
  UNDULA_JOINTS,           /* + [joint positions] rad or m */
  UNDULA_JOINT_VELOCITIES, /* + [joint velocities] */
  UNDULA_LINK_POSES,       /* + [links, 7] the origin, then the orientation */
  UNDULA_FLUID_IMPULSE,    /* + [links, 3] N s since the start, buoyancy included */
  UNDULA_FLUID_VELOCITY,   /*   [X, Y, Z, 3] at the centres of the cells */
  UNDULA_PRESSURE,         /*   [X, Y, Z] Pa, less the hydrostatic part */
  UNDULA_MODAL_VELOCITY,   /* + [modes] */
  UNDULA_NORMALS,          /* + [V, 3] of unit length */
  UNDULA_TIME,             /*   [] s since the world's start or last reset */
  UNDULA_STATUS,           /*   [] int32: an undula_world_status */
  UNDULA_EPISODE,          /*   [] int32: how often the world has been redrawn */

  /* What you apply. Each holds until it is written again or its world is reset. */
  UNDULA_FORCE,          /*   [B, 3] N, at the centre of mass */
  UNDULA_TORQUE,         /*   [B, 3] N m */
  UNDULA_VERTEX_FORCES,  /* + [V, 3] N; it cannot be read */
  UNDULA_ENABLED,        /*   [B] uint8; a body that is off keeps its state, and touches nothing */
  UNDULA_JOINT_TARGETS,  /* + [driven joints] added to the drives' signals */
  UNDULA_JOINT_FORCES,   /* + [joint velocities] N m or N */
  UNDULA_FIXTURE_POSES,  /*   [driven fixtures, 7] position, then orientation; they jump there */
  UNDULA_FIXTURE_TARGETS /*   The same, but they move there during the next call of step */
};

/* Such as "angular_velocity"; "unknown" for any other number. */
UNDULA_API const char* undula_field_name(undula_field field);

typedef struct undula_shape {
  int64_t count;      /* Of elements, in all worlds. */
  int64_t lengths[6]; /* The first is W; those from `rank` on are 1. */
  int32_t rank;
  undula_type type; /* Real numbers have the batch's precision here. */
} undula_shape;

UNDULA_API undula_status undula_batch_shape(const undula_batch* batch, undula_field field,
                                            int32_t body, undula_shape* shape);

/* A real field of all worlds, as exactly `count` floats on the host. A + field is body 0's. */
UNDULA_API undula_status undula_batch_read(undula_batch* batch, undula_field field, float* values,
                                           int64_t count);
UNDULA_API undula_status undula_batch_write(undula_batch* batch, undula_field field,
                                            const float* values, int64_t count);

/* The same for any field, body, type and location. A mask is [W] uint8, and chooses the worlds
 * where it is not 0; NULL chooses all. Writing a number that is not finite fails its world. */
UNDULA_API undula_status undula_batch_read_array(undula_batch* batch, undula_field field,
                                                 int32_t body, undula_array values);
UNDULA_API undula_status undula_batch_write_array(undula_batch* batch, undula_field field,
                                                  int32_t body, undula_array values,
                                                  const undula_array* mask);

/* The field on the device, only for reading. Until you destroy the buffer, every step, write,
 * reset and restore brings it up to date. */
UNDULA_API undula_status undula_batch_view(undula_batch* batch, undula_field field, int32_t body,
                                           undula_buffer** view);

/* A body's surface at rest, at scale 1 and about its centre of mass, on the host and only for
 * reading: [V, 3] float64, and [T, 3] int32 that index UNDULA_VERTICES too. Either may be NULL. */
UNDULA_API undula_status undula_batch_surface(const undula_batch* batch, int32_t body,
                                              undula_array* vertices, undula_array* triangles);

/* The first `capacity` contacts of each world, into three arrays in the same location.
 *   counts   [W] int32: all that the world has, which may be more than `capacity`
 *   members  [W, capacity, 2] int32: a body, and what it touches; -1 beyond the count. Containers,
 *            obstacles and the fluid's tank are counted on after the bodies.
 *   values   [W, capacity, 9] real: the point, the normal towards the first member, and the force
 *            on that member in the last substep */
UNDULA_API undula_status undula_batch_read_contacts(undula_batch* batch, int32_t capacity,
                                                    undula_array counts, undula_array members,
                                                    undula_array values);

/* A parameter is any key that [vary] takes, such as "ball.young". Writing acts at once, except
 * that a starting position, orientation or velocity waits for a reset. A value out of range is
 * refused if it is on the host, and otherwise fails its world. */
UNDULA_API undula_status undula_batch_parameter_shape(const undula_batch* batch, const char* key,
                                                      undula_shape* shape);
UNDULA_API undula_status undula_batch_read_parameter(undula_batch* batch, const char* key,
                                                     undula_array values);
UNDULA_API undula_status undula_batch_write_parameter(undula_batch* batch, const char* key,
                                                      undula_array values,
                                                      const undula_array* mask);

/* ---- Resets and snapshots ---- */

/* Puts worlds back at time 0. With `redraw` not 0, each gets new values for the draws of [vary]. */
UNDULA_API undula_status undula_batch_reset(undula_batch* batch, const int64_t* worlds,
                                            int64_t count, int32_t redraw);
UNDULA_API undula_status undula_batch_reset_where(undula_batch* batch, const undula_array* mask,
                                                  int32_t redraw);

/* All that determines the worlds' future. The bytes last until the batch's next snapshot. */
UNDULA_API undula_status undula_batch_snapshot(undula_batch* batch, const void** bytes,
                                               int64_t* size);

/* From either backend and precision. One that is damaged, or another scene's, is refused. */
UNDULA_API undula_status undula_batch_restore(undula_batch* batch, const void* bytes, int64_t size);

/* ---- Streams ---- */

/* Waits, and queues all later work on your stream. */
UNDULA_API undula_status undula_batch_set_stream(undula_batch* batch, undula_stream stream);

/* The batch's later work waits for what is now queued on `other`. The host does not wait. */
UNDULA_API undula_status undula_batch_follow(undula_batch* batch, undula_stream other);

/* Later work on `other` waits for what the batch has queued. */
UNDULA_API undula_status undula_batch_precede(undula_batch* batch, undula_stream other);

/* ---- Reports and names ---- */

/* A world that fails is frozen until it is reset; the others go on unchanged. */
typedef int32_t undula_world_status;
enum {
  UNDULA_WORLD_OK,
  UNDULA_WORLD_NON_FINITE,
  UNDULA_WORLD_TOO_FAST,
  UNDULA_WORLD_ESCAPED,
  UNDULA_WORLD_CROWDED,
  UNDULA_WORLD_TANGLED,
  UNDULA_WORLD_UNCONVERGED,
  UNDULA_WORLD_INVALID
};

/* "ok" or one word for the failure; and what it means and what to change. */
UNDULA_API const char* undula_world_status_name(undula_world_status status);
UNDULA_API const char* undula_world_status_advice(undula_world_status status);

typedef struct undula_world_report {
  size_t size;
  undula_world_status status;
  int32_t stiff;          /* Not 0 if `restitution` stands in for some body's modes. */
  double max_penetration; /* m, of any surface into another. */
  double max_strain;      /* Above 0.25, linear modes no longer describe a body well. */
  double couple_faces;    /* With a fluid, these four are means so far. */
  double sampled_faces;
  double pressure_iterations;
  double substeps;
} undula_world_report;

/* It waits. To watch all worlds, read UNDULA_STATUS. */
UNDULA_API undula_status undula_batch_report(undula_batch* batch, int64_t world,
                                             undula_world_report* report);

typedef struct undula_batch_info {
  size_t size;
  int64_t worlds;
  int64_t first_world;
  int64_t steps_taken;
  int64_t bytes_per_world;
  double dt;            /* s */
  undula_stream stream; /* Where its work is queued; NULL on the CPU. */
  int32_t bodies;
  undula_type precision;
} undula_batch_info;

UNDULA_API undula_status undula_batch_get_info(const undula_batch* batch, undula_batch_info* info);
UNDULA_API undula_status undula_batch_device(const undula_batch* batch, undula_device_info* info);

typedef int32_t undula_list;
enum {
  UNDULA_BODY_NAMES,    /*   The bodies, then the articulations. */
  UNDULA_JOINT_NAMES,   /* + In the order of UNDULA_JOINTS. */
  UNDULA_LINK_NAMES,    /* + In that of UNDULA_LINK_POSES. */
  UNDULA_TARGET_NAMES,  /* + In that of UNDULA_JOINT_TARGETS. */
  UNDULA_FIXTURE_NAMES, /*   In that of UNDULA_FIXTURE_POSES. */
  UNDULA_WARNINGS       /*   What set-up repaired, ignored or found odd. */
};

UNDULA_API undula_status undula_batch_list(undula_batch* batch, undula_list list, int32_t body,
                                           const char* const** texts, int32_t* count);
UNDULA_API undula_status undula_batch_find_body(const undula_batch* batch, const char* name,
                                                int32_t* body);

#ifdef __cplusplus
}
#endif

#include <undula/undula_services.h>

#endif
