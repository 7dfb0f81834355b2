/* Usage: c_host examples/demo.toml */
#include <stdio.h>

#include <undula/undula.h>

int main(int argc, char** argv) {
  enum { worlds = 4, steps = 50 };
  undula_scene* scene = NULL;
  undula_batch* batch = NULL;
  undula_batch_options options = undula_batch_defaults();
  float positions[worlds * 3];
  options.worlds = worlds;
  if (argc != 2 || undula_scene_load(argv[1], &scene) != UNDULA_OK ||
      undula_batch_create(scene, &options, &batch) != UNDULA_OK ||
      undula_batch_step(batch, steps) != UNDULA_OK ||
      undula_batch_read(batch, UNDULA_POSITION, positions, worlds * 3) != UNDULA_OK) {
    fprintf(stderr, "%s\n", undula_last_error());
    return 1;
  }
  undula_batch_destroy(batch);
  undula_scene_destroy(scene);

  /* Free fall from 0.3 m for 0.1 s, to within the rounding of floats. */
  const double error = positions[2] - (0.3 - 9.81 * 0.1 * 0.1 / 2);
  printf("C host: the ball is at %.5f m\n", positions[2]);
  return error > -1e-5 && error < 1e-5 ? 0 : 1;
}
