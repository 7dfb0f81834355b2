#include <memory>
#include <numeric>

#include "core/math/arrays.hpp"
#include "core/sampling/phases.hpp"
#include "cpu_reference/gang.hpp"
#include "cpu_reference/sequential_fill.hpp"
#include "tests/sampling/fixture.hpp"

namespace undula::test {
namespace {

UNDULA_SAMPLING_SUITE(Interpolation);

double inner(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double relative_error(const Values& values, const Values& exact) {
  Values difference(exact.size());
  std::ranges::transform(values, exact, difference.begin(), std::minus{});
  return root(inner(difference, difference) / inner(exact, exact));
}

/// G times `rates`.
Values motion_along(const std::vector<cpu::CouplingRow>& rows, const cpu::LinkDynamics& dynamics,
                    const Values& rates) {
  Values values;
  for (const auto& [point, direction, link] : rows) {
    Vec3<double> total{};
    for (std::size_t k = 0; k < rates.size(); ++k) {
      const tank::Twist& twist = dynamics.jacobians[link * rates.size() + k];
      total += rates[k] * (twist.linear + cross(twist.angular, point - dynamics.centres[link]));
    }
    values.push_back(dot(direction, total));
  }
  return values;
}

Values normal_parts(const std::vector<cpu::CouplingRow>& rows, const Values& vectors) {
  Values parts(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    parts[i] = dot(rows[i].direction, {vectors[3 * i], vectors[3 * i + 1], vectors[3 * i + 2]});
  }
  return parts;
}

Values along_normals(const std::vector<cpu::CouplingRow>& rows, const Values& loads) {
  Values vectors;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [x, y, z] = loads[i] * rows[i].direction;
    vectors.insert(vectors.end(), {x, y, z});
  }
  return vectors;
}

struct PosedHuman {
  Figure figure;
  VoxelFaces voxels;

  explicit PosedHuman(Draws& draws, double cell = human_cell)
      : figure(human(draws)), voxels(voxelise(figure.links, cell)) {}

