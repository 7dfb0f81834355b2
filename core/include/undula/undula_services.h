/* The three services that stand alone: collision queries, modal stepping under your own forces, and
 * sampling with interpolation. undula.h includes this file, and its conventions hold here.
 *
 * Each service has the four calls for streams that a batch has, with the same meaning. */
#ifndef UNDULA_UNDULA_SERVICES_H
#define UNDULA_UNDULA_SERVICES_H

#include <undula/undula.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Collision queries: docs/collision.md ---- */

/* Finds exactly which triangles of many meshes intersect. */
typedef struct undula_collider undula_collider;

/* On the host: [V, 3] real and [T, 3] int32. It may be open, or empty. */
typedef struct undula_collider_mesh {
  undula_array vertices;
  undula_array triangles;
} undula_collider_mesh;

typedef struct undula_collider_options {
  size_t size;
  const char* backend;
  const char* tree;     /* "lbvh", for which NULL stands too, or on the CPU "aabb4". */
  undula_stream stream; /* It must outlive the collider, or be replaced first. */
  int32_t threads;      /* On the CPU; 0 uses every core. */
  int32_t device;       /* Which GPU. */
} undula_collider_options;

static inline undula_collider_options undula_collider_defaults(void) {
  undula_collider_options options = {sizeof options, NULL, NULL, NULL, 0, 0};
  return options;
}

UNDULA_API undula_status undula_collider_create(const undula_collider_mesh* meshes, int32_t count,
                                                const undula_collider_options* options,
                                                undula_collider** collider);
UNDULA_API void undula_collider_destroy(undula_collider* collider);

/* Moves the vertices of all meshes, [vertex, 3] real, one mesh after another. A coordinate that is
 * not finite or is beyond 3.4e38 is refused if it is on the host. On the device it makes every
 * query count UNDULA_COUNT_BAD_VERTEX, until the next refit. */
UNDULA_API undula_status undula_collider_refit(undula_collider* collider, undula_array vertices);

/* Changes no result, but restores the speed of queries once neighbours have moved apart. */
UNDULA_API undula_status undula_collider_rebuild(undula_collider* collider);

enum { UNDULA_COUNT_BAD_VERTEX = -1, UNDULA_COUNT_BAD_PAIR = -2 };

/* All three arrays are int32. On a GPU, a call with more pairs or capacity than any before it waits
 * and allocates, and graphs that hold earlier queries must be captured again.
 *   pairs          [P, 2] meshes; a row of two -1 is not in use. One out of range is refused if it
 *                  is on the host, and otherwise counts UNDULA_COUNT_BAD_PAIR.
 *   intersections  [capacity, 3] the pair's row, a triangle of its first mesh and one of its
 * second, sorted; then rows of -1. If they do not fit, every row is -1. count          [1] how many
 * there are, whether or not they fit */
UNDULA_API undula_status undula_collider_query(undula_collider* collider, undula_array pairs,
                                               undula_array intersections, undula_array count);

UNDULA_API undula_status undula_collider_wait(undula_collider* collider);
UNDULA_API undula_status undula_collider_set_stream(undula_collider* collider,
                                                    undula_stream stream);
UNDULA_API undula_status undula_collider_follow(undula_collider* collider, undula_stream other);
UNDULA_API undula_status undula_collider_precede(undula_collider* collider, undula_stream other);
UNDULA_API undula_status undula_collider_device(const undula_collider* collider,
                                                undula_device_info* info);

/* ---- Modes: docs/modes.md ---- */

/* A body's lowest vibrations, for any Young's modulus, density and scale. */
typedef struct undula_modes undula_modes;

typedef struct undula_modes_options {
  size_t size;
  const char* backend; /* Where the eigenproblem is solved; "cpu" by default. */
  const char* fix;     /* The region that cannot move, such as "x<0.001"; NULL for a free body. */
  double poisson;
  int32_t count;      /* Of elastic modes. */
  int32_t order;      /* 1 for linear tets, 2 for quadratic ones. */
  int32_t resolution; /* Cells across a surface; 0 chooses them. */
  int32_t threads;    /* 0 uses every core. */
  int32_t device;     /* Which GPU. */
  int32_t use_cache;  /* With 0, nothing is read from or written to the disk's cache. */
} undula_modes_options;

static inline undula_modes_options undula_modes_defaults(void) {
  undula_modes_options options = {sizeof options, "cpu", NULL, 0.3, 32, 2, 0, 0, 0, 1};
  return options;
}

/* Of tets, or of the solid that a surface encloses. The mesh is repaired as a file's would be. */
UNDULA_API undula_status undula_modes_compute(const undula_mesh* mesh,
                                              const undula_modes_options* options,
                                              undula_modes** modes);

/* The same for a mesh file. A modes file is read as it is, whatever the options. */
UNDULA_API undula_status undula_modes_load(const char* path, const undula_modes_options* options,
                                           undula_modes** modes);
