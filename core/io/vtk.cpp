#include "core/io/vtk.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/io/vtk_cells.hpp"
#include "core/io/vtk_numbers.hpp"

namespace undula::io {
namespace {

constexpr std::array<std::pair<std::string_view, int>, 4> polygonal_sections{
    {{"VERTICES", vtk_poly_vertex},
     {"LINES", vtk_poly_line},
     {"POLYGONS", vtk_polygon},
     {"TRIANGLE_STRIPS", vtk_triangle_strip}}};

constexpr std::array<std::string_view, 12> keywords{
    "POINTS",   "CELLS",           "CELL_TYPES", "CONNECTIVITY", "VERTICES",   "LINES",
    "POLYGONS", "TRIANGLE_STRIPS", "FIELD",      "METADATA",     "POINT_DATA", "CELL_DATA"};

/// Bits take less than a byte each, so the bytes left are no bound; this one prevents overflow.
constexpr std::int64_t most_tuples = 100'000'000;

/// A cursor in one array, which is read where it lies in the file.
struct Numbers {
  Scanner file;
  NumberType type;
  bool binary;
  std::int64_t left;

  double real(std::string_view what) {
    --left;
    return binary ? type.to_real(file.bytes(type.width, what)) : file.real(what);
  }

  std::int64_t integer(std::string_view what) {
    if (left-- == 0) {
      file.fail(fmt::format("the array has ended where {} should be: a count is wrong", what));
    }
    return binary ? type.to_integer(file.bytes(type.width, what), file)
                  : type.parse_integer(file.word(), file, what);
  }
};

/// Before version 5 there are no offsets, and each cell's nodes follow their number.
struct CellList {
  std::int64_t count;
  std::optional<Numbers> offsets;
  Numbers nodes;
};

class VtkReader {
 public:
  explicit VtkReader(Scanner& file) : file_(file) {}

  RawMesh read() {
    read_header();
    std::optional<CellList> cells;
    // The attributes come after all the geometry, and are not read.
    for (std::string_view word = file_.word();
         !word.empty() && !same_word(word, "POINT_DATA") && !same_word(word, "CELL_DATA");
         word = file_.word()) {
      const auto* polygonal = std::ranges::find_if(
          polygonal_sections, [&](const auto& section) { return same_word(section.first, word); });
      if (same_word(word, "POINTS")) {
        read_points();
      } else if (same_word(word, "FIELD")) {
        skip_field();
      } else if (same_word(word, "CELLS")) {
        cells = cell_list();
      } else if (same_word(word, "CELL_TYPES") && cells) {
        if (const std::int64_t types = count("cell types"); types != cells->count) {
          file_.fail(fmt::format("there are {} cell types for {} cells", types, cells->count));
        }
        Numbers types = numbers(cells->count, {});
        add_cells(*cells, &types, 0);
        cells.reset();
        if (!binary_ && mesh_.left_out > 0) {  // Cut short, a tet's 24 is a poly-vertex's 2.
          mesh_.warn_of_open_end(file_);
        }
      } else if (polygonal != polygonal_sections.end()) {
        add_cells(cell_list(), nullptr, polygonal->second);
        if (!binary_) {
          mesh_.warn_of_open_end(file_);
        }
      } else {
        file_.fail_expecting("a section such as POINTS or CELLS", word);
      }
    }
    if (cells) {
      file_.fail("the file is truncated: CELLS has no CELL_TYPES");
    }
    return std::move(mesh_);
  }

 private:
  /// The title is free text, and may be blank.
  void read_header() {
    if (!looks_like_vtk(file_)) {
      file_.fail("not a legacy VTK file: it does not begin with '# vtk DataFile Version'");
    }
    file_.line();
    file_.allow_comments();
    for (bool title = true;; title = false) {
      const std::string_view word = file_.word();
      binary_ = same_word(word, "BINARY");
      if ((binary_ || same_word(word, "ASCII")) && same_word(file_.peek_word(), "DATASET")) {
        break;
      }
      if (!title) {
        file_.fail_expecting("ASCII or BINARY, and then DATASET", word);
      }
      file_.skip_line_end();
    }
    file_.word();
    const std::string_view kind = file_.word();
    if (!same_word(kind, "UNSTRUCTURED_GRID") && !same_word(kind, "POLYDATA")) {
      file_.fail_expecting("UNSTRUCTURED_GRID or POLYDATA (other grids hold hexahedra)", kind);
    }
    if (binary_) {
      file_.begin_binary();
    }
  }

  std::int64_t count(std::string_view things) {
    return checked_count(file_, file_.integer(fmt::format("the number of {}", things)), things);
  }

  NumberType number_type() {
    const std::string_view name = file_.word();
    const std::optional<NumberType> type = vtk_number_type(name);
    if (!type) {
      file_.fail_expecting("a number type such as float", name);
    }
    return *type;
  }

  /// Moves past an array whose heading has been read.
  Numbers numbers(std::int64_t length, const NumberType& type) {
    if (binary_) {
      file_.skip_line();
    }
    const Numbers array{file_, type, binary_, length};
    if (binary_) {
      file_.bytes(length * type.width, "the rest of an array");
    }
    for (std::int64_t index = 0; !binary_ && index < length; ++index) {
      if (const std::string_view word = file_.word(); word.empty() || is_keyword(word)) {
        file_.fail_expecting(fmt::format("value {} of {}", index + 1, length), word);
      }
    }
    skip_metadata();
    return array;
  }