  std::size_t size() const { return voxels.faces.size(); }
};

TEST_P(Interpolation, ReproducesAConstantOnEachLinkAndKeepsTheSamplesValues) {
  Draws draws(1);
  const PosedHuman posed(draws);
  const Faces& faces = posed.voxels.faces;
  Sampler sampler = sampled(posed.figure.links, faces, {.cell = human_cell});
  Values at_samples;
  for (const std::int32_t face : sampler.samples()) {
    at_samples.insert(at_samples.end(), {1, 1.0 + faces[face].link, draws.number(), 0});
  }
  const Values at_faces = filled(sampler, at_samples, faces.size(), 4);
  const Values sequential = [&] {
    const cpu::SequentialFill fill(sampler, faces);
    return filled(fill, at_samples, faces.size(), 4);
  }();
  const std::vector<FaceRecord> records = sampler.records();
  for (std::size_t face = 0; face < faces.size(); ++face) {
    const FaceRecord& record = records[face];
    ASSERT_NEAR(std::reduce(record.weights.begin(), record.weights.end()), 1, 4 * epsilon<double>);
    ASSERT_GE(std::ranges::min(record.weights), 0);
    for (const Values* values : {&at_faces, &sequential}) {
      ASSERT_NEAR((*values)[4 * face], 1, 1e-14);
      ASSERT_NEAR((*values)[4 * face + 1], 1 + faces[face].link, 1e-13);
      ASSERT_TRUE(record.sample < 0 ||
                  (*values)[4 * face + 2] == at_samples[4 * record.sample + 2]);
    }
  }
}

TEST_P(Interpolation, HasAnExactTransposeThatKeepsEachLinksMomentum) {
  Draws draws(2);
  const PosedHuman posed(draws);
  const Faces& faces = posed.voxels.faces;
  for (const int components : {1, 3, 5}) {
    Sampler sampler =
        sampled(posed.figure.links, faces, {.cell = human_cell, .edge_rule = components != 5});
    const Values motions = draws.numbers(sampler.samples().size() * components);
    const Values forces = draws.numbers(faces.size() * components);
    const Values at_samples = gathered(sampler, forces, components);
    const double work = inner(forces, filled(sampler, motions, faces.size(), components));
    EXPECT_NEAR(inner(at_samples, motions), work, 1e-12 * magnitude(work));
    Values before(posed.figure.links.size() * components);
    Values after = before;
    for (std::size_t i = 0; i < forces.size(); ++i) {
      before[faces[i / components].link * components + i % components] += forces[i];
    }
    for (std::size_t i = 0; i < at_samples.size(); ++i) {
      const int link = faces[sampler.samples()[i / components]].link;
      after[link * components + i % components] += at_samples[i];
    }
    EXPECT_LT(relative_error(after, before), 1e-12);
  }
}

// Large enough for threads, and for two rounds of the GPU's tree.
TEST_P(Interpolation, GivesTheBitsOfOneCpuThreadOnALargeFigure) {
  constexpr double cell = human_cell / 3;
  Draws draws(3);
  const PosedHuman posed(draws, cell);
  ASSERT_GT(posed.size(), 16384U);
  for (const bool edge_rule : {true, false}) {
    SamplerOptions options{BackendKind::cpu, edge_rule ? cell : cell / 2, 2, edge_rule, 1};
    Sampler reference(options);
    reference.sample(posed.figure.links, posed.voxels.faces);
    options.threads = 3;
    Sampler sampler = sampled(posed.figure.links, posed.voxels.faces, options);
    ASSERT_EQ(samples_of(sampler), samples_of(reference));
    EXPECT_TRUE(sampler.records() == reference.records());
    const Values forces = draws.numbers(3 * posed.size());
    const Values at_samples = gathered(reference, forces, 3);
    EXPECT_EQ(gathered(sampler, forces, 3), at_samples);
    EXPECT_EQ(filled(sampler, at_samples, posed.size(), 3),
              filled(reference, at_samples, posed.size(), 3));
  }
}

// Every freedom accelerates at random. The error is that of the normal parts, over all faces.
TEST_P(Interpolation, OfRigidMotionsMeetsItsBarsOnAHumanFigure) {
  const int poses = sized(40, 5);
  Draws draws(4);
  Sampler sampler = sampled({}, {}, {.cell = human_cell});
  Sampler no_edges = sampled({}, {}, {.cell = human_cell, .edge_rule = false});
  std::array<Values, 8> series;
  auto& [counts, share, error, sequential, scalar, spin, no_edge_share, no_edge_error] = series;
  for (int pose = 0; pose < poses; ++pose) {
    const PosedHuman posed(draws);
    const auto& [faces, rows] = posed.voxels;
    cpu::LinkDynamics dynamics = posed.figure.dynamics;
    const Values rates = draws.numbers(dynamics.freedoms);
    Values exact = motion_along(rows, dynamics, rates);
    const auto error_of = [&](auto&& filler, const Sampler& chosen) {
      const Values at_samples =
          motion_along(cpu::rows_at_samples(rows, chosen.samples()), dynamics, rates);
      return relative_error(normal_parts(rows, filled(filler, at_samples, rows.size(), 3)), exact);
    };
    counts.push_back(static_cast<double>(rows.size()));
    share.push_back(std::ssize(sampler.sample(posed.figure.links, faces)) / counts.back());
    no_edge_share.push_back(std::ssize(no_edges.sample(posed.figure.links, faces)) / counts.back());
    error.push_back(error_of(sampler, sampler));
    no_edge_error.push_back(error_of(no_edges, no_edges));
    sequential.push_back(error_of(cpu::SequentialFill(sampler, faces), sampler));
    Values normals;
    for (const std::int32_t face : sampler.samples()) {
      normals.push_back(exact[face]);
    }
    scalar.push_back(relative_error(filled(sampler, normals, rows.size(), 1), exact));
    // The hardest case: every link only turns about its own centre.
    for (tank::Twist& twist : dynamics.jacobians) {
      twist.linear = {};
    }
    exact = motion_along(rows, dynamics, rates);
    spin.push_back(error_of(sampler, sampler));
  }
  constexpr std::array names{"faces",  "sampled", "error",           "sequential",
                             "scalar", "spin",    "no_edge_sampled", "no_edge_error"};
  for (std::size_t i = 0; i < series.size(); ++i) {
    std::ranges::sort(series[i]);
    measured(std::string(names[i]) + "_median", series[i][poses / 2]);
    measured(std::string(names[i]) + "_worst", series[i].back());
  }
  EXPECT_NEAR(counts[poses / 2], 2200, 150);
  // The share is that over all poses; a single pose can pass 45% by a little.
  EXPECT_LE(std::reduce(share.begin(), share.end()) / poses, 0.45);
  EXPECT_LE(error.back(), 0.18);
  EXPECT_LE(spin.back(), 0.18);
  EXPECT_GT(sequential[poses / 2], error[poses / 2]);
  EXPECT_GT(no_edge_error[poses / 2], error[poses / 2]);
  EXPECT_GT(scalar.front(), 0.5);
}

TEST(SamplingForAGang, GivesWhatASamplerDoesWithinTheCellsThatItsBoundAllows) {
  Draws draws(5);
  const PosedHuman posed(draws);
  std::vector<tank::PlacedShape> shapes;
  tank::SamplingCapacity capacity{static_cast<int>(posed.size()), 0, 0};
  for (const SamplingLink& link : posed.figure.links) {
    shapes.push_back(placed(link));
    capacity.shapes += 1;
    capacity.cells += static_cast<int>(most_array_cells(shapes.back(), human_cell, 2));
  }
  std::vector<tank::CoupleFace> faces;
  std::vector<std::int32_t> starts(shapes.size() + 1);
  for (const auto& [centre, link] : posed.voxels.faces) {
    faces.push_back({to_vec3(centre), 1, 0, static_cast<std::int16_t>(link), 0});
    std::fill(starts.begin() + link + 1, starts.end(), static_cast<int>(faces.size()));
  }
  tank::SamplingSpace space{};
  std::vector<std::vector<unsigned char>> blocks;
  for_each_array(space, capacity, [&]<class T>(T*& array, std::int64_t entries) {
    array = reinterpret_cast<T*>(blocks.emplace_back(entries * sizeof(T), 0xa5).data());
  });
  cpu::baseline::Gang gang;
  for (const bool edge_rule : {true, false}) {
    Sampler sampler({.backend = BackendKind::cpu, .cell = human_cell, .edge_rule = edge_rule});
    sampler.sample(posed.figure.links, posed.voxels.faces);
    const int count = sample_faces(gang, shapes.data(), capacity.shapes, faces.data(),
                                   starts.data(), {human_cell, 2, edge_rule}, space);
    ASSERT_EQ(std::vector(space.samples, space.samples + count), samples_of(sampler));
    for (std::size_t shape = 0; shape < starts.size(); ++shape) {
      EXPECT_EQ(space.samples + space.sample_starts[shape],
                std::lower_bound(space.samples, space.samples + count, starts[shape]));
    }
    const auto vectors = [](Values& v) { return reinterpret_cast<Vec3<double>*>(v.data()); };
    Values at_faces = draws.numbers(3 * faces.size());
    Values at_samples(3 * sampler.samples().size());
    gather_forces(gang, space, count, vectors(at_faces), vectors(at_samples));
    EXPECT_EQ(at_samples, gathered(sampler, at_faces, 3));
    interpolate(gang, space, capacity.faces, vectors(at_samples), vectors(at_faces));
    EXPECT_EQ(at_faces, filled(sampler, at_samples, faces.size(), 3));
  }
}

// A body of mass 2 and moment 4 that slides along x and turns about z. A unit force along x, 3 from
// the centre along y, accelerates its own point by 1/2 + 9/4 and the opposite one by 1/2 - 9/4.
TEST(DenseCoupling, GivesTheMobilityOfARigidBody) {
  const cpu::LinkDynamics body{2, {{0, 1, 0}}, {{{1, 0, 0}, {}}, {{}, {0, 0, 1}}}, {2, 0, 0, 4}};
  const std::vector<cpu::CouplingRow> rows{{{0, 4, 0}, {1, 0, 0}, 0}, {{0, -2, 0}, {1, 0, 0}, 0}};
  cpu::DenseCoupling dense;
  dense.form(body, rows);
  EXPECT_EQ(dense.g(), (Values{1, -3, 1, 3}));
  EXPECT_LT(relative_error(dense.b(), {0.5, 0.5, -0.75, 0.75}), 1e-15);
  EXPECT_LT(relative_error(dense.c(), {2.75, -1.75, -1.75, 2.75}), 1e-15);
}

TEST(DenseCoupling, OverTheSamplesIsSymmetricAndNearTheFullOne) {
  Draws draws(6);
  const PosedHuman posed(draws, 1.5 * human_cell);
  const auto& [faces, rows] = posed.voxels;
  Sampler sampler({.backend = BackendKind::cpu, .cell = 1.5 * human_cell});
  cpu::DenseCoupling dense;
  dense.form(posed.figure.dynamics,
             cpu::rows_at_samples(rows, sampler.sample(posed.figure.links, faces)));
  const auto response = [&](const Values& loads) {
    const Values forces = gathered(sampler, along_normals(rows, loads), 3);
    Values accelerations(forces.size());
    dense.apply(forces, accelerations);
    return normal_parts(rows, filled(sampler, accelerations, rows.size(), 3));
  };
  // Pressures like those of a moving figure.
  const auto pressures = [&] {
    return motion_along(rows, posed.figure.dynamics, draws.numbers(posed.figure.dynamics.freedoms));
  };
  const Values p = pressures();
  const Values q = pressures();
  const Values sampled = response(p);
  EXPECT_NEAR(inner(q, sampled), inner(p, response(q)), 1e-12 * inner(p, sampled));
  Values exact(rows.size());
  dense.form(posed.figure.dynamics, rows);
  dense.apply(p, exact);
  EXPECT_LT(relative_error(sampled, exact), 0.18);
}

}  // namespace
}  // namespace undula::test
