#include "tests/io/volume_samples.hpp"

#include <charconv>

#include "core/geometry/tet_topology.hpp"
#include "tests/io/gmsh_writer.hpp"

namespace undula::test {
namespace {

using std::to_string;

/// A row for each node, numbered from `base`, or without numbers if that is negative.
std::string node_rows(const TetMesh& mesh, int base, const std::string& gap,
                      const std::string& end) {
  std::string text;
  for (int node = 0; node < std::ssize(mesh.nodes); ++node) {
    const auto [x, y, z] = mesh.nodes[node];
    text += base < 0 ? "" : to_string(node + base) + gap;
    text.append(as_text(x)).append(gap).append(as_text(y)).append(gap).append(as_text(z) + end);
  }
  return text;
}

std::string tetgen_nodes(const TetMesh& mesh, int base) {
  return to_string(mesh.nodes.size()) + " 3 1 1\n" + node_rows(mesh, base, " ", " 0.5 7\n");
}

std::string tetgen_tets(const TetMesh& mesh, int base) {
  constexpr std::array order{0, 1, 2, 3, 9, 7, 4, 5, 8, 6};  // Edges 23, 03, 01, 12, 13, 02.
  std::string text = to_string(mesh.tet_count()) + " " + to_string(mesh.nodes_per_tet) + " 0\n";
  for (int tet = 0; tet < mesh.tet_count(); ++tet) {
    text += to_string(tet + base);
    for (int local = 0; local < mesh.nodes_per_tet; ++local) {
      text += " " + to_string(mesh.tets[tet * mesh.nodes_per_tet + order[local]] + base);
    }
    text += "\n";
  }
  return text;
}

std::string binary_medit(const TetMesh& mesh, int version, bool big) {
  const auto integer = [&](std::int64_t value, bool wide) {
    return wide ? as_bytes(value, big) : as_bytes(static_cast<std::int32_t>(value), big);
  };
  std::string file = integer(1, false) + integer(version, false);
  const auto add_section = [&](int code, const std::string& body) {
    file += integer(code, false);
    file += integer(std::ssize(file) + (version >= 3 ? 8 : 4) + std::ssize(body), version >= 3);
    file += body;
  };
  add_section(3, integer(3, false));
  std::string body = integer(std::ssize(mesh.nodes), version == 4);
  for (const Vector3& node : mesh.nodes) {
    for (const double value : node) {
      body += version == 1 ? as_bytes(static_cast<float>(value), big) : as_bytes(value, big);
    }
    body += integer(0, version == 4);
  }
  add_section(4, body);
  add_section(13, integer(1, version == 4) + integer(1, version == 4));  // Corners.
  body = integer(mesh.tet_count(), version == 4);
  for (int slot = 0; slot < std::ssize(mesh.tets); ++slot) {
    body += integer(mesh.tets[slot] + 1, version == 4);
    body += (slot + 1) % mesh.nodes_per_tet == 0 ? integer(0, version == 4) : "";
  }
  add_section(mesh.nodes_per_tet == 4 ? 8 : 30, body);
  return file + integer(54, false) + integer(0, version >= 3);
}

}  // namespace

std::string as_text(double number) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr};
}

Samples tetgen_samples(const TetMesh& mesh) {
  return {{"zero.ele", tetgen_tets(mesh, 0), "# note", tetgen_nodes(mesh, 0)},
          {"one.ele", tetgen_tets(mesh, 1), "# note", tetgen_nodes(mesh, 1)}};
}

Samples vega_samples(const TetMesh& mesh) {
  return {{"body.veg",
           "*VERTICES\n" + tetgen_nodes(mesh, 1) + "*ELEMENTS\nTET\n" + tetgen_tets(mesh, 1) +
               "*MATERIAL soft\nENU, 1000, 1e7, 0.45\n*SET some\n1, 2\n*REGION\nsome, soft\n",
           "# note"}};
}