  static bool is_keyword(std::string_view word) {
    return starts_with_letter(word) &&
           std::ranges::any_of(keywords, [&](auto keyword) { return same_word(keyword, word); });
  }

  /// Whether the next line is a section's, or reads "name components tuples type". The blank line
  /// that ends metadata is no guide, since a component's name may be blank too.
  bool at_heading() {
    Scanner ahead = file_;
    Scanner words("", ahead.line());
    const std::string_view first = words.word();
    const std::array others{words.word(), words.word(), words.word()};
    return first.empty() || first == "NULL_ARRAY" || (is_keyword(first) && !others[0].empty()) ||
           (first != "NAME" && (vtk_number_type(others[2]) || is_string_or_bit(others[2])));
  }

  static bool is_string_or_bit(std::string_view type) {
    return same_word(type, "string") || same_word(type, "utf8_string") || same_word(type, "bit");
  }

  void skip_to_heading() {
    while (!at_heading()) {
      file_.line();
    }
  }

  void skip_metadata() {
    if (same_word(file_.peek_word(), "METADATA")) {
      file_.word();
      skip_to_heading();
    }
  }

  void skip_field() {
    file_.word();
    for (std::int64_t arrays = count("arrays"); arrays > 0; --arrays) {
      if (file_.word() == "NULL_ARRAY") {
        continue;
      }
      const std::int64_t components = count("components");
      const std::int64_t tuples = file_.integer("the number of tuples");
      const std::int64_t length = components * limited_count(file_, tuples, most_tuples, "tuples");
      const std::string_view type = file_.peek_word();
      if (!is_string_or_bit(type)) {
        numbers(length, number_type());
        continue;
      }
      file_.line();
      if (binary_) {
        file_.skip_line();
        same_word(type, "bit") ? skip_bytes((length + 7) / 8) : skip_binary_strings(length);
      }
      skip_to_heading();
    }
  }

  void skip_bytes(std::uint64_t length) { file_.bytes(length, "the rest of an array"); }

  /// The top two bits of a string's length say whether it takes 8, 4, 2 or 1 bytes.
  void skip_binary_strings(std::int64_t strings) {
    for (; strings > 0; --strings) {
      const unsigned first = file_.binary<std::uint8_t>("a string's length");
      std::uint64_t length = first & 0x3FU;
      for (unsigned byte = 1; byte < 8U >> (first >> 6U); ++byte) {
        length = length << 8U | file_.binary<std::uint8_t>("a string's length");
      }
      skip_bytes(length);
    }
  }

  void read_points() {
    const std::int64_t points = count("points");
    Numbers values = numbers(3 * points, number_type());
    for (std::int64_t point = 0; point < points; ++point) {
      const double x = values.real("a coordinate");
      const RawLabel label{point, values.file.place()};
      mesh_.add_node(values.file, label,
                     {x, values.real("a coordinate"), values.real("a coordinate")});
    }
  }

  CellList cell_list() {
    const std::int64_t cells = count("cells");
    const std::int64_t length = count("values in the cells");
    if (!same_word(file_.peek_word(), "OFFSETS")) {
      return {cells, std::nullopt, numbers(length, {})};
    }
    file_.word();
    Numbers offsets = numbers(cells, number_type());
    if (const std::string_view word = file_.word(); !same_word(word, "CONNECTIVITY")) {
      file_.fail_expecting("CONNECTIVITY", word);
    }
    if (cells > 0 && offsets.integer("an offset") != 0) {
      offsets.file.fail("the first offset must be 0");
    }
    return {std::max<std::int64_t>(cells - 1, 0), offsets, numbers(length, number_type())};
  }

  /// Without `types`, every cell is of `common_type`.
  void add_cells(CellList cells, Numbers* types, int common_type) {
    Numbers& sizes = cells.offsets ? *cells.offsets : cells.nodes;
    std::vector<std::int64_t> nodes;
    std::int64_t offset = 0;
    for (std::int64_t cell = 0; cell < cells.count; ++cell) {
      nodes.resize(vtk_cell_size(sizes.file, offset, sizes.integer("a cell's size")));
      offset += cells.offsets ? std::ssize(nodes) : 0;
      for (std::int64_t& node : nodes) {
        node = cells.nodes.integer("a point's number");
      }
      const std::int64_t type = types != nullptr ? types->integer("a cell type") : common_type;
      add_vtk_cell(mesh_, types != nullptr ? types->file : cells.nodes.file, type,
                   {cell, cells.nodes.file.place()}, nodes);
    }
    if (cells.nodes.left > 0) {
      cells.nodes.file.fail(fmt::format("{} values are left after the last cell: a count is wrong",
                                        cells.nodes.left));
    }
  }

  Scanner& file_;
  RawMesh mesh_;
  bool binary_ = false;
};

}  // namespace

bool looks_like_vtk(Scanner file) {
  for (std::string_view line = file.line(); line.starts_with('#'); line = file.line()) {
    Scanner words("", line.substr(1));
    if (same_word(words.word(), "vtk") && same_word(words.word(), "DataFile")) {
      return true;
    }
  }
  return false;
}

RawMesh read_vtk(MeshSources& sources) {
  return VtkReader(sources.first()).read();
}

}  // namespace undula::io