UNDULA_API void undula_modes_destroy(undula_modes* modes);

typedef struct undula_modes_info {
  size_t size;
  double volume;            /* In the mesh's units, as is the next. */
  double centre_of_mass[3]; /* In the mesh's coordinates. */
  double young;             /* These three are what a modes file suggests, or else the defaults. */
  double density;
  double scale;
  const char* warnings; /* A line for each repair or doubt; empty if there is none. */
  int32_t count;
  int32_t fixed; /* Not 0 if a region is. */
} undula_modes_info;

UNDULA_API undula_status undula_modes_get_info(const undula_modes* modes, undula_modes_info* info);

/* ---- Modal stepping: docs/modal-stepping.md ---- */

/* The vibration of N instances of one body, with M modes and V vertices. You carry their rigid
 * frames. Vectors are in body axes: the mesh's, with the centre of mass as origin. */
typedef struct undula_stepper undula_stepper;

typedef struct undula_stepper_options {
  size_t size;
  const char* backend;
  int64_t instances;
  undula_stream stream;     /* It must outlive the stepper, or be replaced first. */
  double young;             /* Pa. Every instance starts with these five. */
  double density;           /* kg/m^3 */
  double scale;             /* Metres to a unit of the mesh. */
  double damping_mass;      /* Rayleigh, 1/s. */
  double damping_stiffness; /* Rayleigh, s. */
  undula_type precision;    /* UNDULA_FLOAT32 or UNDULA_FLOAT64. */
  int32_t threads;          /* On the CPU; 0 uses every core. */
  int32_t device;           /* Which GPU. */
  int32_t reserved;         /* Leave it 0. */
} undula_stepper_options;

static inline undula_stepper_options undula_stepper_defaults(void) {
  undula_stepper_options options;
  memset(&options, 0, sizeof options);
  options.size = sizeof options;
  options.instances = 1;
  options.young = 1e6;
  options.density = 1000;
  options.scale = 1;
  options.damping_stiffness = 1e-4;
  return options;
}

UNDULA_API undula_status undula_stepper_create(const undula_modes* modes,
                                               const undula_stepper_options* options,
                                               undula_stepper** stepper);
UNDULA_API void undula_stepper_destroy(undula_stepper* stepper);

/* Any array may stay empty; the effects of the others add up. */
typedef struct undula_stepper_forces {
  size_t size;
  undula_array vertex_forces;   /* [N, V, 3] N */
  undula_array listed_vertices; /* [N, K] int32; -1 marks a place that is not in use. */
  undula_array listed_forces;   /* [N, K, 3] N, on those vertices. */
  undula_array modal_forces;    /* [N, M], added to the coordinates' accelerations. */
  undula_array gravity;         /* [N, 3] m/s^2. It bends only a body with a fixed region. */
} undula_stepper_forces;

static inline undula_stepper_forces undula_stepper_forces_defaults(void) {
  undula_stepper_forces forces;
  memset(&forces, 0, sizeof forces);
  forces.size = sizeof forces;
  return forces;
}

/* Advances by `dt` seconds, exactly, with the forces held constant. `forces` may be NULL. A number
 * that is not finite fails its instance alone, and so does a vertex out of range on the device. */
UNDULA_API undula_status undula_stepper_step(undula_stepper* stepper, double dt,
                                             const undula_stepper_forces* forces);

/* Shapes follow N. The first seven can be written. */
typedef int32_t undula_stepper_field;
enum {
  UNDULA_STEPPER_COORDINATES,       /* [M] mass-normalised */
  UNDULA_STEPPER_VELOCITIES,        /* [M] */
  UNDULA_STEPPER_YOUNG,             /* [] */
  UNDULA_STEPPER_DENSITY,           /* [] */
  UNDULA_STEPPER_SCALE,             /* [] */
  UNDULA_STEPPER_DAMPING_MASS,      /* [] */
  UNDULA_STEPPER_DAMPING_STIFFNESS, /* [] */
  UNDULA_STEPPER_STATUS,            /* [] int32: an undula_world_status */
  UNDULA_STEPPER_FREQUENCIES,       /* [M] Hz, undamped */
  UNDULA_STEPPER_ENERGY,            /* [2] J: kinetic and elastic, of the vibration alone */
  UNDULA_STEPPER_MASS,              /* [] kg */
  UNDULA_STEPPER_INERTIA,           /* [3, 3] kg m^2, at rest */
  UNDULA_STEPPER_NET_FORCE,         /* [3] N: the sum of the last step's forces on vertices */
  UNDULA_STEPPER_NET_TORQUE,        /* [3] N m: their moments, with the vertices at rest */
  UNDULA_STEPPER_DISPLACEMENTS,     /* [V, 3] m */
  UNDULA_STEPPER_VERTEX_VELOCITIES, /* [V, 3] m/s, of the vibration alone */
  UNDULA_STEPPER_VERTICES           /* [V, 3] m: the scaled surface, displaced */
};

