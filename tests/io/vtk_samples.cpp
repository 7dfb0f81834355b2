#include <cstdint>

#include <zlib.h>

#include "tests/io/volume_samples.hpp"

namespace undula::test {
namespace {

using std::to_string;

struct Array {
  std::vector<double> values;
  std::string type;  ///< As the XML format names it.

  std::string text() const {
    std::string result;
    for (const double value : values) {
      result += (type[0] == 'F' ? as_text(value) : to_string(static_cast<int>(value))) + "\n";
    }
    return result;
  }

  std::string bytes(bool big) const {
    const std::size_t width = std::stoul(type.substr(type.find_first_of("1368"))) / 8;
    std::string result;
    for (const double value : values) {
      if (type[0] == 'F') {
        result += width == 4 ? as_bytes(static_cast<float>(value), big) : as_bytes(value, big);
      } else {
        result +=
            as_bytes(static_cast<std::int64_t>(value), big).substr(big ? 8 - width : 0, width);
      }
    }
    return result;
  }
};

struct Grid {
  explicit Grid(const TetMesh& mesh) : connectivity(mesh.tets.begin(), mesh.tets.end()) {
    for (const Vector3& node : mesh.nodes) {
      points.insert(points.end(), node.begin(), node.end());
    }
    for (int tet = 0; tet < mesh.tet_count(); ++tet) {
      offsets.push_back((tet + 1) * mesh.nodes_per_tet);
      types.push_back(mesh.nodes_per_tet == 4 ? 10 : 24);
      counted.push_back(mesh.nodes_per_tet);
      const auto first = mesh.tets.begin() + std::ptrdiff_t{tet} * mesh.nodes_per_tet;
      counted.insert(counted.end(), first, first + mesh.nodes_per_tet);
    }
  }

