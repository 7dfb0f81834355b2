#include <zlib.h>

#include <cstring>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <undula/modes_file.hpp>

#include "tests/geometry/meshes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

/// Makes the checksum right again, as another program's writer would.
std::string sealed(std::string bytes) {
  const std::size_t size = bytes.size() - 4;
  const std::uint32_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), size);
  std::memcpy(&bytes[size], &sum, 4);
  return bytes;
}

class SavedModes : public testing::Test {
 protected:
  SavedModes() {
    file.basis = compute_modes_with(make_box({3, 2, 1}, 2),
                                    {.poisson = 0.25, .count = 5, .order = 1}, {.fix = file.fix});
    write_modes_file(path, file);
  }

  std::string refusal_of(std::string_view bytes) const {
    std::filesystem::remove(folder.path() / "bad");
    return refusal([&] { read_modes_file(folder.write("bad", bytes)); });
  }

  ScratchFolder folder;
  std::filesystem::path path = folder.path() / "new" / "box.any";
  ModesFile file{{}, 0.25, 1, 7, "x<-1", 2e6, 500, 0.1};
};

TEST_F(SavedModes, ComeBackWithTheSameBits) {
  const auto members = [](const ModesFile& a) {
    const ModalBasis& b = a.basis;
    return std::tie(a.poisson, a.order, a.resolution, a.fix, a.young, a.density, a.scale, b.volume,
                    b.centre_of_mass, b.inertia, b.unknowns, b.eigenvalues, b.surface.vertices,
                    b.surface.triangles, b.surface_modes, b.strain_probes, b.fixed,
                    b.mode_integrals);
  };
  EXPECT_TRUE(is_modes_file(path));
  EXPECT_TRUE(members(read_modes_file(path)) == members(file));
  file = {compute_modes(unit_tet(), {.count = 0})};
  write_modes_file(path, file);
  EXPECT_TRUE(members(read_modes_file(path)) == members(file));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
}

/// The file is never to be made again: it stands for those that users have kept.
TEST(ModesFileVersion1, StillOpens) {
  const ModesFile file = read_modes_file(UNDULA_FIXTURES "/version_1.modes");
  EXPECT_EQ(file.fix, "z=0");
  EXPECT_EQ(std::tuple(file.poisson, file.order, file.young, file.density, file.scale),
            std::tuple(0.3, 1, 2e6, 500.0, 0.1));
  EXPECT_EQ(file.basis.surface.vertices, unit_tet().nodes);
  EXPECT_EQ(file.basis.surface.triangles.size(), 4U);
  EXPECT_DOUBLE_EQ(file.basis.volume, 1.0 / 6);
  // As in FixedRegion.OneFreeNodeHasThreeModes. The third moves the top corner along z.
  EXPECT_THAT(file.basis.eigenvalues, Pointwise(DoubleNear(1e-12), {10 / 2.6, 10 / 2.6, 7 / 0.52}));
  EXPECT_NEAR(std::abs(file.basis.surface_modes.back()), std::sqrt(60), 1e-12);
  EXPECT_NEAR(file.basis.mode_integrals.back(), file.basis.surface_modes.back() / 24, 1e-12);
}

TEST_F(SavedModes, EveryTruncationAndEveryChangedByteIsRefused) {
  const std::string sound = read_text(UNDULA_FIXTURES "/version_1.modes");
  for (std::size_t place = 8; place < sound.size(); ++place) {
    EXPECT_THAT(refusal_of(sound.substr(0, place)), HasSubstr("bad: the modes file is truncated"));
    std::string changed = sound;
    changed[place] ^= 0x10;
    EXPECT_THAT(refusal_of(changed), HasSubstr(place < 16   ? "a newer one is needed"
                                               : place < 24 ? "and should have"
                                                            : "checksum is wrong"));
  }
  EXPECT_THAT(refusal_of(sound + "\n"), HasSubstr("is damaged"));
  EXPECT_THAT(refusal_of("$MeshFormat\n"), HasSubstr("not a modes file"));
  EXPECT_FALSE(is_modes_file(folder.path() / "bad"));
  EXPECT_FALSE(is_modes_file(folder.path()));
}

TEST_F(SavedModes, ARightChecksumDoesNotExcuseWrongContents) {
  const std::string sound = read_text(path);
  const auto with = [&](std::size_t place, auto value) {
    std::string bytes = sound;
    std::memcpy(&bytes[place], &value, sizeof value);
    return refusal_of(sealed(bytes));
  };
  for (const std::int64_t count : {-1L, 4L, 1L << 62}) {
    EXPECT_THAT(with(24, count), HasSubstr("counts disagree with its size"));
  }
  EXPECT_THAT(with(80, 0.5), HasSubstr("Poisson's ratio"));
  EXPECT_THAT(with(144, -1.0), HasSubstr("inertia"));
  EXPECT_THAT(with(216, 1e9), HasSubstr("ascending"));
  EXPECT_THAT(with(264, std::nan("")), HasSubstr("not finite"));
  EXPECT_THAT(with(sound.size() - 12, 1000), HasSubstr("names no vertex"));
  EXPECT_THAT(with(sound.size() - 8, 'w'), HasSubstr("fix 'w<-1'"));
}

TEST_F(SavedModes, AFailedWriteLeavesTheOldFile) {
  const std::string old = read_text(path);
  EXPECT_THAT(refusal([&] { write_modes_file(folder.path(), file); }), HasSubstr("regular file"));
  file.basis.surface_modes.pop_back();
  EXPECT_THAT(refusal([&] { write_modes_file(path, file); }), HasSubstr("sizes"));
  EXPECT_EQ(read_text(path), old);
}

TEST_F(SavedModes, TheFirstModesAreThoseOfASmallerSolve) {
  const ModalBasis first = first_modes(file.basis, 2);
  const ModalBasis solved = compute_modes_with(
      make_box({3, 2, 1}, 2), {.poisson = 0.25, .count = 2, .order = 1}, {.fix = file.fix});
  EXPECT_THAT(first.eigenvalues, Pointwise(DoubleNear(1e-9), solved.eigenvalues));
  EXPECT_THAT(first.surface_modes, Pointwise(DoubleNear(1e-7), solved.surface_modes));
  EXPECT_THAT(first.mode_integrals, Pointwise(DoubleNear(1e-7), solved.mode_integrals));
  EXPECT_EQ(first.strain_probes[3], file.basis.strain_probes[6]);
  EXPECT_THAT(refusal([&] { first_modes(file.basis, 6); }), HasSubstr("there are 5"));
}

TEST(ModeShapes, AreWrittenInMetresWithTheirFrequencies) {
  const ScratchFolder folder;
  ModesFile file = read_modes_file(UNDULA_FIXTURES "/version_1.modes");
  file.basis.surface_modes.assign(36, 0);
  file.basis.surface_modes.back() = -3;
  file.scale = 20;
  write_mode_shapes(folder.path() / "tet.vtu", file);
  const std::string text = read_text(folder.path() / "tet.vtu");
  EXPECT_THAT(text, HasSubstr(R"(NumberOfPoints="4" NumberOfCells="4")"));
  // sqrt(10 / 2.6 x 2e6 / 500) / (2 pi 20)
  EXPECT_THAT(text, HasSubstr(R"("frequencies_hz" NumberOfTuples="3" format="ascii">0.98703)"));
  // The size of 48 bytes, eleven zeros, and -2 m, a tenth of the body.
  EXPECT_THAT(text, HasSubstr(R"("mode_3" NumberOfComponents="3" format="binary">MA)" +
                              std::string(71, 'A') + "MA=<"));
}

}  // namespace
}  // namespace undula::test
