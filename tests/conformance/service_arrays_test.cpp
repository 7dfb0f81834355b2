// The services with a host's arrays, on the host and on the device.

#include <cmath>

#include <gmock/gmock.h>
#include <undula/error.hpp>
#include <undula/modal_stepper.hpp>
#include <undula/sampling.hpp>

#include "tests/collision/soups.hpp"
#include "tests/conformance/fixture.hpp"
#include "tests/support/buffers.hpp"
#include "tests/support/captured_work.hpp"

namespace undula::test {
namespace {

using testing::Each;
using Integers = std::vector<std::int32_t>;
using Values = std::vector<double>;

auto refused(const char* text) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
}

Values coordinates_of(const Meshes& meshes) {
  Values coordinates;
  for (const Vector3& vertex : vertices_of(meshes)) {
    coordinates.insert(coordinates.end(), vertex.begin(), vertex.end());
  }
  return coordinates;
}

Meshes soups(unsigned seed) {
  std::mt19937 random(seed);
  return {random_soup(random, 30, 0.6), {}, random_soup(random, 20, 0.6)};
}

struct Answer {
  std::int32_t count;
  Integers rows;
};

Answer query_on_device(Collider& collider, const Integers& pairs, std::int64_t capacity) {
  const Buffer rows = uploaded(collider.device(), Integers(3 * capacity, 7));
  const Buffer count = uploaded(collider.device(), Integers{7});
  collider.query_array(uploaded(collider.device(), pairs).array(), rows.array(), count.array());
  return {downloaded<std::int32_t>(count)[0], downloaded<std::int32_t>(rows)};
}

using ArrayStages = Conformance;
INSTANTIATE_TEST_SUITE_P(, ArrayStages, testing::Values(targets[0], targets[2]), target_name);

TEST_P(ArrayStages, AColliderFillsTheHostsRowsAsBruteForceDoesOrNotAtAll) {
  const Meshes moved = soups(2);
  // More pairs than a block has threads, most of them not in use.
  Integers pairs(600, -1);
  Integers expected;
  for (const auto& [place, pair] : {std::pair{0, MeshPair{2, 0}}, {1, {0, 1}}, {299, {0, 2}}}) {
    pairs[2 * place] = pair.first;
    pairs[2 * place + 1] = pair.second;
    for (const Intersection& each : brute_force(moved, {&pair, 1})) {
      expected.insert(expected.end(), {place, each.first, each.second});
    }
  }
  const std::int64_t count = std::ssize(expected) / 3;
  ASSERT_GT(count, 4);
  Collider collider(soups(1), {.backend = GetParam().backend});
  collider.refit_array(uploaded(collider.device(), coordinates_of(moved)).array());
  for (const std::int64_t capacity : {std::int64_t{0}, count - 1, count, count + 5}) {
    Integers padded = capacity < count ? Integers() : expected;
    padded.resize(3 * capacity, -1);
    const Answer answer = query_on_device(collider, pairs, capacity);
    EXPECT_EQ(answer.count, count);
    EXPECT_EQ(answer.rows, padded);
  }
  Integers rows(3 * count);
  Integers found(1);
  collider.query_array(host_array(pairs), host_array(rows), host_array(found));
  EXPECT_EQ(rows, expected);
  EXPECT_EQ(found[0], count);
  EXPECT_EQ(query_on_device(collider, {}, 1).count, 0);
  Collider empty(Meshes(1), {.backend = GetParam().backend});
  empty.refit_array(uploaded(empty.device(), Values()).array());
  EXPECT_EQ(query_on_device(empty, {0, 0}, 1).count, 0);
}

TEST_P(ArrayStages, AColliderReportsBadInputOnTheDeviceInItsCountAndRecovers) {
  Collider collider(soups(1), {.backend = GetParam().backend});
  const std::vector<MeshPair> pair{{0, 2}};
  const Values exact = coordinates_of(soups(2));
  std::vector<float> coordinates(exact.begin(), exact.end());
  Collider from_host(soups(1), {.backend = BackendKind::cpu});
  from_host.refit(coordinates);
  const std::vector<Intersection> expected = from_host.query(pair);
  ASSERT_FALSE(expected.empty());
  const Buffer good = uploaded(collider.device(), coordinates);

  coordinates[100] = NAN;
  EXPECT_THAT([&] { collider.refit_array(host_array(coordinates)); }, refused("mesh 0, vertex 33"));
  collider.refit_array(uploaded(collider.device(), coordinates).array());
  collider.rebuild();
  const Answer answer = query_on_device(collider, {0, 2}, 50);
  EXPECT_EQ(answer.count, count_for_bad_vertex);
  EXPECT_THAT(answer.rows, Each(-1));
  EXPECT_THAT([&] { collider.query(pair); }, refused("the last refit was refused"));

  collider.refit_array(good.array());
  EXPECT_EQ(query_on_device(collider, {0, 2, 3, 0}, 50).count, count_for_bad_pair);
  Integers rows(6);
  Integers count(1);
  const auto query = [&](const ConstArray& pairs) {
    collider.query_array(pairs, host_array(rows), host_array(count));
  };
  EXPECT_THAT([&] { query(host_array(Integers{0, -1})); }, refused("names meshes 0 and -1"));
  EXPECT_THAT([&] { query(host_array(Integers{0, 1, 2})); }, refused("pairs: the array has 3"));
  EXPECT_THAT([&] { query(host_array(rows)); }, refused("must not share memory"));
  EXPECT_THAT([&] { collider.refit_array(host_array(Values(3))); }, refused("[150, 3]"));
  EXPECT_EQ(collider.query(pair), expected);
}

TEST_P(ArrayStages, ASamplerGivesOnTheDeviceWhatItGivesOnTheHost) {
  const std::vector<SamplingLink> links{{.radius = 1}, {.radius = 1, .position = {0, 0, 0.1}}};
  std::vector<SamplingFace> faces;
  Values centres;
  Integers face_links;
  for (int i = 0; i < 300; ++i) {
    const double z = i / 150.0 - 1;
    faces.push_back(
        {{root(1 - z * z) * std::cos(2.4 * i), root(1 - z * z) * std::sin(2.4 * i), z}, i % 2});
    centres.insert(centres.end(), faces[i].centre.begin(), faces[i].centre.end());
    face_links.push_back(i % 2);
  }
  Sampler plain({.backend = BackendKind::cpu, .cell = 0.4});
  const auto chosen = plain.sample(links, faces);
  Values at_samples(3 * chosen.size());
  Values at_faces(centres.size());
  plain.gather_forces(centres, at_samples, 3);
  plain.interpolate(at_samples, at_faces, 3);

  Sampler sampler({.backend = GetParam().backend, .cell = 0.4});
  const Device& device = sampler.device();
  const Buffer on_device = uploaded(device, centres);
  sampler.sample_array(links, on_device.array(), uploaded(device, face_links).array());
  face_links[200] = face_links[270] = 2;
  const Buffer bad_links = uploaded(device, face_links);
  EXPECT_THAT([&] { sampler.sample_array(links, on_device.array(), bad_links.array()); },
              refused("face 200 names link 2"));
  centres[21] = NAN;
  EXPECT_THAT([&] { sampler.sample_array(links, host_array(centres), bad_links.array()); },
              refused("face 7 is at (nan"));
  EXPECT_THAT([&] { sampler.interpolate_array(on_device.array(), on_device.array(), 3); },
              refused("numbers, not 900"));
  EXPECT_EQ(sampler.records(), plain.records());
  EXPECT_EQ(sampler.face_count(), 300);

  const Buffer samples(device, ElementType::int32, {std::ssize(chosen)});
  const Buffer gathered(device, ElementType::float64, {std::ssize(chosen), 3});
  const Buffer filled(device, ElementType::float32, {300, 3});
  sampler.read_samples(samples.array());
  sampler.gather_forces_array(on_device.array(), gathered.array(), 3);
  sampler.interpolate_array(gathered.array(), filled.array(), 3);
  EXPECT_THAT(downloaded<std::int32_t>(samples), testing::ElementsAreArray(chosen));
  EXPECT_EQ(downloaded<double>(gathered), at_samples);
  EXPECT_EQ(downloaded<float>(filled), std::vector<float>(at_faces.begin(), at_faces.end()));

  // The weights sum to 1, but for the rounding of four floats.
  sampler.interpolate_array(host_array(std::vector<float>(3 * chosen.size(), 1)),
                            host_array(at_faces), 3);
  EXPECT_THAT(at_faces, Each(testing::DoubleNear(1, 2 * epsilon<float>)));
}

/// All three services in a row, with every array on the device. A sampled value becomes the modal
/// force on two triangles that cross. Their one mode has w = 1 and lifts them along z.
struct Chain {
  static ModalBasis lifting_basis() {
    ModalBasis basis;
    basis.volume = 1;
    basis.eigenvalues = {1};
    add_triangle(basis.surface, {{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}});
    basis.surface_modes = {0, 0, 1, 0, 0, 1, 0, 0, 1};
    return basis;
  }

