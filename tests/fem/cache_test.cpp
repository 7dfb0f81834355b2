#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <optional>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/fem/basis_cache.hpp"
#include "core/fem/modal_basis.hpp"
#include "tests/geometry/meshes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

namespace fs = std::filesystem;

bool same_modes(const ModalBasis& a, const ModalBasis& b) {
  return a.eigenvalues == b.eigenvalues && a.surface_modes == b.surface_modes &&
         a.strain_probes == b.strain_probes && a.inertia == b.inertia &&
         a.mode_integrals == b.mode_integrals && a.surface.vertices == b.surface.vertices;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

class BasisCache : public testing::Test {
 protected:
  void SetUp() override { set("UNDULA_CACHE_DIR", folder.path()); }

  void TearDown() override {
    for (const auto& [name, value] : originals_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  void set(const char* name, const fs::path& value) {
    const char* original = std::getenv(name);
    originals_.try_emplace(
        name, original != nullptr ? std::optional<std::string>(original) : std::nullopt);
    setenv(name, value.c_str(), 1);
  }

  ScratchFolder folder;
  TetMesh mesh = make_sphere(1, 2);
  ModalOptions options{.count = 7};  // It cuts a cluster of five.

 private:
  std::map<std::string, std::optional<std::string>> originals_;
};

TEST_F(BasisCache, GivesTheSameBitsColdWarmAndSwitchedOff) {
  const ModalBasis uncached = compute_modes(mesh, {.count = 7, .use_cache = false});
  EXPECT_TRUE(files_in(folder.path()).empty());
  EXPECT_TRUE(same_modes(compute_modes(mesh, options), uncached));
  EXPECT_TRUE(same_modes(compute_modes(mesh, options), uncached));
  EXPECT_EQ(files_in(folder.path()).size(), 1U);
}

TEST_F(BasisCache, IsReadInsteadOfSolvingAgain) {
  ModalBasis marked = compute_modes(mesh, options);
  marked.eigenvalues[0] = 123;
  fem::CacheEntry(fem::discretise(mesh, options.order), options).store(marked);
  EXPECT_EQ(compute_modes(mesh, {.count = 7, .threads = 5}).eigenvalues[0], 123);
}

TEST_F(BasisCache, KeepsAnEntryForEachMeshRatioCountAndOrder) {
  TetMesh nudged = mesh;
  nudged.nodes[0][0] += 1e-15;
  TetMesh reordered = mesh;
  std::rotate(reordered.tets.begin(), reordered.tets.begin() + 10, reordered.tets.end());
  compute_modes(mesh, options);
  compute_modes(nudged, options);
  compute_modes(reordered, options);
  compute_modes(mesh, {.poisson = 0.31, .count = 7});
  compute_modes(mesh, {.count = 8});
  compute_modes(mesh, {.count = 7, .order = 1});
  EXPECT_EQ(files_in(folder.path()).size(), 6U);
}

TEST_F(BasisCache, KeepsAnEntryForEachSetOfFixedNodes) {
  compute_modes(mesh, options);
  for (const char* fix : {"z<-0.1", "z>0.1", "0.1 < z"}) {
    const ModalBasis solved =
        compute_modes_with(mesh, {.count = 7, .use_cache = false}, {.fix = fix});
    EXPECT_TRUE(same_modes(compute_modes_with(mesh, {.count = 7}, {.fix = fix}), solved));
    EXPECT_TRUE(same_modes(compute_modes_with(mesh, {.count = 7}, {.fix = fix}), solved));
  }
  EXPECT_EQ(files_in(folder.path()).size(), 3U);
}

TEST_F(BasisCache, SurvivesAWriterThatIsKilledHalfway) {
  const ModalBasis basis = compute_modes(mesh, {.count = 7, .use_cache = false});
  constexpr rlim_t written = 1000;
  const auto die_writing = [&] {
    const rlimit no_core{0, 0};
    const rlimit small_files{written, written};  // The system kills a process that writes more.
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &small_files);
    std::signal(SIGXFSZ, SIG_DFL);
    compute_modes(mesh, options);
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGXFSZ), "");
  const fs::path half = files_in(folder.path()).at(0);
  EXPECT_EQ(fs::file_size(half), written);
  EXPECT_TRUE(same_modes(compute_modes(mesh, options), basis));
  EXPECT_TRUE(fs::exists(half)) << "it might be another process's work in progress";

  const fs::path stranger = folder.write("notes.tmp", "");
  for (const fs::path& file : {half, stranger}) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(2));
  }
  compute_modes(mesh, {.count = 1});
  EXPECT_FALSE(fs::exists(half));
  EXPECT_TRUE(fs::exists(stranger));
}

