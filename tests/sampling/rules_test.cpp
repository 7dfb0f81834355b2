#include <cmath>

#include "core/sampling/mapping.hpp"
#include "tests/sampling/fixture.hpp"

namespace undula::test {
namespace {

UNDULA_SAMPLING_SUITE(Mapping);
UNDULA_SAMPLING_SUITE(SamplingRules);
UNDULA_SAMPLING_SUITE(SamplingStages);

Links unit_sphere() {
  return {{.radius = 1}};
}

/// Coordinates are rounded to 2^-26 of a cell.
void expect_at(const FaceRecord& record, double a, double b, int column, int row) {
  EXPECT_NEAR(record.coordinates[0], a, 0x1p-26);
  EXPECT_NEAR(record.coordinates[1], b, 0x1p-26);
  EXPECT_EQ(record.column, column);
  EXPECT_EQ(record.row, row);
}

TEST(Arctangent, IsWithinRoundingAndExactAtEveryEighthOfATurn) {
  constexpr int steps = 9973;
  for (int step = 0; step < steps; ++step) {
    const double turns = static_cast<double>(step) / steps;
    ASSERT_NEAR(tank::turns_to(3 * std::cos(2 * pi * turns), 3 * std::sin(2 * pi * turns)), turns,
                2 * epsilon<double>);
  }
  constexpr double xs[] = {0.3, 0.3, 0, -0.3, -0.3, -0.3, 0, 0.3};
  for (int eighth = 0; eighth < 8; ++eighth) {
    EXPECT_EQ(tank::turns_to(xs[eighth], xs[(eighth + 6) % 8]), eighth / 8.0);
  }
}

// W = 2 ceil(2 pi / 0.8) = 16 and H = 2 ceil(pi / 0.8) + 1 = 9.
TEST_P(Mapping, OfASphereHasColumnZeroAtXAndRowZeroAtTheTop) {
  const Faces faces{{{1, 0, 0}},  {{0, 2, 0}}, {{-1, -1, root(2.0)}}, {{root(3.0), -1, -2}},
                    {{0, 0, -1}}, {{0, 0, 1}}, {{0, 0, 0}},           {{1, -1e-17, 0}}};
  const Sampler sampler = sampled(unit_sphere(), faces, {.cell = 0.4});
  EXPECT_EQ(sampler.array_sizes(), (std::vector<ArraySize>{{16, 9}}));
  const std::vector<FaceRecord> records = sampler.records();
  expect_at(records[0], 0, 4.5, 0, 4);
  expect_at(records[1], 4, 4.5, 4, 4);
  expect_at(records[2], 10, 2.25, 10, 2);
  expect_at(records[3], 16 * 11.0 / 12, 6.75, 14, 6);
  expect_at(records[4], 0, 9, 0, 8);
  expect_at(records[5], 0, 0, 0, 0);
  expect_at(records[6], 0, 0, 0, 0);
  expect_at(records[7], 0, 4.5, 0, 4);
}

// Turned so that its x, y and z lie along the world's y, z and x. A meridian is pi + 4 long, so
// H = 2 ceil(8.93) + 1 = 19.
TEST_P(Mapping, OfACapsuleFollowsTheMeridianInItsOwnFrame) {
  const Links links{{Shape::capsule, 1, 4, {}, {10, 20, 30}, {1, 1, 1, 1}}};
  const Faces faces{{{10, 21, 30}}, {{11, 20, 31}}, {{7, 19, 30}}, {{13, 20, 30}}};
  const Sampler sampler = sampled(links, faces, {.cell = 0.4});
  EXPECT_EQ(sampler.array_sizes(), (std::vector<ArraySize>{{16, 19}}));
  const std::vector<FaceRecord> records = sampler.records();
  expect_at(records[0], 0, 9.5, 0, 9);
  expect_at(records[1], 4, 19 * (pi / 2 + 1) / (pi + 4), 4, 6);
  expect_at(records[2], 8, 19 * (3 * pi / 4 + 4) / (pi + 4), 8, 16);
  expect_at(records[3], 0, 0, 0, 0);
}

// The area is 22, so r = 1.323, W = 3 ceil(5.54) = 18 and H = 3 ceil(2.77) + 1 = 10.
TEST_P(Mapping, OfABoxIsTheSpheresAboutItsLongestEdge) {
  const Links links{{.shape = Shape::box, .size = {3, 1, 2}}, {.radius = 1e-3}};
  const Faces faces{{{1.5, 0, 0}}, {{0, 0.5, 0}}, {{-1, 0, 1}}};
  const Sampler sampler = sampled(links, faces, {.cell = 0.5, .stride = 3});
  EXPECT_EQ(sampler.array_sizes(), (std::vector<ArraySize>{{18, 10}, {6, 4}}));
  const std::vector<FaceRecord> records = sampler.records();
  expect_at(records[0], 0, 0, 0, 0);
  expect_at(records[1], 0, 5, 0, 5);
  expect_at(records[2], 4.5, 7.5, 4, 7);
}

TEST_P(SamplingRules, MatchBruteForceOnAFigure) {
  Draws draws(1);
  for (const int stride : {1, 2, 3}) {
    for (const bool edge_rule : {true, false}) {
      const Links links = human(draws).links;
      expect_brute_force(links, voxelise(links, human_cell).faces,
                         {.cell = human_cell, .stride = stride, .edge_rule = edge_rule});
    }
  }
}

// Links along the grid, centred on cells and on corners, away from the origin so that positions are
// rounded: faces lie on the axis and on the borders of array cells, and tie in every way.
TEST_P(SamplingRules, BreakTheTiesOfSymmetricPosesByIndex) {
  const Links links{{.radius = 0.43, .position = {0.75, 0.35, 0.15}},
                    {.radius = 0.47, .position = {3.1, 0.7, 0.3}},
                    {Shape::capsule, 0.26, 0.6, {}, {5.15, 0.35, 0.75}, {1, 0, 1, 0}},
                    {Shape::box, 0, 0, {0.5, 0.9, 0.5}, {7.35, 0.15, 0.15}, {0, 0, 0, 1}}};
  for (const bool edge_rule : {true, false}) {
    expect_brute_force(links, voxelise(links, 0.1).faces, {.cell = 0.1, .edge_rule = edge_rule});
  }
}

TEST_P(SamplingRules, GiveSparseFacesTheNearestSampleOfTheirOwnLink) {
  Draws draws(2);
  Faces faces = scattered(2500, draws);
  for (std::size_t face = 0; face < faces.size(); face += 3) {
    faces[face].link = 1;
  }
  expect_brute_force({{.radius = 1}, {.radius = 0.9}}, faces, {.cell = 0.025, .edge_rule = false});
}

TEST_P(SamplingRules, AcceptNoFacesAndNoLinks) {
  for (const Links& links : {Links{}, unit_sphere()}) {
    Sampler sampler = sampled(unit_sphere(), {{}}, {.cell = 0.4});
    EXPECT_TRUE(sampler.sample(links, {}).empty());
    EXPECT_TRUE(sampler.records().empty());
    EXPECT_EQ(sampler.array_sizes().size(), links.size());
    EXPECT_TRUE(filled(sampler, {}, 0, 3).empty());
    EXPECT_TRUE(gathered(sampler, {}, 3).empty());
  }
}

// The faces are in columns 5 and 1, at (5.3, 4.5) and (1.4, 4.5).
TEST_P(SamplingRules, GiveALinkWithoutASampleItsMostCentralFace) {
  const auto at_column = [](double a) {
    return SamplingFace{{std::cos(a * pi / 8), std::sin(a * pi / 8), 0}};
  };
  const SamplerOptions options{.cell = 0.4, .edge_rule = false};
  EXPECT_EQ(samples_of(sampled(unit_sphere(), {at_column(5.3)}, options)), std::vector{0});
  Sampler sampler = sampled(unit_sphere(), {at_column(5.3), at_column(1.4)}, options);
  EXPECT_EQ(samples_of(sampler), std::vector{1});
  EXPECT_EQ(filled(sampler, {7}, 2, 1), (Values{7, 7}));
}

TEST_P(SamplingRules, LetTheFirstOfCoincidentFacesServeThemAll) {
  constexpr int count = 1500;
  Faces faces(count, {{0.3, 0.4, 0.5}});
  faces.push_back({{0.4, 0.3, 0.1}});
  Sampler sampler = sampled(unit_sphere(), faces, {.cell = 0.4});
  EXPECT_EQ(samples_of(sampler), (std::vector{0, count}));
  Values expected(count, 2);
  expected.push_back(5);
  EXPECT_EQ(filled(sampler, {2, 5}, faces.size(), 1), expected);
  EXPECT_EQ(gathered(sampler, expected, 1), (Values{2 * count, 5}));
}

TEST_P(SamplingRules, SampleEveryOccupiedCellAtStrideOne) {
  const Faces faces = voxelise(unit_sphere(), 0.2).faces;
  const Sampler sampler =
      sampled(unit_sphere(), faces, {.cell = 0.2, .stride = 1, .edge_rule = false});
  std::vector<bool> occupied(32 * 17);
  for (const FaceRecord& record : sampler.records()) {
    occupied.at(record.row * 32 + record.column) = true;
  }
  EXPECT_EQ(std::ssize(sampler.samples()), std::ranges::count(occupied, true));
}

// Ties go to the lowest index, so this holds only where there are none.
TEST_P(SamplingRules, DoNotDependOnTheOrderOfFaces) {
  Draws draws(3);
  const Faces faces = scattered(1200, draws);
  const auto heights = [&](const Faces& ordered) {
    Sampler sampler = sampled(unit_sphere(), ordered, {.cell = 0.12});
    Values at_samples;
    for (const std::int32_t face : sampler.samples()) {
      at_samples.push_back(ordered[face].centre[2]);
    }
    return filled(sampler, at_samples, faces.size(), 1);
  };
  Values backwards = heights({faces.rbegin(), faces.rend()});
  std::ranges::reverse(backwards);
  EXPECT_EQ(heights(faces), backwards);
}

TEST_P(SamplingRules, TreatAWorldAmongOthersAsIfItWereAlone) {
  Draws draws(4);
  const Links links = human(draws).links;
  const Faces faces = voxelise(links, 2 * human_cell).faces;
  Links both = human(draws).links;
  const auto others = static_cast<std::int32_t>(both.size());
  both.insert(both.end(), links.begin(), links.end());
  Faces mixed;
  for (const SamplingFace& face : faces) {
    mixed.insert(mixed.end(), {face, {face.centre, face.link + others}});
  }
  const auto alone = sampled(links, faces, {.cell = 2 * human_cell}).records();
  const auto together = sampled(both, mixed, {.cell = 2 * human_cell}).records();
  for (std::size_t face = 0; face < faces.size(); ++face) {
    ASSERT_EQ(together[2 * face + 1].sample >= 0, alone[face].sample >= 0);
    ASSERT_EQ(together[2 * face + 1].weights, alone[face].weights);
  }
}

// Small, and through every kernel: the second round has faces with empty windows.
TEST_P(SamplingStages, GiveTheBitsOfOneCpuThread) {
  Draws draws(5);
  const Links links{{.radius = 1}, {.radius = 0.3}};
  const Faces faces = scattered(300, draws);
  for (const bool edge_rule : {true, false}) {
    const SamplerOptions options{BackendKind::cpu, edge_rule ? 0.2 : 0.1, 2, edge_rule, 1};
    Sampler reference(options);
    const Values at_samples = draws.numbers(2 * reference.sample(links, faces).size());
    const Values at_faces = draws.numbers(2 * faces.size());
    Sampler sampler = sampled(links, faces, options);
    EXPECT_TRUE(sampler.records() == reference.records());
    EXPECT_EQ(filled(sampler, at_samples, faces.size(), 2),
              filled(reference, at_samples, faces.size(), 2));
    EXPECT_EQ(gathered(sampler, at_faces, 2), gathered(reference, at_faces, 2));
    expect_brute_force(links, faces, options);
  }
}

}  // namespace
}  // namespace undula::test
