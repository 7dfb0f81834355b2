/* A host in C: drops soft cubes of rising stiffness, and reads their vertices.
 *
 *     step_and_read cpu|cuda|auto
 *
 * It checks that they fall by g t^2 / 2, come to rest on the ground, and sag the less the stiffer
 * they are. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <undula/undula.h>

enum { worlds = 3 };

static const double side = 0.1;  /* m */
static const double drop = 0.01; /* m */

static void check(undula_status status) {
  if (status != UNDULA_OK) {
    fprintf(stderr, "%s\n", undula_last_error());
    exit(2);
  }
}

static undula_scene* make_scene(void) {
  undula_scene* scene;
  check(undula_scene_create(NULL, &scene));

  undula_fixture_options ground = undula_fixture_defaults();
  ground.shape = "plane";
  ground.dimensions[2] = 1;
  check(undula_scene_add_obstacle(scene, &ground));

  undula_body_options cube = undula_body_defaults();
  cube.name = "cube";
  cube.shape = "box";
  cube.dimensions[0] = cube.dimensions[1] = cube.dimensions[2] = side;
  cube.resolution = 2;
  cube.position[2] = side / 2 + drop;
  cube.damping_stiffness = 0.01;
  check(undula_scene_add_body(scene, &cube));
  return scene;
}

/* Takes steps of 2 ms, and finds each world's lowest and highest vertex. */
static void step_and_read(undula_batch* batch, int steps, float* low, float* high) {
  check(undula_batch_step(batch, steps));
  undula_shape shape; /* [W, V, 3] */
  check(undula_batch_shape(batch, UNDULA_VERTICES, 0, &shape));
  float* vertices = malloc(shape.count * sizeof *vertices);
  check(undula_batch_read(batch, UNDULA_VERTICES, vertices, shape.count));
  for (int world = 0; world < worlds; ++world) {
    low[world] = INFINITY;
    high[world] = -INFINITY;
    for (int64_t vertex = 0; vertex < shape.lengths[1]; ++vertex) {
      const float z = vertices[(world * shape.lengths[1] + vertex) * 3 + 2];
      low[world] = fminf(low[world], z);
      high[world] = fmaxf(high[world], z);
    }
  }
  free(vertices);
}

int main(int argc, char** argv) {
  undula_scene* scene = make_scene();
  undula_batch_options options = undula_batch_defaults();
  options.backend = argc > 1 ? argv[1] : "auto";
  options.worlds = worlds;
  undula_batch* batch;
  check(undula_batch_create(scene, &options, &batch));
  undula_scene_destroy(scene);

  const double young[worlds] = {5e4, 1e5, 2e5};
  check(undula_batch_write_parameter(batch, "cube.young",
                                     undula_host_array(young, worlds, UNDULA_FLOAT64), NULL));

  undula_device_info device = {.size = sizeof device};
  check(undula_batch_device(batch, &device));
  printf("On %s: %s\n", device.backend, device.name);

  float falling[worlds], low[worlds], high[worlds];
  step_and_read(batch, 10, falling, high);
  step_and_read(batch, 140, low, high);
  undula_batch_destroy(batch);

  int sound = 1;
  for (int world = 0; world < worlds; ++world) {
    printf("E = %6.0f Pa: fell %.3f mm in 20 ms; rests at z = %.3f mm and sags by %.3f mm\n",
           young[world], 1e3 * (drop - falling[world]), 1e3 * low[world],
           1e3 * (side - high[world]));
    sound = sound && fabs(drop - falling[world] - 9.81 * 0.02 * 0.02 / 2) < 1e-6;
    sound = sound && fabs(low[world]) < 0.01 * side && high[world] < side;
    sound = sound && (world == 0 || high[world] > high[world - 1]);
  }
  return sound ? 0 : 1;
}
