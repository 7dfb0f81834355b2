#include "core/io/tetgen.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "core/io/contents.hpp"

namespace undula::io {
namespace {

/// [node of TetMesh] Its place in TetGen's order, whose edges are 23, 03, 01, 12, 13 and 02.
constexpr std::array<int, 10> tetgen_order{0, 1, 2, 3, 6, 7, 9, 5, 8, 4};

/// The values on a line, between spaces or commas and before any comment.
class Row {
 public:
  Row(const Scanner& file, std::string_view line)
      : file_(file), rest_(line.substr(0, line.find('#'))) {}

  std::string_view word() {
    // Between digits a comma may be a decimal mark, so it separates only in a row without spaces.
    const std::string_view separators = commas_only_ ? "," : " \t";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t,"), rest_.size()));
    std::string_view text = rest_.substr(0, rest_.find_first_of(separators));
    rest_.remove_prefix(text.size());
    text.remove_suffix(text.ends_with(',') ? 1 : 0);
    return trimmed(text);
  }

  std::int64_t integer(std::string_view what) { return file_.to_integer(needed(what), what); }
  double real(std::string_view what) { return file_.to_real(needed(what), what); }

  std::int64_t integer_or(std::int64_t usual, std::string_view what) {
    const std::string_view text = word();
    return text.empty() ? usual : file_.to_integer(text, what);
  }

 private:
  std::string_view needed(std::string_view what) {
    const std::string_view text = word();
    if (text.empty()) {
      file_.fail(fmt::format("the line ends where {} should be", what));
    }
    return text;
  }

  const Scanner& file_;
  std::string_view rest_;
  bool commas_only_ = trimmed(rest_).find_first_of(" \t") == std::string_view::npos;
};

/// Attributes and markers after the values are passed over, whether or not a header declares them.
class TableReader {
 public:
  TableReader(MeshSources& sources, Scanner& file, RawMesh& mesh, bool vega)
      : lines_(sources, file, "#"), mesh_(mesh), vega_(vega) {}

  Scanner& file() const { return lines_.file(); }

  std::string_view next_line() {
    while (true) {
      const std::string_view line = lines_.next();
      const std::string_view keyword = Row(file(), line).word();
      if (!vega_ || !same_word(keyword, "*INCLUDE")) {
        return line;
      }
      lines_.include(trimmed(line.substr(keyword.size())));
    }
  }

  Row row(std::string_view what) {
    const std::string_view line = next_line();
    if (line.empty()) {
      file().fail_expecting(what, {});
    }
    return {file(), line};
  }

  void read_nodes() {
    Row header = row("the number of nodes");
    const std::int64_t count =
        limited_count(file(), header.integer("the number of nodes"), most_nodes, "nodes");
    if (const std::int64_t dimension = header.integer_or(3, "the dimension"); dimension != 3) {
      file().fail(fmt::format("the nodes have {} coordinates, and a body needs 3", dimension));
    }
    for (std::int64_t index = 0; index < count; ++index) {
      Row values = row("a node");
      const RawLabel label{values.integer("a node's number"), file().place()};
      mesh_.add_node(
          file(), label,
          {values.real("a coordinate"), values.real("a coordinate"), values.real("a coordinate")});
      warn_if_last(values);
    }
  }

  void read_tets() {
    Row header = row("the number of tets");
    const std::int64_t count =
        limited_count(file(), header.integer("the number of tets"), most_tets, "tets");
    const std::int64_t node_count = header.integer_or(4, "the number of nodes in a tet");
    if (node_count != 4 && node_count != 10) {
      refuse_cell(file(), fmt::format("an element of {} nodes", node_count),
                  node_count == 8 ? "the hexahedron" : "not a tet");
    }
    for (std::int64_t index = 0; index < count; ++index) {
      Row values = row("a tet");
      const RawLabel label{values.integer("a tet's number"), file().place()};
      std::array<std::int64_t, 10> listed{};
      for (int local = 0; local < node_count; ++local) {
        listed[local] = values.integer("a node's number");
      }
      std::array<std::int64_t, 10> nodes{};
      std::ranges::transform(tetgen_order, nodes.begin(), [&](int slot) { return listed[slot]; });
      mesh_.add_tet(file(), label, std::span(nodes).first(node_count));
      warn_if_last(values);
    }
  }

  /// Returns the line after a table, which must not be another row.
  std::string_view end_table() {
    const std::string_view line = next_line();
    if (!line.empty() && !(vega_ && line.starts_with('*'))) {
      file().fail("there are more rows than the header counts");
    }
    return line;
  }

 private:
  void warn_if_last(Row& values) {
    if (file().remaining() == 0 && values.word().empty()) {
      mesh_.warn_of_open_end(file());
    }
  }

  SourceLines lines_;
  RawMesh& mesh_;
  bool vega_;
};

}  // namespace

RawMesh read_tetgen(MeshSources& sources) {
  const bool nodes_first = lower_case_extension(sources.path()) == ".node";
  const auto sibling = [&](const char* extension) {
    return std::filesystem::path(sources.path()).replace_extension(extension);
  };
  Scanner& other = sources.open(sources.first(), {sibling(nodes_first ? ".ele" : ".node"),
                                                  sibling(nodes_first ? ".ELE" : ".NODE")});
  RawMesh mesh;
  TableReader nodes(sources, nodes_first ? sources.first() : other, mesh, false);
  nodes.read_nodes();
  nodes.end_table();
  TableReader tets(sources, nodes_first ? other : sources.first(), mesh, false);
  tets.read_tets();
  tets.end_table();
  return mesh;
}

bool looks_like_vega(Scanner file) {
  file.allow_comments();
  return same_word(file.word(), "*VERTICES");
}

RawMesh read_vega(MeshSources& sources) {
  RawMesh mesh;
  TableReader tables(sources, sources.first(), mesh, true);
  for (std::string_view line = tables.next_line(); !line.empty();) {
    const std::string_view keyword = Row(tables.file(), line).word();
    if (same_word(keyword, "*VERTICES")) {
      tables.read_nodes();
      line = tables.end_table();
    } else if (same_word(keyword, "*ELEMENTS")) {
      const std::string_view type = tables.row("an element type").word();
      if (!same_word(type.substr(0, 3), "TET")) {
        refuse_cell(tables.file(), fmt::format("element type '{}'", excerpt(type)),
                    same_word(type, "CUBIC") ? "the hexahedron" : "unknown");
      }
      tables.read_tets();
      line = tables.end_table();
    } else {
      line = tables.next_line();  // Materials, sets and regions.
    }
  }
  return mesh;
}

}  // namespace undula::io