Samples medit_samples(const TetMesh& mesh) {
  std::string text = "MeshVersionFormatted 2\nDimension\n3\nVertices\n" +
                     to_string(mesh.nodes.size()) + "\n" + node_rows(mesh, -1, " ", " 0\n") +
                     "Corners 1\n1\n" +
                     (mesh.nodes_per_tet == 4 ? "Tetrahedra " : "TetrahedraP2 ") +
                     to_string(mesh.tet_count()) + "\n";
  for (int slot = 0; slot < std::ssize(mesh.tets); ++slot) {
    text += to_string(mesh.tets[slot] + 1) + ((slot + 1) % mesh.nodes_per_tet == 0 ? " 1\n" : " ");
  }
  return {{"body.mesh", text + "Hexahedra\n0\nEnd\n", "# Vertices 9"},
          {"single.meshb", binary_medit(mesh, 1, false)},
          {"two.meshb", binary_medit(mesh, 2, true)},
          {"three.meshb", binary_medit(mesh, 3, false)},
          {"four.meshb", binary_medit(mesh, 4, true)}};
}

Samples abaqus_samples(const TetMesh& mesh) {
  std::string elements;
  for (int slot = 0; slot < std::ssize(mesh.tets); ++slot) {
    const int local = slot % mesh.nodes_per_tet;
    elements += local == 0 ? to_string(slot + 1) : "";
    elements += (local == 7 ? ",\n" : ", ") + to_string(mesh.tets[slot] + 100);
    elements += local + 1 == mesh.nodes_per_tet ? "\n" : "";
  }
  const std::string nodes = node_rows(mesh, 100, ", ", "\n");
  const std::string count = to_string(mesh.nodes_per_tet);
  return {{"flat.inp",
           "*HEADING\nA, title\n*NODE, NSET=all\n" + nodes + "*ELEMENT, TYPE=C3D" + count + "\n" +
               elements + "*STEP\n*NODE PRINT\nU\n",
           "** *NODE"},
          {"part.inp",
           "*Part, name=\"A, b\"\n*Node,\n" + nodes + "*Element, elset=e,\n type = c3d" + count +
               "h\n" + elements +
               "*End Part\n*Assembly, name=all\n*Instance, name=i, part=\"a, B\"\n*End Instance\n"
               "*End Assembly\n",
           "** note"}};
}

Samples all_samples(const TetMesh& mesh) {
  Samples all;
  for (const auto write :
       {tetgen_samples, vega_samples, medit_samples, abaqus_samples, vtk_samples, vtu_samples}) {
    for (Sample& sample : write(mesh)) {
      all.push_back(std::move(sample));
    }
  }
  for (const int version : {2, 4}) {
    all.push_back({to_string(version) + ".msh", GmshWriter(mesh, {"", version}).text(), "# note"});
  }
  return all;
}

io::VolumeFile parse(const Sample& sample) {
  return io::parse_volume_file(sample.name, sample.contents,
                               [&](const std::filesystem::path&) { return sample.node_file; });
}

TetMesh two_tets() {
  return {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1.25}}, {0, 1, 2, 3, 1, 2, 3, 4}};
}

std::vector<std::string> small_files(Samples (*samples)(const TetMesh&)) {
  std::vector<std::string> files;
  for (const TetMesh& mesh : {two_tets(), geometry::to_quadratic(two_tets())}) {
    for (const Sample& sample : samples(mesh)) {
      files.push_back(sample.node_file.empty() ? sample.contents
                                               : sample.node_file + '\0' + sample.contents);
    }
  }
  return files;
}

const std::string_view abaqus_assembly = R"(*Part, name=Tet
*System
0, 0, 0, 1, 0, 0
0, 1, 0
*Node
1
2, 1.
3, , 1.
4, 0, 0, 1., 0, 0, 1
*Element, type=C3D4
1, 1, 2, 3, 4
*Element, type=S3R
2, 1, 2, 3
*End Part
*Part, name=Empty
*End Part
*Assembly, name=Assembly
*Instance, name=Moved, part=Tet
5., 0., 0.
*End Instance
*Instance, name=Turned, part=Tet
2., 0., 0.
1., 0., 0., 1., 0., 3., 90.
*End Instance
*Instance, name=Own, part=Empty
0., 0., 9.
*Node, system=C
1, 0, 0, 0
2, 1, 0, 0
3, 1, 90, 0
*Node, system=S
4, 1, 0, 90
*Element, type=DC3D4
1, 1, 2, 3, 4
*End Instance
*Element, type=CONN3D2
1, Moved.1, Turned.1
*End Assembly
)";

}  // namespace undula::test
