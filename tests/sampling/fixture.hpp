#pragma once

#include <algorithm>
#include <vector>

#include <undula/sampling.hpp>

#include "tests/conformance/fixture.hpp"
#include "tests/sampling/brute_force.hpp"
#include "tests/sampling/figure.hpp"

namespace undula::test {

using Links = std::vector<SamplingLink>;
using Faces = std::vector<SamplingFace>;
using Values = std::vector<double>;

inline std::vector<std::int32_t> samples_of(const Sampler& sampler) {
  return {sampler.samples().begin(), sampler.samples().end()};
}

/// `filler` is a Sampler or a SequentialFill.
template <class Filler>
Values filled(Filler& filler, const Values& at_samples, std::size_t faces, int components) {
  Values at_faces(faces * components);
  filler.interpolate(at_samples, at_faces, components);
  return at_faces;
}

inline Values gathered(Sampler& sampler, const Values& at_faces, int components) {
  Values at_samples(sampler.samples().size() * components);
  sampler.gather_forces(at_faces, at_samples, components);
  return at_samples;
}

class OnEachBackend : public Conformance {
 protected:
  static Sampler sampled(const Links& links, const Faces& faces, SamplerOptions options) {
    options.backend = GetParam().backend;
    Sampler sampler(options);
    sampler.sample(links, faces);
    return sampler;
  }

  static void expect_brute_force(const Links& links, const Faces& faces,
                                 const SamplerOptions& options) {
    const std::vector<FaceRecord> records = sampled(links, faces, options).records();
    const std::vector<FaceRecord> expected = brute_force_records(links, faces, options);
    ASSERT_EQ(records.size(), expected.size());
    const auto choices = [](const FaceRecord& record) {
      const auto [a, b, c, d] = record.donors;
      return std::array{record.column, record.row, record.sample, a, b, c, d};
    };
    for (std::size_t face = 0; face < records.size(); ++face) {
      ASSERT_EQ(choices(records[face]), choices(expected[face])) << "face " << face;
      for (int k = 0; k < 4; ++k) {
        ASSERT_NEAR(records[face].weights[k], expected[face].weights[k], 1e-12) << "face " << face;
      }
    }
  }

  /// Random points in a shell around the unit sphere, on link 0.
  static Faces scattered(int count, Draws& draws) {
    Faces faces(count);
    for (SamplingFace& face : faces) {
      const Vec3<double> direction = normalised(draws.vector());
      const auto [x, y, z] = (1 + 0.05 * draws.number()) * direction;
      face.centre = {x, y, z};
    }
    return faces;
  }
};

}  // namespace undula::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name.
#define UNDULA_SAMPLING_SUITE(Suite) \
  using Suite = OnEachBackend;       \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(targets[1], targets[3]), target_name)
// NOLINTEND(bugprone-macro-parentheses)
