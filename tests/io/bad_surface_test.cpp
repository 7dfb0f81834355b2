#include <sys/resource.h>

#include <cmath>

#include "tests/io/surface_reading.hpp"
#include "tests/support/text_variants.hpp"

namespace undula::test {
namespace {

using testing::ContainsRegex;
using testing::StartsWith;

/// Caps the address space at 2 GB, unless a sanitizer needs more for itself.
class BadSurface : public SurfaceTest {
 protected:
  BadSurface() {
    getrlimit(RLIMIT_AS, &before_);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    const rlimit cap{std::min<rlim_t>(before_.rlim_cur, 2'000'000'000), before_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
#endif
  }
  ~BadSurface() override { setrlimit(RLIMIT_AS, &before_); }

  /// A pattern for the start of a message.
  static std::string place_in(const SurfaceSample& file) {
    return "^" + file.name + (file.is_text ? ":[0-9]+: " : ": byte [0-9]+: ");
  }

 private:
  rlimit before_{};
};

SurfaceMesh tet() {
  return {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
          {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
}

TEST_F(BadSurface, TruncationAtEveryLengthIsRefusedWithThePlace) {
  for (const SurfaceSample& file : in_every_format(tet())) {
    if (file.name == "text.obj") {
      continue;
    }
    // Text may go without its last line end, and STL without the name before it.
    const std::size_t spare = file.name == "text.stl" ? 8 : file.is_text ? 1 : 0;
    for (std::size_t length = 1; length < file.contents.size() - spare; ++length) {
      ASSERT_THAT(refusal(file.name, file.contents.substr(0, length)),
                  ContainsRegex("^" + file.name + ":( byte )?[0-9]+: "))
          << length;
    }
  }
}

TEST_F(BadSurface, ATruncatedObjWhichCountsNothingIsRefusedOrSaidToBeOpen) {
  const std::string text = obj_text(tet());
  for (std::size_t length = 0; length < text.size() - 1; ++length) {
    const std::string message = refusal("a.obj", text.substr(0, length));
    if (message == "accepted") {
      ASSERT_THAT(read_solid(folder.path() / "a.obj").warnings,
                  testing::Contains(testing::HasSubstr("is open")));
    } else {
      ASSERT_THAT(message, StartsWith("a.obj:"));
    }
  }
}

TEST_F(BadSurface, ACoordinateThatIsNotFiniteIsRefusedWithThePlace) {
  for (const double value : {std::nan(""), -HUGE_VAL}) {
    SurfaceMesh mesh = tet();
    mesh.vertices[2][1] = value;
    for (const SurfaceSample& file : in_every_format(mesh)) {
      EXPECT_THAT(refusal(file.name, file.contents),
                  ContainsRegex(place_in(file) + ".*not finite"));
    }
  }
}

TEST_F(BadSurface, AVertexOutOfRangeIsRefusedWithThePlace) {
  for (const std::int32_t vertex : {4, -9, 2'000'000'000}) {
    SurfaceMesh mesh = tet();
    mesh.triangles[3][1] = vertex;
    for (const SurfaceSample& file : {SurfaceSample{"a.obj", obj_text(mesh), true},
                                      {"a.off", off_text(mesh), true},
                                      {"a.ply", ply_text(mesh), true},
                                      {"b.off", off_binary(mesh)},
                                      {"b.ply", ply_binary(mesh, std::endian::big)}}) {
      EXPECT_THAT(refusal(file.name, file.contents), ContainsRegex(place_in(file) + ".*vertex"));
    }
  }
}

TEST_F(BadSurface, ARefusalNamesFilePlaceAndCause) {
  const std::string ply = ply_text(tet());
  const std::string off = off_text(tet());
  const std::string stl = stl_text(tet());
  const std::string huge = "\x7F\xFF\xFF\xFF";
  const std::vector<std::pair<std::string, std::string>> cases{
      {stl_binary(tet()).replace(80, 4, "\xFF\xFF\xFF\xFF"),
       "a.stl: byte 80: the file is truncated: the header counts 4294967295 facets, and 4 follow"},
      {replaced(stl, "outer loop", "outer loop vertex 0 0"),
       "a.stl:4: expected a coordinate, found 'vertex'"},
      {replaced(stl, "endloop", "endfacet"), "a.stl:7: expected 'endloop', found 'endfacet'"},
      {"solid\nendsolid\n", "a.stl: the file has no faces"},
      {"\xFF\xFEs", "a.stl:1: the file is saved as UTF-16"},
      {replaced(ply, "vertex 4", "vertex 4000000000"),
       "a.ply:4: 4000000000 'vertex' elements cannot fit"},
      {replaced(ply, "face 4", "face -4"), "a.ply:11: the number of 'face' elements is negative"},
      {replaced(ply, "\n2 0 1", "\n999999999 0 1"),
       "a.ply:19: 999999999 values of a list cannot fit"},
      {replaced(ply, "3 0 2 1 7", "3 0 2 1"), "a.ply:20: the line does not hold the values"},
      {replaced(ply, "3 0 2 1", "3 0 2.5 1"), "a.ply:20: a vertex number cannot be 2.5"},
      {replaced(ply, "float64", "half"), "a.ply:7: 'half' is not a PLY type"},
      {replaced(ply, "float x", "float u"), "a.ply:4: a vertex needs the properties x, y and z"},
      {replaced(ply, "ascii", "utf8"), "a.ply:2: the format 'utf8' is not ascii"},
      {replaced(ply, "vertex_indices", "corners"), "a.ply: the file has no faces"},
      {off, "a.ply:1: a PLY file begins with 'ply', and not 'OFF'"},
      {replaced(off, "4 4 0", "4 4000000000 0"), "a.off:2: 4000000000 faces cannot fit"},
      {off_binary(tet()).replace(12, 4, huge), "a.off: byte 12: 2147483647 vertices cannot fit"},
      {replaced(off, "3 0 2 1", "4 0 2 1"), "a.off:7: the face does not list its 4 vertices"},
      {"OFF\n3 1 0\n0 0\n1 0\n0 1\n3 0 1 2\n", "a.off:3: a vertex needs 3 coordinates"},
      {"nOFF 2\n3 1 0\n", "a.off:1: the vertices have 2 dimensions"},
      {"4OFF\n1 0 0\n1 1 1 0\n", "a.off:3: the vertex is at infinity"},
      {"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "a.obj: no triangle has any area"},
      {"v 0 0 0\nv 1 0 0\nv 0 1e200 0\nf 1 2 3\n",
       "a.obj: face 0, counted from 0, has the coordinate 1e+200"},
      {"v 0 0 0\nf" + replaced(std::string(10'001, '1'), "1", " 1"),
       "a.obj:2: a face has more than the limit of 10000"}};
  for (const auto& [contents, message] : cases) {
    EXPECT_THAT(refusal(message.substr(0, message.find(':')), contents), StartsWith(message));
  }
}

}  // namespace
}  // namespace undula::test