TEST_F(BasisCache, NeverShowsHalfAnEntryToProcessesThatShareIt) {
  ModalBasis basis = compute_modes(mesh, options);
  const fem::Discretisation body = fem::discretise(mesh, options.order);
  const fem::CacheEntry entry(body, options);
  std::vector<pid_t> children;
  for (int process = 0; process < 4; ++process) {
    children.push_back(fork());
    if (children.back() == 0) {
      bool sound = true;
      for (int round = 0; round < 25; ++round) {
        entry.store(basis);
        ModalBasis loaded = fem::rigid_basis(body);
        sound = sound && basis.warnings.empty() && entry.load(loaded) && same_modes(loaded, basis);
      }
      _exit(sound ? 0 : 1);
    }
  }
  for (const pid_t child : children) {
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(files_in(folder.path()).size(), 1U);
}

TEST_F(BasisCache, RecomputesAndReplacesADamagedEntry) {
  compute_modes(mesh, {.poisson = 0.2, .count = 7});
  const fs::path other = files_in(folder.path()).at(0);
  std::vector<std::string> damaged{read_text(other), ""};
  fs::remove(other);

  const ModalBasis basis = compute_modes(mesh, options);
  const fs::path entry = files_in(folder.path()).at(0);
  const std::string sound = read_text(entry);
  damaged.push_back(sound.substr(0, sound.size() - 8));
  damaged.push_back(sound + sound);
  // The magic, version, key, probe count, eigenvalues, modes, probes and checksum.
  for (const std::size_t byte :
       {0UL, 8UL, 16UL, 39UL, 40UL, 200UL, sound.size() - 20, sound.size() - 1}) {
    damaged.push_back(sound);
    damaged.back()[byte] ^= 0x40;
  }
  for (const std::string& contents : damaged) {
    folder.write(entry.filename(), contents);
    EXPECT_TRUE(same_modes(compute_modes(mesh, options), basis));
    EXPECT_TRUE(read_text(entry) == sound);
  }
}

TEST_F(BasisCache, OnlyWarnsWhenItCannotBeWritten) {
  const ModalBasis basis = compute_modes(mesh, options);
  EXPECT_TRUE(basis.warnings.empty());
  const fs::path entry = files_in(folder.path()).at(0);
  fs::remove(entry);
  fs::create_directories(entry / "in the way");
  EXPECT_EQ(compute_modes(mesh, options).warnings.size(), 1U);
  EXPECT_EQ(files_in(folder.path()).size(), 1U) << "a temporary file was left";

  set("UNDULA_CACHE_DIR", folder.write("file", "") / "cache");
  const ModalBasis warned = compute_modes(mesh, options);
  EXPECT_TRUE(same_modes(warned, basis));
  EXPECT_THAT(warned.warnings, testing::ElementsAre(testing::HasSubstr("were not cached")));
}

TEST_F(BasisCache, FallsBackOnTheXdgFolderAndThenOnHome) {
  set("UNDULA_CACHE_DIR", "");
  set("HOME", folder.path() / "home");
  set("XDG_CACHE_HOME", folder.path() / "xdg");
  compute_modes(mesh, options);
  EXPECT_EQ(files_in(folder.path() / "xdg/undula").size(), 1U);
  set("XDG_CACHE_HOME", "");
  compute_modes(mesh, options);
  EXPECT_EQ(files_in(folder.path() / "home/.cache/undula").size(), 1U);
  set("HOME", "");
  EXPECT_EQ(compute_modes(mesh, options).warnings.size(), 1U);
}

}  // namespace
}  // namespace undula::test
