// Faults in the volume formats other than Gmsh's, all under a cap on memory.

#include <sys/resource.h>

#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/geometry/tet_topology.hpp"
#include "core/io/contents.hpp"
#include "tests/geometry/meshes.hpp"
#include "tests/io/volume_samples.hpp"

namespace undula::test {
namespace {

using testing::HasSubstr;

class BadVolume : public testing::Test {
 protected:
  BadVolume() {
    getrlimit(RLIMIT_AS, &before_);
#ifndef UNDULA_SANITIZED  // A sanitizer reserves terabytes of addresses.
    const rlimit capped{std::min<rlim_t>(2'000'000'000, before_.rlim_max), before_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
#endif
  }
  ~BadVolume() override { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

std::string refusal_of(const Sample& sample) {
  return refusal([&] { parse(sample); });
}

/// Whether a message begins "name:line: " or "name: byte n: ".
bool has_place(const std::string& message) {
  const std::string rest = message.substr(message.find(':') + 1);
  return rest.starts_with(" byte ") || (!rest.empty() && std::isdigit(rest[0]) != 0);
}

/// Changes the named sample of two linear tets.
std::string refusal_after(std::string_view name, std::string_view from, std::string_view to) {
  static const Samples samples = all_samples(two_tets());
  Sample sample =
      *std::ranges::find(samples, name.ends_with(".node") ? "one.ele" : name, &Sample::name);
  std::string& text = name.ends_with(".node") ? sample.node_file : sample.contents;
  text.replace(text.find(from), from.size(), to);
  return refusal_of(sample);
}

/// Abaqus has no counts, and several formats have no closing mark, so not every cut can be known
/// for one. None may change the mesh in silence.
TEST_F(BadVolume, EveryTruncationIsRefusedWithAPlaceOrIsHarmlessOrIsPointedOut) {
  const TetMesh mesh = geometry::to_quadratic(two_tets());
  for (const Sample& whole : all_samples(mesh)) {
    for (const auto file : {&Sample::contents, &Sample::node_file}) {
      for (Sample cut = whole; !(cut.*file).empty() && !whole.name.ends_with(".msh");) {
        (cut.*file).pop_back();
        MeshFile result;
        const std::string message = refusal([&] { result = parse(cut).solid; });
        const bool same = result.mesh.nodes == mesh.nodes && result.mesh.tets == mesh.tets;
        ASSERT_TRUE(message == "(accepted)" ? same || !result.warnings.empty() : has_place(message))
            << whole.name << " cut at " << (cut.*file).size() << ": " << message;
        if (message == "(accepted)" && !same && !whole.name.ends_with(".inp")) {
          ASSERT_THAT(result.warnings, testing::Contains(HasSubstr("cut short"))) << whole.name;
        }
      }
    }
  }
}

TEST_F(BadVolume, BadIndicesCoordinatesAndTetsAreRefusedWithAPlaceInEveryFormat) {
  std::vector<std::pair<TetMesh, std::string>> faults(5, {two_tets(), ""});
  faults[0].first.tets[7] = 5;
  faults[0].second = "which the file does not define";
  faults[1].first.nodes[2][1] = NAN;
  faults[1].second = "not a finite number";
  faults[2].first.nodes[4][0] = -INFINITY;
  faults[2].second = "not a finite number";
  faults[3].first.nodes[4] = {0.5, 0.25, 0.25};
  faults[3].second = "is degenerate";
  faults[4].first.tets[7] = 3;
  faults[4].second = "is degenerate";
  for (const auto& [mesh, cause] : faults) {
    for (const Sample& sample : all_samples(mesh)) {
      const std::string message = refusal_of(sample);
      EXPECT_THAT(message, HasSubstr(cause)) << sample.name;
      EXPECT_TRUE(has_place(message)) << message;
    }
  }
}

struct Fault {
  std::string_view file, from, to, message;
};

void expect_refusals(std::initializer_list<Fault> faults) {
  for (const Fault& fault : faults) {
    EXPECT_THAT(refusal_after(fault.file, fault.from, fault.to), HasSubstr(fault.message));
  }
}

TEST_F(BadVolume, AFaultInTextIsGivenWithItsLine) {
  expect_refusals({
      {"one.node", "1.25e+00", "1,25", "one.node:6: expected a coordinate, found '1,25'"},
      {"one.node", "1.25e+00", "nan", "one.node:6: node 5 has the coordinate nan"},
      {"one.ele", "3 4 5", "3 4", "one.ele:3: the line ends where a node's number should be"},
      {"one.ele", "3 4 5", "3 4 0", "one.ele:3: tet 2 uses node 0"},
      {"body.mesh", "1.25e+00", "1,25", "body.mesh:10: expected a coordinate"},
      {"body.mesh", "3 4 1\n", "3 4\n", "body.mesh:14: this line has the wrong number"},
      {"flat.inp", ", 103\n", "\n", "flat.inp:10: this element should have a number and 4 nodes"},
      {"flat.inp", "*STEP", "*ELGEN", "flat.inp:12: *ELGEN is not supported"},
      {"part.inp", "a, B", "c", "part.inp:14: the instance is of the part 'C'"},
      {"ascii.vtu", "1.25e+00", "x", "ascii.vtu:19: expected a coordinate"},
      {"inline.vtu", "AAAA", "AA!A", "inline.vtu:4: the array's data are not base64"},
      {"raw_zlib.vtu", "ZLib", "LZ4", "raw_zlib.vtu:4: the compressor vtkLZ4DataCompressor is not"},
      {"old.vtk", "UNSTRUCTURED_GRID", "STRUCTURED_POINTS", "old.vtk:4: expected UNSTRUCTURED"},
  });
}

TEST_F(BadVolume, AWrongCountIsRefusedWithoutBeingBelieved) {
  expect_refusals({
      {"one.node", "5 3", "4000000000 3", ":1: 4000000000 nodes are past the limit of 5000000"},
      {"one.ele", "2 4", "2999999 4", "one.ele:3: the file is truncated"},
      {"one.ele", "2 4", "1 4", "one.ele:3: there are more rows than the header counts"},
      {"body.veg", "2 4 0", "-2 4 0", "body.veg:10: the number of tets is negative"},
      {"body.mesh", "\n5\n", "\n4000000000000\n", ":5: 4000000000000 Vertices cannot fit"},
      {"body.mesh", "Tetrahedra 2", "Tetrahedra 1", ":15: Tetrahedra has more values"},
      {"old.vtk", "POINTS 5", "POINTS 4000000000", "4000000000 points cannot fit"},
      {"old.vtk", "POINTS 5", "POINTS 6", "expected value 16 of 18, found 'cells'"},
      {"old.vtk", "10\n4\n", "10\n2000000000\n", "nodes in one cell are past the limit"},
      {"new.vtk", "CELL_TYPES 2", "CELL_TYPES 1", "1 cell types for 2 cells"},
      {"raw.vtu", "Points='5'", "Points='4000000000'", ":3: 4000000000 points are past the limit"},
      {"raw.vtu", "Cells='2'", "Cells='3'", "'offsets' has fewer values"},
      {"raw.vtu", "Cells='2'", "Cells='1'", "'offsets' has more values"},
      {"raw.vtu", "offset='0", "offset='99999", ":4: 99999 bytes of offset"},
  });
}

TEST_F(BadVolume, OtherVolumeCellsAreRefusedByName) {
  expect_refusals({
      {"one.ele", "2 4", "2 8", "hexahedron"},
      {"body.veg", "TET", "CUBIC", "body.veg:9: element type 'CUBIC' is the hexahedron"},
      {"body.mesh", "Hexahedra\n0", "Hexahedra\n1", "'Hexahedra' is the hexahedron"},
      {"body.mesh", "Hexahedra\n0", "Prisms\n1", "prism (wedge)"},
      {"flat.inp", "C3D4", "C3D20R", "flat.inp:9: element type C3D20R is the 20-node hexahedron"},
      {"flat.inp", "C3D4", "C3D6", "6-node wedge"},
      {"old.vtk", "TYPES 2\n10", "TYPES 2\n14", "pyramid"},
      {"old.vtk", "TYPES 2\n10", "TYPES 2\n24", "cell 0 has 4 nodes, but its type, 24, is the"},
      {"ascii.vtu", "\n10\n", "\n42\n", "polyhedron"},
      {"ascii.vtu", "\n10\n", "\n99\n", "cell type 99 is unknown"},
  });
}

TEST_F(BadVolume, CompressedSizesAreCheckedAndABombIsNotInflated) {
  const auto refusal_with = [](std::initializer_list<std::uint64_t> header,
                               const std::string& data) {
    std::string file =
        "<VTKFile type='UnstructuredGrid' header_type='UInt64' compressor='vtkZLibDataCompressor'>"
        "<UnstructuredGrid><Piece NumberOfPoints='4'><Points>\n"
        "<DataArray type='Float64' format='appended' offset='0'/>"
        "</Points></Piece></UnstructuredGrid><AppendedData encoding='raw'>_";
    for (const std::uint64_t value : header) {
      file += as_bytes(value);
    }
    return refusal_of({"a.vtu", file + data + "</AppendedData></VTKFile>"});
  };
  const std::uint64_t huge = std::uint64_t{1} << 40U;
  const std::string bomb = deflated(std::string(1'000'000, '\0'));
  std::string points = deflated(std::string(96, '\0'));
  EXPECT_THAT(refusal_with({1, 96, 0, points.size()}, points), HasSubstr("holds no tets"));
  EXPECT_THAT(refusal_with({huge, 96, 0}, points),
              HasSubstr(":2: 1099511627776 compressed blocks"));
  EXPECT_THAT(refusal_with({1, huge, 0, 9}, points), HasSubstr("in a block are past the limit"));
  EXPECT_THAT(refusal_with({9, 1U << 30U, 0}, points), HasSubstr("in an array are past the limit"));
  EXPECT_THAT(refusal_with({1, 96, 0, huge}, points), HasSubstr("compressed bytes are past"));
  EXPECT_THAT(refusal_with({1, 96, 0, 999}, points),
              HasSubstr("a.vtu:2: the array's data end early"));
  EXPECT_THAT(refusal_with({1, 96, 0, bomb.size()}, bomb), HasSubstr("size is not the header's"));
  EXPECT_THAT(refusal_with({1, 1U << 30U, 0, bomb.size()}, bomb), HasSubstr("has more values"));
  points.back() ^= 1;
  EXPECT_THAT(refusal_with({1, 96, 0, points.size()}, points), HasSubstr("incorrect data check"));
}

using SlowBadVolume = BadVolume;

TEST_F(SlowBadVolume, InstancesCannotMultiplyAPartPastTheLimit) {
  std::string file = "*PART, NAME=a\n*NODE\n";
  for (int node = 1; node <= 3000; ++node) {
    file += std::to_string(node) + ", 0, 0, 0\n";
  }
  file += "*END PART\n";
  for (int instance = 0; instance < 100'000; ++instance) {
    file += "*INSTANCE, PART=a\n*END INSTANCE\n";
  }
  EXPECT_THAT(refusal_of({"a.inp", file}), HasSubstr("more than 5000000 nodes, the limit"));
}

/// A lattice of nearly the most quadratic tets, padded to the most nodes and the most bytes.
TEST_F(SlowBadVolume, TheLargestFileIsReadWithinTheCap) {
  constexpr int cells = 79;
  constexpr int side = 2 * cells + 1;
  constexpr int nodes = 5'000'000;
  constexpr int tets = 6 * cells * cells * cells;
  std::string file;
  file.reserve(io::largest_file);
  const auto put = [&](auto... values) { ((file += as_bytes(values)), ...); };
  put(1, 2, 4, 0, nodes);  // Binary Medit.
  for (int node = 0; node < nodes; ++node) {
    const std::array at{node % side, node / side % side, node / side / side};
    put(1.0 * at[0], 1.0 * at[1], 1.0 * at[2], 0);
  }
  put(30, 0, tets);
  std::array steps{1, side, side * side};
  for (int cell = 0; cell < tets / 6; ++cell) {
    const int a =
        1 + 2 * (cell % cells + side * (cell / cells % cells + side * (cell / cells / cells)));
    do {
      const int b = a + 2 * steps[0];
      const int c = b + 2 * steps[1];
      const int d = c + 2 * steps[2];
      put(a, b, c, d, (a + b) / 2, (b + c) / 2, (a + c) / 2, (a + d) / 2, (b + d) / 2, (c + d) / 2,
          0);
    } while (std::ranges::next_permutation(steps).found);
  }
  put(54);
  file.resize(io::largest_file);
  EXPECT_EQ(io::parse_volume_file("a.meshb", file).solid.mesh.tet_count(), tets);
}

}  // namespace
}  // namespace undula::test