  std::vector<double> points, connectivity, offsets, types, counted;
};

std::string legacy_file(const TetMesh& mesh, bool has_offsets, bool binary) {
  Grid grid(mesh);
  const auto data = [&](const Array& array) {
    return binary ? array.bytes(true) + "\n" : array.text();
  };
  const std::string metadata =
      "METADATA\nCOMPONENT_NAMES\n\ny\n\nINFORMATION 1\nNAME L2_NORM_RANGE LOCATION vtkDataArray\n"
      "DATA 2 0 1\n\n";
  const std::string cells = to_string(mesh.tet_count());
  std::string file = has_offsets ? "# vtk DataFile Version 5.1\nASCII in a title\n"
                                 : "# vtk DataFile Version 2.0\n\n";
  file += binary ? "BINARY\n" : "ASCII\n";
  file += "DATASET UNSTRUCTURED_GRID\nFIELD FieldData 3\nTIME 1 1 double\n" +
          data({{0.5}, "Float64"}) + metadata + "flags 1 2 bit\n" + (binary ? "\x80\n" : "1 0\n") +
          "names 1 2 string\n" + (binary ? "\xC1x\xC0\n" : "x\n\n");
  file += "POINTS " + to_string(mesh.nodes.size()) + " double\n" + data({grid.points, "Float64"});
  if (has_offsets) {
    grid.offsets.insert(grid.offsets.begin(), 0);
    file += metadata + "CELLS " + to_string(grid.offsets.size()) + " " +
            to_string(mesh.tets.size()) + "\nOFFSETS vtktypeint64\n" +
            data({grid.offsets, "Int64"}) + "CONNECTIVITY vtktypeint32\n" +
            data({grid.connectivity, "Int32"});
  } else {
    file += "cells " + cells + " " + to_string(grid.counted.size()) + "\n" +
            data({grid.counted, "Int32"});
  }
  return file + "CELL_TYPES " + cells + "\n" + data({grid.types, "Int32"}) + "CELL_DATA " + cells +
         "\n";
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    unsigned bits = 0;
    for (std::size_t byte = 0; byte < 3; ++byte) {
      bits = bits << 8U | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
    }
    for (std::size_t digit = 0; digit < 4; ++digit) {
      text += digit <= group.size() ? digits[(bits >> (18 - 6 * digit)) & 63U] : '=';
    }
  }
  return text;
}

struct XmlFlavour {
  std::string name;
  std::string format;                ///< ascii, binary, or the encoding of appended data.
  std::size_t block;                 ///< Bytes; 0 for no compression.
  std::string header;                ///< Its type.
  bool big;                          ///< The byte order.
  std::array<std::string, 4> types;  ///< Of the points, connectivity, offsets and cell types.
};

std::string encoded(const Array& array, const XmlFlavour& flavour) {
  std::string data = array.bytes(flavour.big);
  std::vector<std::size_t> header{data.size()};
  if (flavour.block > 0) {
    header = {0, flavour.block, data.size() % flavour.block};
    std::string blocks;
    for (std::size_t first = 0; first < data.size(); first += flavour.block, ++header[0]) {
      const std::string block = deflated(data.substr(first, flavour.block));
      header.push_back(block.size());
      blocks += block;
    }
    data = blocks;
  }
  const std::string head = Array{{header.begin(), header.end()}, flavour.header}.bytes(flavour.big);
  if (flavour.format == "raw") {
    return head + data;
  }
  return flavour.block > 0 ? base64(head) + base64(data) : base64(head + data);
}

std::string xml_file(const TetMesh& mesh, const XmlFlavour& flavour) {
  const Grid grid(mesh);
  std::string appended;
  const auto element = [&](const std::string& attributes, const Array& array) {
    const std::string start = "<DataArray type='" + array.type + "' " + attributes + " format=";
    if (flavour.format == "ascii" || flavour.format == "binary") {
      return start + "'" + flavour.format + "'>\n" +
             (flavour.format == "ascii" ? array.text() : encoded(array, flavour) + "\n") +
             "<InformationKey><Value>7</Value></InformationKey></DataArray>\n";
    }
    const std::size_t offset = appended.size();
    appended += encoded(array, flavour);
    return start + "'appended' offset='" + to_string(offset) + " '/>\n";
  };
  std::string file = "<?xml version='1.0'?>\n<VTKFile type='UnstructuredGrid' header_type='" +
                     flavour.header + "' byte_order='" + (flavour.big ? "Big" : "Little") +
                     "Endian'" + (flavour.block > 0 ? " compressor='vtkZLibDataCompressor'" : "") +
                     ">\n<UnstructuredGrid><Piece NumberOfPoints='" + to_string(mesh.nodes.size()) +
                     "' NumberOfCells='" + to_string(mesh.tet_count()) + "'>\n<Points>";
  file += element("NumberOfComponents='3'", {grid.points, flavour.types[0]}) + "</Points><Cells>";
  file += element("Name='connectivity'", {grid.connectivity, flavour.types[1]});
  file += element("Name='offsets'", {grid.offsets, flavour.types[2]});
  file += element("Name='types'", {grid.types, flavour.types[3]});
  file += "</Cells></Piece></UnstructuredGrid>\n";
  if (!appended.empty()) {
    file += "<AppendedData encoding='" + flavour.format + "'>\n_" + appended + "\n</AppendedData>";
  }
  return file + "</VTKFile>\n";
}

}  // namespace

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string result(size, '\0');
  compress(reinterpret_cast<Bytef*>(result.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return result.substr(0, size);
}

Samples vtk_samples(const TetMesh& mesh) {
  return {{"old.vtk", legacy_file(mesh, false, false), "# note"},
          {"new.vtk", legacy_file(mesh, true, false), "# note"},
          {"old_binary.vtk", legacy_file(mesh, false, true)},
          {"new_binary.vtk", legacy_file(mesh, true, true)}};
}

Samples vtu_samples(const TetMesh& mesh) {
  const std::vector<XmlFlavour> flavours{
      {"ascii", "ascii", 0, "UInt32", false, {"Float64", "Int32", "Float32", "UInt8"}},
      {"inline", "binary", 0, "UInt32", true, {"Float64", "Int64", "Int16", "Int8"}},
      {"inline_zlib", "binary", 40, "UInt64", false, {"Float64", "UInt16", "UInt32", "UInt8"}},
      {"single", "base64", 0, "UInt64", false, {"Float32", "UInt64", "Int32", "Float64"}},
      {"base64_zlib", "base64", 1U << 20U, "UInt32", true, {"Float64", "Int64", "Int64", "UInt8"}},
      {"raw", "raw", 0, "UInt32", false, {"Float64", "Int32", "Int32", "UInt8"}},
      {"raw_zlib", "raw", 32768, "UInt64", true, {"Float64", "Int64", "Int64", "UInt8"}}};
  Samples samples;
  for (const XmlFlavour& flavour : flavours) {
    samples.push_back({flavour.name + ".vtu", xml_file(mesh, flavour),
                       flavour.format == "ascii" ? "<!-- note -->" : ""});
  }
  return samples;
}

const std::string_view vtk_polygons = R"(# vtk DataFile Version 3.0
cube
ASCII
DATASET POLYDATA
POINTS 8 int
0 0 0 1 0 0 1 1 0 0 1 0 0 0 1 1 0 1 1 1 1 0 1 1
LINES 1 3
2 0 6
POLYGONS 4 20
4 0 1 5 4  4 1 2 6 5  4 2 3 7 6  4 3 0 4 7
TRIANGLE_STRIPS 2 10
4 0 3 1 2  4 4 5 7 6
)";

const std::string_view vtu_polygons = R"(<VTKFile type="PolyData"><PolyData>
<Piece NumberOfPoints="8" NumberOfLines="1" NumberOfPolys="4" NumberOfStrips="2">
<Points><DataArray type="Int8">0 0 0 1 0 0 1 1 0 0 1 0 0 0 1 1 0 1 1 1 1 0 1 1</DataArray></Points>
<Polys><DataArray type="Int8" Name="connectivity">0 1 5 4 1 2 6 5 2 3 7 6 3 0 4 7</DataArray>
<DataArray type="Int8" Name="offsets">4 8 12 16</DataArray></Polys>
<Strips><DataArray type="Int8" Name="connectivity">0 3 1 2 4 5 7 6</DataArray>
<DataArray type="Int8" Name="offsets">4 8</DataArray></Strips>
</Piece></PolyData></VTKFile>
)";

}  // namespace undula::test
