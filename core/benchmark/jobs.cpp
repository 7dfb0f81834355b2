#include "core/benchmark/jobs.hpp"

namespace undula::bench {

std::span<const Job> jobs() {
  constexpr bool bound = true;
  constexpr bool neither = false;
  const Sweep spheres_on_cpu{{10'240, 100'000, 1'024'000}, {4'096'000}};
  const Sweep spheres_on_gpu{{100'000, 1'024'000, 4'096'000}, {16'384'000}};
  const Sweep figures_on_cpu{{1, 16, 256}, {1024}};
  const Sweep figures_on_gpu{{1, 32, 1024}, {4096}};
  // clang-format off
  static const std::vector<Job> all{
      {"modal_update", 1, make_modal_update, "bodies", "mode-steps", bound, 3000, 37,
       {{1024, 16'384, 262'144}, {1'048'576}},
       {{4096, 65'536, 1'048'576}, {4'194'304}}},
      {"vertices", 1, make_vertices, "worlds", "vertices", bound, 12000, 5,
       {{256, 4096, 16'384}, {65'536}},
       {{256, 4096, 65'536}, {262'144}}},
      {"tree_build", 1, make_tree_build, "triangles", "triangles", bound, 400, 1280,
       {{9680, 100'820, 1'003'520}, {4'014'080}},
       {{100'820, 1'003'520, 4'014'080}, {16'056'320}}, one_sphere_size},
      {"refit", 1, make_refit, "triangles", "triangles", bound, 400, 1440,
       spheres_on_cpu, spheres_on_gpu, two_spheres_size},
      {"pairs", 1, make_pairs, "triangles", "triangles", neither, 400, 1440,
       spheres_on_cpu, spheres_on_gpu, two_spheres_size},
      {"one_ball", 1, make_one_ball, "worlds", "body-steps", neither, 0, 2,
       {{64, 512, 4096}, {32'768, 262'144}},
       {{512, 4096, 32'768, 262'144}, {1'048'576}}},
      {"fine_ball", 1, make_fine_ball, "worlds", "body-steps", neither, 0, 2,
       {{512, 4096}, {32'768}},
       {{4096, 32'768}, {262'144}}},
      {"sixteen_balls", 1, make_sixteen_balls, "worlds", "body-steps", neither, 0, 1,
       {{4, 16}, {256}},
       {{16, 256, 1024}, {4096, 16'384}}},
      {"bin", 1, make_bin, "worlds", "body-steps", neither, 0, 1,
       {{1, 4}, {16, 64}},
       {{16, 256}, {1024, 4096}}},
      {"sampling", 1, make_sampling, "figures", "faces", neither, 1e6, 1,
       figures_on_cpu, figures_on_gpu},
      {"interpolation", 1, make_interpolation, "figures", "faces", bound, 1e6, 1,
       figures_on_cpu, figures_on_gpu},
      {"pressure_solve", 1, make_pressure_solve, "worlds", "cell-steps", bound, 0, 1,
       {{1, 4, 16}, {64, 256}},
       {{1, 32, 1024}, {4096}}},
      {"swimmer", 1, make_swimmer, "worlds", "cell-steps", neither, 0, 1,
       {{1, 4}, {16, 64}},
       {{1, 16, 256}, {1024, 4096}}}};
  // clang-format on
  return all;
}

}  // namespace undula::bench
