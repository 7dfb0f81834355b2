#include <unistd.h>

#include <cerrno>
#include <utility>

#include <undula/error.hpp>

#include "core/run/chunk_sizer.hpp"
#include "core/run/npy.hpp"
#include "core/run/output_file.hpp"
#include "core/run/result_folder.hpp"
#include "tests/run/results.hpp"
#include "tests/scene/scenes.hpp"

namespace {
int next_sync_error = 0;
}  // namespace

/// Takes the system's place, to fail once as a full network disk does.
extern "C" int fdatasync(int fildes) {
  errno = std::exchange(next_sync_error, 0);
  return errno != 0 ? -1 : fsync(fildes);
}

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

TEST(Npy, TheHeaderIsWhatNumpySaves) {
  // The first 128 bytes from numpy.save(file, numpy.zeros(201)).
  std::string expected("\x93NUMPY\x01\x00v\x00", 10);
  expected += "{'descr': '<f8', 'fortran_order': False, 'shape': (201,), }";
  expected.resize(127, ' ');
  EXPECT_EQ(npy_header(NpyType::float64, {201}), expected + '\n');
}

TEST(ChunkSizer, GrowsToASecondOfWorkWithinMemory) {
  const auto settled = [](const ChunkLimits& limits, double seconds_per_world) {
    ChunkSizer sizer(limits);
    for (int chunk = 0; chunk < 8; ++chunk) {
      sizer.note(sizer.chunk(), seconds_per_world * static_cast<double>(sizer.chunk()));
    }
    return sizer.chunk();
  };
  ChunkLimits limits{
      .threads = 2, .fitting_worlds = 1'000'000, .state_bytes = 1000, .fair_share = 100'000};
  EXPECT_EQ(settled(limits, 1.0 / 64), 64);
  EXPECT_EQ(settled(limits, 60), 2);  // One for each thread.
  const std::int64_t largest = settled(limits, 1e-9);
  limits.fair_share *= 10;
  EXPECT_EQ(settled(limits, 1e-9), largest);
  limits.gpu = true;
  EXPECT_GT(settled(limits, 60), largest);
  limits.fitting_worlds = 3;
  EXPECT_EQ(settled(limits, 1e-9), 1);
  limits.fixed = 3;
  EXPECT_EQ(settled(limits, 60), 3);
}

TEST(OutputFile, LeavesTheOldFileAloneUnlessItIsFinished) {
  const ScratchFolder folder;
  const auto path = folder.write("a.txt", "old");
  OutputFile(path).append("abandoned");
  EXPECT_THAT(contents_of(folder.path()), ElementsAre(testing::Pair("a.txt", "old")));
  OutputFile file(path);
  file.append("new");
  EXPECT_EQ(read_text(path), "old");
  file.finish();
  EXPECT_THAT(contents_of(folder.path()), ElementsAre(testing::Pair("a.txt", "new")));
}

TEST(OutputFile, NeverVouchesForBytesThatASyncHasLost) {
  const ScratchFolder folder;
  OutputFile file(folder.path() / "a.txt");
  file.append("lost");
  next_sync_error = ENOSPC;
  EXPECT_THROW(file.sync(), Error);
  EXPECT_THROW(file.sync(), Error);
}

TEST(ResultFolder, OverwritingRemovesOnlyResultsAndOnlyWhenClaimed) {
  const ScratchFolder scratch;
  const auto out = scratch.path() / "out";
  create_directory(out);
  scratch.write("modal_outside.npy", "");
  scratch.write("out/run.json",
                R"({"files": ["modal_old.npy", "notes.txt", "../modal_outside.npy"]})");
  for (const char* name : {"modal_old.npy", "modal_fit.npy", "notes.txt", "energy.npy.partial"}) {
    scratch.write(std::string("out/") + name, "");
  }
  ResultFolder folder(out, IfTaken::overwrite, {});
  EXPECT_EQ(contents_of(out).size(), 5U);
  folder.claim(0);
  EXPECT_THAT(contents_of(out), ElementsAre(Key("modal_fit.npy"), Key("notes.txt")));
  EXPECT_TRUE(exists(scratch.path() / "modal_outside.npy"));
}

TEST(ResultFolder, IsRefusedForResultsButNotForOtherFiles) {
  const ScratchFolder scratch;
  const auto open = [&] { ResultFolder(scratch.path(), IfTaken::refuse, {"modal_ball.npy"}); };
  scratch.write("scene.toml", "");
  EXPECT_NO_THROW(open());
  scratch.write("modal_ball.npy", "");
  EXPECT_THAT(refusal_of(open), HasSubstr("already holds results (modal_ball.npy)"));
  EXPECT_THAT(
      refusal_of([&] { ResultFolder(scratch.path() / "scene.toml/a", IfTaken::refuse, {}); }),
      HasSubstr("scene.toml is not a folder"));
}

TEST(ResultFolder, TooLittleSpaceIsRefusedBeforeAnythingIsRemoved) {
  const ScratchFolder scratch;
  scratch.write("summary.csv", "old");
  EXPECT_THAT(refusal_of([&] { ResultFolder(scratch.path(), IfTaken::overwrite, {}).claim(1e20); }),
              HasSubstr("the results need 1e+11 GB"));
  EXPECT_EQ(read_text(scratch.path() / "summary.csv"), "old");
}

TEST(ResultFolder, ARunToResumeIsToldToMakeRoomAndNotToChange) {
  const ScratchFolder scratch;
  scratch.write("run.json", "{}");
  const ResultFolder folder(scratch.path(), IfTaken::resume, {});
  EXPECT_THAT(refusal_of([&] { folder.check_space(1e30); }), testing::HasSubstr("make room"));
}

TEST(ResultFolder, TwoRunsAtOnceNeverShareOne) {
  const ScratchFolder scratch;
  ResultFolder first(scratch.path() / "a/b", IfTaken::number, {});
  ResultFolder second(scratch.path() / "a/b/", IfTaken::number, {});
  first.claim(0);
  second.claim(0);
  EXPECT_EQ(first.path(), scratch.path() / "a/b");
  EXPECT_EQ(second.path(), scratch.path() / "a/b-2");
  EXPECT_THAT(refusal_of([&] { ResultFolder(first.path(), IfTaken::overwrite, {}).claim(0); }),
              HasSubstr("another run is writing"));
}

}  // namespace
}  // namespace undula::test