UNDULA_API undula_status undula_stepper_shape(const undula_stepper* stepper,
                                              undula_stepper_field field, undula_shape* shape);
UNDULA_API undula_status undula_stepper_read(undula_stepper* stepper, undula_stepper_field field,
                                             undula_array values);

/* In all instances, or where `mask`, [N] uint8, is not zero. A parameter out of range is refused if
 * it is on the host, and otherwise fails its instance. */
UNDULA_API undula_status undula_stepper_write(undula_stepper* stepper, undula_stepper_field field,
                                              undula_array values, const undula_array* mask);

/* The vertices, [N, V, 3], in the world. `poses` is [N, 7]: centre of mass, then orientation. */
UNDULA_API undula_status undula_stepper_read_world_vertices(undula_stepper* stepper,
                                                            undula_array poses,
                                                            undula_array vertices);

/* Puts instances at rest, and revives those that have failed. They keep their parameters. */
UNDULA_API undula_status undula_stepper_reset_where(undula_stepper* stepper,
                                                    const undula_array* mask);

/* At rest, at scale 1 and about the centre of mass, on the host and only for reading: [V, 3]
 * float64 and [T, 3] int32. Either may be NULL. */
UNDULA_API undula_status undula_stepper_surface(const undula_stepper* stepper,
                                                undula_array* vertices, undula_array* triangles);

UNDULA_API undula_status undula_stepper_wait(undula_stepper* stepper);
UNDULA_API undula_status undula_stepper_set_stream(undula_stepper* stepper, undula_stream stream);
UNDULA_API undula_status undula_stepper_follow(undula_stepper* stepper, undula_stream other);
UNDULA_API undula_status undula_stepper_precede(undula_stepper* stepper, undula_stream other);
UNDULA_API undula_status undula_stepper_device(const undula_stepper* stepper,
                                               undula_device_info* info);

/* ---- Sampling with interpolation: docs/sampling.md ---- */

/* Picks the faces at which you evaluate something costly, and interpolates it to the others. */
typedef struct undula_sampler undula_sampler;

typedef struct undula_sampler_options {
  size_t size;
  const char* backend;
  undula_stream stream; /* It must outlive the sampler, or be replaced first. */
  double cell;          /* The grid's spacing, in m. It must be given. */
  int32_t stride;       /* Every stride-th row and column of a link's array is sampled. */
  int32_t edge_rule;    /* Unless it is 0, so are the ends of every row and column. */
  int32_t threads;      /* On the CPU; 0 uses every core. */
  int32_t device;       /* Which GPU. */
} undula_sampler_options;

static inline undula_sampler_options undula_sampler_defaults(void) {
  undula_sampler_options options = {sizeof options, NULL, NULL, 0, 2, 1, 0, 0};
  return options;
}

UNDULA_API undula_status undula_sampler_create(const undula_sampler_options* options,
                                               undula_sampler** sampler);
UNDULA_API void undula_sampler_destroy(undula_sampler* sampler);

typedef struct undula_sampler_link {
  const char* shape;    /* "sphere", "capsule" (along its z axis) or "box". */
  double dimensions[3]; /* {radius}, {radius, length of the cylinder} or full edge lengths. */
  double position[3];   /* Of its centre. */
  double orientation[4];
} undula_sampler_link;

/* Chooses S samples among F faces, from their `centres`, [F, 3] real, and the place of each one's
 * link in `links`, [F] int32. Call it whenever links or faces change. It waits, to learn S. */
UNDULA_API undula_status undula_sampler_sample(undula_sampler* sampler,
                                               const undula_sampler_link* links, int32_t link_count,
                                               undula_array centres, undula_array face_links,
                                               int64_t* sample_count);

/* [S] int32: the sampled faces, ascending. */
UNDULA_API undula_status undula_sampler_read_samples(undula_sampler* sampler, undula_array samples);

/* From [S, components] to [F, components]. A value that is not finite is refused if it is on the
 * host, and otherwise spreads to what depends on it. */
UNDULA_API undula_status undula_sampler_interpolate(undula_sampler* sampler,
                                                    undula_array at_samples, undula_array at_faces,
                                                    int32_t components);

/* The transpose, which keeps each link's total force. */
UNDULA_API undula_status undula_sampler_gather_forces(undula_sampler* sampler,
                                                      undula_array at_faces,
                                                      undula_array at_samples, int32_t components);

UNDULA_API undula_status undula_sampler_wait(undula_sampler* sampler);
UNDULA_API undula_status undula_sampler_set_stream(undula_sampler* sampler, undula_stream stream);
UNDULA_API undula_status undula_sampler_follow(undula_sampler* sampler, undula_stream other);
UNDULA_API undula_status undula_sampler_precede(undula_sampler* sampler, undula_stream other);
UNDULA_API undula_status undula_sampler_device(const undula_sampler* sampler,
                                               undula_device_info* info);

#ifdef __cplusplus
}
#endif

#endif
