// undula_compare_collision [--json] [--quick]
//
// Times collision queries against Embree, one thread each. See docs/collision.md. --json leaves out
// the four-way tree, and --quick takes tiny meshes.

#include <algorithm>
#include <cstdio>
#include <set>
#include <string>

#include <undula/error.hpp>

#include "bench/embree_peer.hpp"
#include "bench/thread_time.hpp"
#include "core/benchmark/bumpy_spheres.hpp"

namespace undula::bench {
namespace {

constexpr int frames = 100;
constexpr int builds = 9;

/// CPU time for each call.
class Timings {
 public:
  template <class Work>
  void time(const Work& work) {
    const double start = thread_milliseconds();
    work();
    milliseconds_.push_back(thread_milliseconds() - start);
  }

  double median() {
    std::ranges::sort(milliseconds_);
    return milliseconds_[milliseconds_.size() / 2];
  }

 private:
  std::vector<double> milliseconds_;
};

ColliderOptions one_thread(TreeKind tree) {
  return {.backend = BackendKind::cpu, .tree = tree, .threads = 1};
}

struct FrameTimings {
  template <class Refit, class Query>
  std::vector<Intersection> run(const Refit& refit, const Query& query) {
    std::vector<Intersection> found;
    frames.time([&] {
      refits.time(refit);
      found = query();
    });
    return found;
  }

  Timings refits;
  Timings frames;
};

/// Medians, in ms.
struct Result {
  std::size_t triangles;  ///< Of one mesh.
  double ours;
  double theirs;
  std::size_t pairs = 0;
  double our_refit = 0;
  double their_refit = 0;
};

Result compare_frames(int cuts, TreeKind tree) {
  const BumpySpheres spheres(cuts);
  const std::array<SurfaceMesh, 2> meshes = spheres.meshes(0);
  std::vector<float> coordinates = spheres.coordinates(0);
  EmbreePair embree(meshes, coordinates);
  Collider collider(meshes, one_thread(tree));
  FrameTimings ours;
  FrameTimings theirs;
  std::size_t pairs = 0;
  for (int frame = 1; frame <= frames; ++frame) {
    coordinates = spheres.coordinates(frame);
    std::array<std::vector<Intersection>, 2> found;
    // Whoever goes first finds the new coordinates in the cache, so they alternate.
    for (const int turn : {frame % 2, 1 - frame % 2}) {
      found[turn] = turn == 0 ? ours.run([&] { collider.refit(coordinates); },
                                         [&] { return collider.query({{MeshPair{0, 1}}}); })
                              : theirs.run([&] { embree.refit(coordinates); },
                                           [&] { return embree.query(); });
    }
    if (found[0] != found[1] || found[0].empty()) {
      throw Error("Undula and Embree do not find the same pairs in frame " + std::to_string(frame));
    }
    pairs += found[0].size();
  }
  return {meshes[0].triangles.size(), ours.frames.median(),  theirs.frames.median(), pairs / frames,
          ours.refits.median(),       theirs.refits.median()};
}

Result compare_builds(int cuts) {
  const SurfaceMesh mesh = BumpySpheres(cuts).meshes(0)[0];
  EmbreeMortonTree embree(mesh);
  Collider collider({&mesh, 1}, one_thread(TreeKind::lbvh));
  Timings ours;
  Timings theirs;
  for (int build = 0; build < builds; ++build) {
    ours.time([&] { collider.rebuild(); });
    theirs.time([&] { embree.rebuild(); });
  }
  return {mesh.triangles.size(), ours.median(), theirs.median()};
}

/// The cuts of the spheres' edges.
struct Sizes {
  std::vector<int> frames;
  int build;
};

void print_json(const Sizes& sizes) {
  const auto print = [](const char* job, const Result& result, const char* end) {
    std::printf(R"({"job": "%s", "triangles": %zu, "undula_ms": %g, "embree_ms": %g}%s)", job,
                result.triangles, result.ours, result.theirs, end);
  };
  std::printf(R"({"embree": "%s", "results": [)", RTC_VERSION_STRING);
  for (const int cuts : sizes.frames) {
    Result result = compare_frames(cuts, TreeKind::lbvh);
    result.triangles *= 2;
    print("refit and pairs", result, ",\n");
  }
  print("tree build", compare_builds(sizes.build), "]}\n");
}

void print_table(const Sizes& sizes) {
  std::printf("Refit and all pairs: median ms per frame (of which the refit), one thread each\n");
  std::printf("Triangles  Tree   Pairs   Undula           Embree %-7s Ratio\n", RTC_VERSION_STRING);
  for (const int cuts : sizes.frames) {
    for (const TreeKind tree : {TreeKind::lbvh, TreeKind::aabb4}) {
      const Result result = compare_frames(cuts, tree);
      std::printf("%9zu  %-5s %6zu %8.3f (%.3f) %8.3f (%.3f) %6.2f\n", result.triangles,
                  tree == TreeKind::lbvh ? "lbvh" : "aabb4", result.pairs, result.ours,
                  result.our_refit, result.theirs, result.their_refit, result.theirs / result.ours);
    }
  }
  std::printf("\nBuild, against Embree's Morton builder: median ms\n");
  const Result build = compare_builds(sizes.build);
  std::printf("%9zu  lbvh  %15.1f %16.1f %14.2f\n", build.triangles, build.ours, build.theirs,
              build.theirs / build.ours);
}

}  // namespace
}  // namespace undula::bench

int main(int count, char** words) {
  using namespace undula::bench;
  try {
    std::set<std::string> options(words + 1, words + count);
    const bool json = options.erase("--json") > 0;
    const Sizes sizes = options.erase("--quick") > 0 ? Sizes{{4}, 16} : Sizes{{16, 32, 64}, 224};
    if (!options.empty()) {
      std::fputs("usage: undula_compare_collision [--json] [--quick]\n", stderr);
      return 2;
    }
    (json ? print_json : print_table)(sizes);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
