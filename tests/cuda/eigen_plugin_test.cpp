// How the eigen-solve uses the plug-in. Its results are tested in tests/conformance.

#include <link.h>

#include <filesystem>

#include <gmock/gmock.h>
#include <undula/modes.hpp>

#include "core/fem/assembly.hpp"
#include "core/fem/eigen_solve.hpp"
#include "core/fem/resources.hpp"
#include "cuda/eigen_libraries.hpp"
#include "tests/cuda/eigen_mesh.hpp"
#include "tests/cuda/emulated_plugin.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

using EmulatedEigenSolve = EmulatedPlugin;

ModalOptions on_cuda(int count, int order = 2) {
  return {.count = count, .order = order, .backend = BackendKind::cuda};
}

TEST_F(EmulatedEigenSolve, LaunchesEveryKernelOnTheMeshThatTheSanitizersGet) {
  const std::vector<const char*> kernels{
      "add_to_panels",   "take_pivots",     "scatter_update",
      "load_columns",    "collect_updates", "multiply_panels",
      "fetch_solutions", "store_columns",   "multiply_transposed_panels"};
  expect_launches(kernels, [] { compute_modes(bar_and_loose_tets(), on_cuda(3, 1)); });
}

TEST_F(EmulatedEigenSolve, FactorisesAgainAfterAPivotThatIsNotPositive) {
  const TetMesh box = make_box({1, 0.8, 0.6}, 2);
  const auto factorisations = [&](const TetMesh& mesh) {
    const std::int64_t before = launches("add_to_panels");
    compute_modes(mesh, on_cuda(6));
    return (launches("add_to_panels") - before) / 2;
  };
  EXPECT_EQ(factorisations(box), 1);
  EXPECT_GT(factorisations(joined(box, moved(unit_tet(), {1, 0, 0}, 1e-4))), 1);
}

TEST_F(EmulatedEigenSolve, RefusesAStiffnessThatNoSmallShiftMakesPositive) {
  fem::NodeMatrices matrices = fem::assemble({}, make_box({1, 1, 1}, 2), 0.3);
  matrices.stiffness[0][0] *= -1;
  const auto solve = [&] {
    fem::lowest_modes(fem::resources_for(on_cuda(1)), matrices, {matrices.unknowns(), 0}, 1);
  };
  EXPECT_THAT(refusal(solve), HasSubstr("stiffness matrix indefinite"));
}

TEST_F(EmulatedEigenSolve, NeitherReadsNorFillsTheCache) {
  const ScratchFolder folder;
  const ScopedVariable cache("UNDULA_CACHE_DIR", folder.path());
  const TetMesh box = make_box({1, 0.8, 0.6}, 2);
  const ModalBasis first = compute_modes(box, on_cuda(4));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  const std::int64_t before = launches("");
  compute_modes(box, {.count = 4, .backend = BackendKind::automatic});
  EXPECT_FALSE(std::filesystem::is_empty(folder.path()));
  EXPECT_EQ(launches(""), before);

  EXPECT_EQ(compute_modes(box, on_cuda(4)).surface_modes, first.surface_modes);
  EXPECT_GT(launches(""), before);
}

TEST_F(EmulatedEigenSolve, SaysHowMuchDeviceMemoryIsLackingBeforeItTakesAny) {
  const std::int64_t before = allocations();
  // 12,675 unknowns, of which the emulator's 2 GiB hold 21,000 vectors.
  EXPECT_THAT([] { compute_modes(make_box({84, 1, 1}, 84), on_cuda(3200)); },
              ThrowsMessage<Error>(AllOf(HasSubstr("MB of device memory"), HasSubstr("are free"))));
  EXPECT_EQ(allocations(), before);
}

TEST_F(EmulatedEigenSolve, IsRefusedWithoutTheDeviceEvenIfNothingNeedsSolving) {
  ModalOptions options = on_cuda(0);
  options.device = 1;
  EXPECT_THAT(refusal([&] { compute_modes(unit_tet(), options); }), HasSubstr("no CUDA device 1"));
  const ScopedVariable absent("UNDULA_CUDA_PLUGIN", "/no/such/plugin.so");
  EXPECT_THAT(refusal([] { compute_modes(unit_tet(), on_cuda(0)); }),
              HasSubstr("the cuda backend is not available"));
}

std::string loaded_libraries() {
  std::string names;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        *static_cast<std::string*>(list) += std::string(library->dlpi_name) + "\n";
        return 0;
      },
      &names);
  return names;
}

/// These are NVIDIA's own libraries, which load without a driver.
TEST(RealPlugin, LeavesCusolverAndCusparseToTheFirstSolveWhichFindsEveryCall) {
  void* plugin = dlopen(UNDULA_PLUGIN, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(plugin, nullptr) << dlerror();
  EXPECT_NE(dlsym(plugin, "undula_cuda_modal_plugin"), nullptr);
  EXPECT_THAT(loaded_libraries(), AllOf(Not(HasSubstr("cusolver")), Not(HasSubstr("cusparse"))));
  EXPECT_NO_THROW(cuda::eigen_libraries());
  EXPECT_THAT(loaded_libraries(), AllOf(HasSubstr("cusolver"), HasSubstr("cusparse")));
}

}  // namespace
}  // namespace undula::test
