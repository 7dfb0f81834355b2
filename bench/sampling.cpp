#include "bench/sampling.hpp"

#include "cpu_reference/sequential_fill.hpp"
#include "tests/sampling/figure.hpp"

namespace undula::bench {
namespace {

enum class Body {
  figure,
  sphere,  ///< One link has all faces.
  sparse   ///< Its array is so fine that most faces have no sample in their window.
};

/// A body's faces, already sampled once.
struct Workload {
  test::Draws draws{1};
  test::Figure figure;
  test::VoxelFaces voxels;
  Sampler sampler;

  Workload(Body body, const BatchOptions& options) : sampler(options_for(body, options)) {
    figure = body == Body::figure ? test::human(draws) : test::Figure{{{.radius = 1}}, {}};
    voxels = test::voxelise(figure.links, cell_for(body, options));
    sample();
  }

  static double cell_for(Body body, const BatchOptions& options) {
    constexpr double least_faces = 200;
    constexpr double human_faces = 2200;
    const double area = body == Body::figure ? human_faces * square(test::human_cell) : 6 * pi;
    return root(area / max(least_faces, static_cast<double>(options.worlds)));
  }

  static SamplerOptions options_for(Body body, const BatchOptions& options) {
    constexpr double sparse_refinement = 6;
    const bool sparse = body == Body::sparse;
    return {.backend = options.backend,
            .cell = cell_for(body, options) / (sparse ? sparse_refinement : 1),
            .edge_rule = !sparse,
            .threads = options.threads};
  }

  std::span<const std::int32_t> sample() { return sampler.sample(figure.links, voxels.faces); }
  std::vector<double> at_faces() { return draws.numbers(3 * voxels.faces.size()); }
  std::vector<double> at_samples() { return draws.numbers(3 * sampler.samples().size()); }

  template <class Work>
  void time(benchmark::State& state, const Work& work) {
    for ([[maybe_unused]] auto iteration : state) {
      work();
    }
    const auto faces = static_cast<double>(voxels.faces.size());
    state.counters["faces"] = faces;
    state.counters["sampled"] = static_cast<double>(sampler.samples().size()) / faces;
    state.counters["per_face"] = {
        faces, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  }
};

template <Body body>
void choose(benchmark::State& state, const BatchOptions& options) {
  Workload load(body, options);
  load.time(state, [&] { load.sample(); });
}

void interpolate(benchmark::State& state, const BatchOptions& options) {
  Workload load(Body::figure, options);
  const std::vector<double> from = load.at_samples();
  std::vector<double> to = load.at_faces();
  load.time(state, [&] { load.sampler.interpolate(from, to, 3); });
}

void gather(benchmark::State& state, const BatchOptions& options) {
  Workload load(Body::figure, options);
  const std::vector<double> from = load.at_faces();
  std::vector<double> to = load.at_samples();
  load.time(state, [&] { load.sampler.gather_forces(from, to, 3); });
}

/// Includes its search for donors.
void sequential_fill(benchmark::State& state, const BatchOptions& options) {
  Workload load(Body::figure, options);
  const std::vector<double> from = load.at_samples();
  std::vector<double> to = load.at_faces();
  load.time(state,
            [&] { cpu::SequentialFill(load.sampler, load.voxels.faces).interpolate(from, to, 3); });
}

/// G, B and C: over all faces, or sampling and then over the samples.
template <bool sampled>
void dense(benchmark::State& state, const BatchOptions& options) {
  Workload load(Body::figure, options);
  cpu::DenseCoupling coupling;
  const auto form = [&] {
    if (sampled) {
      coupling.form(load.figure.dynamics, cpu::rows_at_samples(load.voxels.rows, load.sample()));
    } else {
      coupling.form(load.figure.dynamics, load.voxels.rows);
    }
  };
  form();
  load.time(state, form);
}

std::vector<Stage> list_stages() {
  std::vector<Stage> all;
  for (const Stage& stage : {Stage{"sampling/figure", choose<Body::figure>, 0, 0},
                             {"sampling/sphere", choose<Body::sphere>, 0, 0},
                             {"sampling/sparse", choose<Body::sparse>, 0, 0},
                             {"sampling/interpolate", interpolate, 0, 0},
                             {"sampling/gather", gather, 0, 0}}) {
    for (const std::int64_t faces : {2000, 20000, 200000}) {
      all.push_back({stage.name, stage.run, faces, faces});
    }
  }
  all.push_back({"sampling/sequential_fill", sequential_fill, 2000, 0});
  for (const std::int64_t faces : {2000, 8000}) {
    all.push_back({"sampling/dense_all", dense<false>, faces, 0});
    all.push_back({"sampling/dense_sampled", dense<true>, faces, 0});
  }
  return all;
}

}  // namespace

std::span<const Stage> sampling_stages() {
  static const std::vector<Stage> all = list_stages();
  return all;
}

}  // namespace undula::bench
