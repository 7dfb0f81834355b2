// The three services through the C API.

#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>
#include <undula/undula.h>
#include <undula/array.hpp>
#include <undula/modes_file.hpp>

#include "tests/c_api/fixture.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;

constexpr std::array<float, 12> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
constexpr std::array<std::int32_t, 12> sides{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

template <class Range>
undula_array of(const Range& values) {
  const auto type = static_cast<undula_type>(element_type_of<typename Range::value_type>());
  return undula_host_array(values.data(), std::ssize(values), type);
}

UNDULA_C_SUITE(CServices);

TEST_P(CServices, AColliderFindsTheSidesThatATriangleCuts) {
  const std::array<double, 9> plane{-5, -5, 0.5, 5, -5, 0.5, 0, 5, 0.5};
  const std::array<std::int32_t, 3> triangle{0, 1, 2};
  const std::array<undula_collider_mesh, 3> meshes{
      {{of(corners), of(sides)}, {of(plane), of(triangle)}, {}}};
  undula_collider_options options = undula_collider_defaults();
  options.backend = backend();
  undula_collider* collider = nullptr;
  EXPECT_REFUSED(undula_collider_create(nullptr, 2, &options, &collider), "`meshes` is null");
  must(undula_collider_create(meshes.data(), 3, &options, &collider));
  const std::array<std::int32_t, 2> pair{0, 1};
  std::array<std::int32_t, 12> rows{};
  std::array<std::int32_t, 1> count{};
  EXPECT_REFUSED(undula_collider_refit(collider, of(corners)), "[7, 3]");
  EXPECT_REFUSED(undula_collider_query(collider, of(pair), of(rows), {}), "count");
  EXPECT_REFUSED(undula_collider_rebuild(nullptr), "the collider is null");
  must(undula_collider_query(collider, of(pair), of(rows), of(count)));
  EXPECT_THAT(rows, ElementsAre(0, 1, 0, 0, 2, 0, 0, 3, 0, -1, -1, -1));

  std::vector<float> moved(corners.begin(), corners.end());
  moved.resize(21, 9);
  must(undula_collider_refit(collider, of(moved)));
  must(undula_collider_rebuild(collider));
  must(undula_collider_query(collider, of(pair), of(rows), of(count)));
  EXPECT_EQ(count[0], 0);
  undula_device_info device{};
  device.size = sizeof device;
  must(undula_collider_device(collider, &device));
  EXPECT_STREQ(device.backend, backend());
  undula_collider_destroy(collider);
  options.tree = "oak";
  EXPECT_REFUSED(undula_collider_create(meshes.data(), 3, &options, &collider), "oak");
  EXPECT_EQ(collider, nullptr);
}

TEST_P(CServices, AStepperOfATetInMemorySettlesAtForceOverStiffness) {
  undula_mesh* mesh = nullptr;
  must(undula_mesh_from_tets(of(corners), of(std::array{0, 1, 2, 3}), 4, &mesh));
  undula_modes_options wanted = undula_modes_defaults();
  wanted.count = 1;
  undula_modes* modes = nullptr;
  must(undula_modes_compute(mesh, &wanted, &modes));
  undula_mesh_destroy(mesh);
  undula_stepper_options options = undula_stepper_defaults();
  options.backend = backend();
  options.instances = 2;
  options.damping_mass = 100;
  undula_stepper* stepper = nullptr;
  EXPECT_REFUSED(undula_stepper_create(nullptr, &options, &stepper), "the modes is null");
  must(undula_stepper_create(modes, &options, &stepper));
  undula_modes_destroy(modes);

  const std::array<double, 2> push{3, 3};
  undula_stepper_forces forces = undula_stepper_forces_defaults();
  forces.modal_forces = of(corners);
  EXPECT_REFUSED(undula_stepper_step(stepper, 1, &forces), "[2, 1]");
  EXPECT_REFUSED(undula_stepper_step(nullptr, 1, nullptr), "the stepper is null");
  EXPECT_REFUSED(undula_stepper_read(stepper, -1, of(push)), "no field -1");
  forces.modal_forces = of(push);
  must(undula_stepper_write(stepper, UNDULA_STEPPER_YOUNG, of(std::array{1e6, 4e6}), nullptr));
  must(undula_stepper_step(stepper, 10, &forces));
  const auto values_of = [&](undula_stepper_field field) {
    undula_shape shape{};
    must(undula_stepper_shape(stepper, field, &shape));
    std::vector<double> values(shape.count);
    must(undula_stepper_read(stepper, field, of(values)));
    return values;
  };
  const double omega = 2 * M_PI * values_of(UNDULA_STEPPER_FREQUENCIES)[0];
  EXPECT_NEAR(values_of(UNDULA_STEPPER_COORDINATES)[0] * omega * omega, 3, 1e-5);
  EXPECT_NEAR(values_of(UNDULA_STEPPER_COORDINATES)[1] * omega * omega, 0.75, 1e-5);
  EXPECT_NEAR(values_of(UNDULA_STEPPER_MASS)[1], 1000.0 / 6, 1e-9);

  must(undula_stepper_reset_where(stepper, nullptr));
  undula_array rest{};
  must(undula_stepper_surface(stepper, &rest, nullptr));
  std::vector<double> placed(2 * rest.size);
  const std::array<float, 14> poses{0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 1, 0, 0, 0};
  must(undula_stepper_read_world_vertices(stepper, of(poses), of(placed)));
  EXPECT_NEAR(placed[rest.size], 5 + *static_cast<const double*>(rest.data), 1e-6);
  undula_stepper_destroy(stepper);
}

TEST(CModes, ComeFromASurfaceOrAModesFile) {
  undula_mesh* mesh = nullptr;
  must(undula_mesh_from_triangles(of(corners), of(sides), &mesh));
  undula_modes_options options = undula_modes_defaults();
  options.count = 2;
  options.resolution = 4;
  options.fix = "z<0.01";
  undula_modes* modes = nullptr;
  undula_modes_info info{};
  info.size = sizeof info;
  must(undula_modes_compute(mesh, &options, &modes));
  must(undula_modes_get_info(modes, &info));
  EXPECT_NEAR(info.volume, 1.0 / 6, 1e-3);
  EXPECT_EQ(info.count, 2);
  EXPECT_EQ(info.fixed, 1);
  undula_modes_destroy(modes);
  options.poisson = 0.7;
  EXPECT_REFUSED(undula_modes_compute(mesh, &options, &modes), "0.7");
  undula_mesh_destroy(mesh);

  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "box.modes";
  EXPECT_REFUSED(undula_modes_load(path.c_str(), nullptr, &modes), "box.modes");
  write_modes_file(path,
                   {.basis = compute_modes(make_box({1, 2, 3}, 2), {.count = 1}), .young = 5});
  must(undula_modes_load(path.c_str(), nullptr, &modes));
  must(undula_modes_get_info(modes, &info));
  EXPECT_NEAR(info.volume, 6, 1e-12);
  EXPECT_EQ(info.young, 5);
  EXPECT_STREQ(info.warnings, "");
  undula_modes_destroy(modes);
}

TEST_P(CServices, ASamplerKeepsAConstantAndATotal) {
  undula_sampler_options options = undula_sampler_defaults();
  options.backend = backend();
  undula_sampler* sampler = nullptr;
  EXPECT_REFUSED(undula_sampler_create(&options, &sampler), "cell");
  options.cell = 1;
  must(undula_sampler_create(&options, &sampler));
  std::vector<double> centres;
  for (int i = 0; i < 50; ++i) {
    centres.insert(centres.end(), {std::cos(2.4 * i), std::sin(2.4 * i), i / 25.0 - 1});
  }
  const std::vector<std::int32_t> links(50);
  undula_sampler_link link{"cone", {1, 2, 0}, {0, 0, 0}, {1, 0, 0, 0}};
  std::int64_t count = 0;
  const auto sample = [&](std::int64_t* out) {
    return undula_sampler_sample(sampler, &link, 1, of(centres), of(links), out);
  };
  EXPECT_REFUSED(sample(&count), "link 0");
  link.shape = "capsule";
  EXPECT_REFUSED(sample(nullptr), "`sample_count` is null");
  must(sample(&count));
  ASSERT_THAT(count, testing::AllOf(testing::Gt(1), testing::Lt(50)));

  std::vector<std::int32_t> samples(count);
  std::vector<double> at_samples(count, 2);
  std::vector<double> at_faces(50);
  must(undula_sampler_read_samples(sampler, of(samples)));
  EXPECT_GT(samples.back(), samples.front());
  EXPECT_REFUSED(undula_sampler_interpolate(sampler, of(at_samples), of(at_faces), 2), "take");
  must(undula_sampler_interpolate(sampler, of(at_samples), of(at_faces), 1));
  EXPECT_THAT(at_faces, testing::Each(testing::DoubleNear(2, 1e-14)));
  must(undula_sampler_gather_forces(sampler, of(at_faces), of(at_samples), 1));
  EXPECT_NEAR(std::accumulate(at_samples.begin(), at_samples.end(), 0.0), 100, 1e-12);
  undula_sampler_destroy(sampler);
}

}  // namespace
}  // namespace undula::test