  explicit Chain(BackendKind backend)
      : stepper(
            lifting_basis(),
            {.backend = backend, .instances = 2, .young = 1, .density = 1, .damping_stiffness = 0}),
        collider(Meshes(2, stepper.surface()), {.backend = backend}),
        sampler({.backend = backend, .cell = 1}) {
    const std::vector<SamplingFace> faces{{{1, 0, 0}, 0}};
    sampler.sample(std::vector<SamplingLink>{{.radius = 1}}, faces);
  }

  /// Half a period, in which a triangle at rest rises by twice its force.
  void frame() {
    sampler.interpolate_array(at_samples.array(), forces.array(), 2);
    sampler.precede(stepper.stream());
    stepper.step(pi, {.modal_forces = forces.array()});
    stepper.read_world_vertices(poses.array(), vertices.array());
    collider.follow(stepper.stream());
    collider.refit_array(vertices.array());
    collider.rebuild();
    collider.query_array(pair.array(), rows.array(), count.array());
  }

  /// Waits for the collider's stream alone.
  std::size_t intersections() { return collider.query(std::vector<MeshPair>{{0, 1}}).size(); }

  ModalStepper stepper;
  Collider collider;
  Sampler sampler;
  Buffer at_samples = uploaded(stepper.device(), Values{0, 1});
  Buffer forces = uploaded(stepper.device(), Values(2));
  Buffer poses = uploaded(stepper.device(), Values{0, 0, 0, 1, 0, 0, 0, 0.2, -0.2, 0, 1, 0, 0, 1});
  Buffer vertices = uploaded(stepper.device(), std::vector<float>(18));
  Buffer pair = uploaded(stepper.device(), Integers{0, 1});
  Buffer rows = uploaded(stepper.device(), Integers(6));
  Buffer count = uploaded(stepper.device(), Integers(1));
};

TEST_P(ArrayStages, ServicesOnTheirOwnStreamsWaitForEachOtherWhenToldTo) {
  Chain chain(GetParam().backend);
  for (const std::size_t expected : {0, 1, 0}) {
    chain.frame();
    EXPECT_EQ(chain.intersections(), expected);
  }
}

TEST_P(ArrayStages, OneGraphHoldsAllThreeServicesAndSeesLaterChanges) {
  Chain chain(GetParam().backend);
  chain.collider.set_stream(chain.stepper.stream());
  chain.sampler.set_stream(chain.stepper.stream());
  chain.frame();
  const CapturedWork graph(chain.stepper.device(), chain.stepper.stream(), [&] { chain.frame(); });
  for (const std::int32_t expected : {1, 0, 1}) {
    graph.launch();
    EXPECT_EQ(downloaded<std::int32_t>(chain.count)[0], expected);
  }
  // At w = 3 it rises by 2 / 9, though a step of another length comes in between.
  chain.stepper.write_array(ModalField::young, host_array(Values{9, 9}));
  chain.stepper.step(0.1);
  chain.stepper.reset_where();
  graph.launch();
  EXPECT_NEAR(downloaded<float>(chain.vertices)[11], 2.0 / 9, 4 * epsilon<float>);
  EXPECT_THAT(downloaded<std::int32_t>(chain.rows), testing::ElementsAre(0, 0, 0, -1, -1, -1));
}

}  // namespace
}  // namespace undula::test
