#include <cmath>
#include <functional>

#include <undula/error.hpp>

#include "tests/sampling/fixture.hpp"

namespace undula::test {
namespace {

UNDULA_SAMPLING_SUITE(Samplers);

void expect_refused(const std::function<void()>& call, const std::string& message) {
  try {
    call();
    ADD_FAILURE() << "accepted, in place of: " << message;
  } catch (const InputError& error) {
    EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
  }
}

TEST(SamplerOptions, AreChecked) {
  const auto refuses = [](const SamplerOptions& options, const std::string& message) {
    expect_refused([&] { const Sampler sampler(options); }, message);
  };
  refuses({}, "cell, the fluid grid's spacing, must be");
  refuses({.cell = NAN}, "not nan");
  refuses({.cell = 1, .stride = 0}, "stride must be from 1 to 1024, not 0");
  refuses({.cell = 1, .stride = 1 << 30}, "stride must be");
  refuses({.cell = 1, .threads = -1}, "threads must be");
}

TEST_P(Samplers, RefuseBadLinksAndFacesAndKeepWhatTheyHad) {
  const SamplingLink good{.radius = 1};
  Draws draws(1);
  const Faces faces = scattered(50, draws);
  Sampler sampler = sampled({good}, faces, {.cell = 0.4});
  const std::vector<FaceRecord> before = sampler.records();
  const auto refuses = [&](const Links& links, const Faces& given, const std::string& message) {
    expect_refused([&] { sampler.sample(links, given); }, message);
  };
  refuses({good, {}}, faces, "link 1: the radius must be positive and finite, not 0");
  refuses({{.radius = NAN}}, faces, "link 0: the radius");
  refuses({{Shape::capsule, 1, -1}}, faces, "link 0: the length");
  refuses({{.shape = Shape::box, .size = {1, 0, 1}}}, faces, "size must be positive");
  refuses({{.shape = Shape::torus, .radius = 1}}, faces, "a sphere, a capsule or a box");
  refuses({{.radius = 1, .position = {0, INFINITY, 0}}}, faces, "position must be finite");
  refuses({{.radius = 1, .orientation = {}}}, faces, "link 0: the orientation");
  refuses({{.radius = 1, .orientation = {1, NAN, 0, 0}}}, faces, "link 0: the orientation");
  refuses({{.radius = 1e4}}, faces, "are its size and the cell, 0.4, in the same unit?");
  refuses({{.shape = Shape::box, .size = {1e300, 1e300, 1}}}, faces, "link 0 needs an array");
  refuses({{Shape::capsule, 1e-3, 1e7}}, faces, "link 0 needs an array");
  refuses(Links(9, {.radius = 1e3}), faces, "the arrays of links 0 to 4 have more than");
  refuses({good}, {{}, {{}, 1}}, "face 1 names link 1, but there are 1 links");
  refuses({good}, {{{}, -1}}, "face 0 names link -1");
  refuses({good}, {{{0, NAN, 0}}}, "face 0 is at (0, nan, 0)");
  refuses({good}, {{{1e200, 0, 0}}}, "within 1e+15 cells of its link");
  EXPECT_TRUE(sampler.records() == before);
}

TEST_P(Samplers, RefuseBadValues) {
  Sampler sampler = sampled({{.radius = 1}}, Faces(3), {.cell = 0.4});
  Values one{1};
  Values three{1, NAN, 3};
  expect_refused([&] { sampler.interpolate(one, three, 0); }, "components must be 1 or more");
  expect_refused([&] { sampler.interpolate(three, three, 3); },
                 "3 faces of 3 components take 9 numbers, not 3");
  expect_refused([&] { sampler.gather_forces(one, one); }, "take 3 numbers, not 1");
  expect_refused([&] { sampler.gather_forces(three, one); }, "face 1, component 0 is nan");
  expect_refused([&] { sampler.interpolate({&three[2], 1}, three); }, "must not share memory");
  EXPECT_EQ(one, Values{1});
}

TEST_P(Samplers, ForgetEarlierFacesAsTheirNumberGrowsAndShrinks) {
  Draws draws(2);
  Sampler sampler = sampled({}, {}, {.cell = 0.1, .edge_rule = false});
  for (const int count : {40, 900, 0, 3, 1024}) {
    const Links links(1 + count % 7, {.radius = 1});
    const Faces faces = scattered(count, draws);
    sampler.sample(links, faces);
    Sampler fresh = sampled(links, faces, sampler.options());
    EXPECT_TRUE(sampler.records() == fresh.records()) << count;
    const Values forces = draws.numbers(count);
    EXPECT_EQ(gathered(sampler, forces, 1), gathered(fresh, forces, 1));
  }
}

TEST(SamplingExample, InTheManualSharesOutTheForceOnALimb) {
  const std::vector<undula::SamplingLink> links{
      {.shape = undula::Shape::capsule, .radius = 0.05, .length = 0.3, .position = {0, 0, 1}}};
  const std::vector<undula::SamplingFace> faces = voxelise(links, 0.01).faces;
  const std::vector<undula::Vector3> face_forces(faces.size(), {0, 0, 2});
  const auto solve_at_samples = [](auto, const auto& given) { return given; };

  undula::Sampler sampler({.cell = 0.01});
  const std::span<const std::int32_t> samples = sampler.sample(links, faces);

  std::vector<undula::Vector3> forces(samples.size());
  sampler.gather_forces(face_forces, forces);
  const std::vector<undula::Vector3> accelerations = solve_at_samples(samples, forces);
  std::vector<undula::Vector3> face_accelerations(faces.size());
  sampler.interpolate(accelerations, face_accelerations);

  double total = 0;
  for (const undula::Vector3& force : forces) {
    total += force[2];
  }
  EXPECT_NEAR(total / static_cast<double>(faces.size()), 2, 1e-12);
  EXPECT_LT(samples.size(), faces.size() / 2);
  EXPECT_EQ(face_accelerations[samples.back()], accelerations.back());
}

}  // namespace
}  // namespace undula::test
