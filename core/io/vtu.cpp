#include "core/io/vtu.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "core/io/contents.hpp"
#include "core/io/vtk_cells.hpp"
#include "core/io/vtu_array.hpp"

namespace undula::io {
namespace {

/// The XML parser needs memory for each.
constexpr std::int64_t most_tags_and_attributes = 1'000'000;

/// Compression lets a small file list any number of nodes in cells that are then left out.
constexpr std::int64_t most_listed_nodes = 10 * most_tets + most_face_nodes;

class VtuReader {
 public:
  explicit VtuReader(const Scanner& file) : layout_{file} {}

  RawMesh read() {
    parse_markup();
    const pugi::xml_node root = document_.child("VTKFile");
    if (root.empty()) {
      layout_.file.fail("not a VTK XML file: there is no <VTKFile> element");
    }
    read_layout(root);
    const std::string_view kind = root.attribute("type").value();
    if (kind != "UnstructuredGrid" && kind != "PolyData") {
      layout_.at(root).fail(
          fmt::format("the data set is of type '{}'; Undula reads UnstructuredGrid and PolyData",
                      excerpt(kind)));
    }
    for (const pugi::xml_node piece : root.child(std::string(kind).c_str()).children("Piece")) {
      read_points(piece);
      if (kind == "PolyData") {
        mesh_.leave_out(layout_.at(piece),
                        cell_count(piece, "NumberOfVerts") + cell_count(piece, "NumberOfLines"));
        read_cells(piece, "Polys", cell_count(piece, "NumberOfPolys"), vtk_polygon);
        read_cells(piece, "Strips", cell_count(piece, "NumberOfStrips"), vtk_triangle_strip);
      } else {
        read_cells(piece, "Cells", cell_count(piece, "NumberOfCells"), std::nullopt);
      }
      ++mesh_.scope;
    }
    return std::move(mesh_);
  }

 private:
  /// Raw appended data are not XML, so the parser is given what comes before them.
  std::string_view split_off_appended(std::string_view text) {
    const std::size_t tag = text.find("<AppendedData");
    if (tag == std::string_view::npos) {
      return text;
    }
    const std::size_t tag_end = text.find('>', tag);
    const std::size_t underscore = text.find('_', tag_end);
    const std::size_t end = text.rfind("</AppendedData");
    if (end == std::string_view::npos || end < tag_end) {
      layout_.file.window(tag, 0).fail("the file is truncated: <AppendedData> is never closed");
    }
    if (underscore < end) {
      layout_.appended = text.substr(underscore + 1, end - underscore - 1);
    }
    return text.substr(0, tag_end + 1);
  }

  void parse_markup() {
    const Scanner& file = layout_.file;
    const std::string_view markup = split_off_appended(file.rest());
    if (markup.size() + file.remaining() > largest_file) {
      file.fail("the file is past the limit of 1 GiB, in which XML and inline data count twice");
    }
    limited_count(file, std::ranges::count(markup, '<') + std::ranges::count(markup, '='),
                  most_tags_and_attributes, "tags and attributes");
    const std::string_view closing =
        markup.size() < file.remaining() ? "</AppendedData></VTKFile>" : "";
    markup_.reserve(markup.size() + closing.size());
    markup_.append(markup).append(closing);
    // With no conversions, each run of text stays at its offset in the file.
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        markup_.data(), markup_.size(), pugi::parse_cdata, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) {
      throw std::bad_alloc();
    }
    if (result.status != pugi::status_ok) {
      file.window(result.offset, 0)
          .fail(fmt::format("the XML is damaged or truncated: {}", result.description()));
    }
  }

  void read_layout(pugi::xml_node root) {
    const auto choose = [&](pugi::xml_node element, const char* attribute, const char* usual,
                            const char* other) {
      const std::string_view value = element.attribute(attribute).as_string(usual);
      if (value != usual && value != other) {
        layout_.at(element).fail(
            fmt::format("{} must be {} or {}, not '{}'", attribute, usual, other, excerpt(value)));
      }
      return value == other;
    };
    layout_.header_type = {NumberType::unsigned_integer,
                           choose(root, "header_type", "UInt32", "UInt64") ? 8U : 4U,
                           choose(root, "byte_order", "LittleEndian", "BigEndian")};
    layout_.appended_base64 = !choose(root.child("AppendedData"), "encoding", "base64", "raw");
    layout_.compressor = root.attribute("compressor").value();
  }

  std::int64_t cell_count(pugi::xml_node piece, const char* attribute) const {
    return layout_.count(piece, attribute, most_tets + most_other_cells, "cells");
  }

  /// Without a name, the first array of the section.
  pugi::xml_node find_array(pugi::xml_node piece, const char* section,
                            std::string_view name = {}) const {
    for (const pugi::xml_node array : piece.child(section).children("DataArray")) {
      if (name.empty() || same_word(array.attribute("Name").value(), name)) {
        return array;
      }
    }
    layout_.at(piece).fail(fmt::format("the piece has no <{}> with a DataArray{}{}", section,
                                       name.empty() ? "" : " named ", name));
  }

  void read_points(pugi::xml_node piece) {
    const std::int64_t count = layout_.count(piece, "NumberOfPoints", most_nodes, "points");
    if (count == 0) {
      return;
    }
    const pugi::xml_node element = find_array(piece, "Points");
    if (element.attribute("NumberOfComponents").as_int(3) != 3) {
      layout_.at(element).fail("points must have 3 components");
    }
    VtuArray values(layout_, element, "Points");
    for (std::int64_t point = 0; point < count; ++point) {
      const double x = values.real();
      const RawLabel label{point, values.file().place()};
      mesh_.add_node(values.file(), label, {x, values.real(), values.real()});
    }
    values.finish();
  }

  /// Without a common type, an array gives each cell's.
  void read_cells(pugi::xml_node piece, const char* section, std::int64_t count,
                  std::optional<int> common_type) {
    if (count == 0) {
      return;
    }
    VtuArray connectivity(layout_, find_array(piece, section, "connectivity"), "connectivity");
    VtuArray offsets(layout_, find_array(piece, section, "offsets"), "offsets");
    std::optional<VtuArray> types;
    if (!common_type) {
      types.emplace(layout_, find_array(piece, section, "types"), "types");
    }
    std::vector<std::int64_t> nodes;
    std::int64_t offset = 0;
    for (std::int64_t cell = 0; cell < count; ++cell) {
      nodes.resize(vtk_cell_size(offsets.file(), offset, offsets.integer()));
      offset += std::ssize(nodes);
      listed_nodes_ = limited_count(offsets.file(), listed_nodes_ + std::ssize(nodes),
                                    most_listed_nodes, "nodes in all cells");
      for (std::int64_t& node : nodes) {
        node = connectivity.integer();
      }
      const std::int64_t type = types ? types->integer() : common_type.value_or(0);
      add_vtk_cell(mesh_, types ? types->file() : connectivity.file(), type,
                   {cell, connectivity.file().place()}, nodes);
    }
    offsets.finish();
    connectivity.finish();
    if (types) {
      types->finish();
    }
  }

  VtuLayout layout_;
  std::string markup_;
  pugi::xml_document document_;
  RawMesh mesh_;
  std::int64_t listed_nodes_ = 0;
};

}  // namespace

bool looks_like_vtu(Scanner file) {
  constexpr std::size_t longest_prologue = 4096;
  const std::string_view start = file.rest().substr(0, longest_prologue);
  return file.word().starts_with('<') && start.find("<VTKFile") != std::string_view::npos;
}

RawMesh read_vtu(MeshSources& sources) {
  return VtuReader(sources.first()).read();
}

}  // namespace undula::io
