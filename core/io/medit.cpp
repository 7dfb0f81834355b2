#include "core/io/medit.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

namespace undula::io {
namespace {

enum class Kind : std::uint8_t { dimension, nodes, lines, faces, tets, unsupported, end };

struct Section {
  std::string_view keyword;
  int code;  ///< In a binary file.
  Kind kind;
  int node_count = 0;
  int corners = 0;
  std::string_view shape{};
};

constexpr Section unsupported(std::string_view keyword, int code, std::string_view shape) {
  return {keyword, code, Kind::unsupported, 0, 0, shape};
}

constexpr std::array sections{Section{"Dimension", 3, Kind::dimension},
                              Section{"Vertices", 4, Kind::nodes},
                              Section{"Edges", 5, Kind::lines, 2},
                              Section{"EdgesP2", 25, Kind::lines, 3},
                              Section{"Triangles", 6, Kind::faces, 3, 3},
                              Section{"TrianglesP2", 24, Kind::faces, 6, 3},
                              Section{"Quadrilaterals", 7, Kind::faces, 4, 4},
                              Section{"QuadrilateralsQ2", 27, Kind::faces, 9, 4},
                              Section{"Tetrahedra", 8, Kind::tets, 4},
                              Section{"TetrahedraP2", 30, Kind::tets, 10},
                              Section{"End", 54, Kind::end},
                              unsupported("TetrahedraP3", 96, "the 20-node tetrahedron"),
                              unsupported("TetrahedraP4", 97, "the 35-node tetrahedron"),
                              unsupported("Hexahedra", 10, "the hexahedron"),
                              unsupported("Hexaedra", 10, "the hexahedron"),
                              unsupported("HexahedraQ2", 33, "the hexahedron"),
                              unsupported("HexahedraQ3", 98, "the hexahedron"),
                              unsupported("HexahedraQ4", 99, "the hexahedron"),
                              unsupported("Prisms", 9, "the prism (wedge)"),
                              unsupported("Pentahedra", 9, "the prism (wedge)"),
                              unsupported("PrismsP2", 86, "the prism (wedge)"),
                              unsupported("PrismsP3", 102, "the prism (wedge)"),
                              unsupported("PrismsP4", 103, "the prism (wedge)"),
                              unsupported("Pyramids", 49, "the pyramid"),
                              unsupported("PyramidsP2", 87, "the pyramid"),
                              unsupported("PyramidsP3", 100, "the pyramid"),
                              unsupported("PyramidsP4", 101, "the pyramid"),
                              unsupported("Polyhedra", 46, "the polyhedron")};

constexpr std::string_view first_keyword = "MeshVersionFormatted";

/// A binary file begins with the integer 1, in its own byte order.
bool is_binary(const Scanner& file) {
  using namespace std::string_view_literals;
  return file.rest().starts_with("\1\0\0\0"sv) || file.rest().starts_with("\0\0\0\1"sv);
}

class MeditReader {
 public:
  explicit MeditReader(Scanner& file) : file_(file), binary_(is_binary(file)) {}

  RawMesh read() {
    // Many writers leave out End. Without it, faces alone may be what is left of a volume mesh.
    if (!(binary_ ? read_binary() : read_text()) && mesh_.tets.empty()) {
      if (!after_faces_) {
        file_.fail("the file is truncated: it ends with no tets and without 'End'");
      }
      mesh_.warnings.push_back(
          fmt::format("{}: the faces are read as a surface, but there is no 'End', so tets may "
                      "have been cut off",
                      file_.name()));
    }
    return std::move(mesh_);
  }

 private:
  /// Returns whether the file has its End. Like the format's own library, passes over all else
  /// on the way to a known keyword.
  bool read_text() {
    file_.allow_comments();
    if (const std::string_view first = file_.word(); !same_word(first, first_keyword)) {
      file_.fail_expecting("MeshVersionFormatted, as in a Medit file", first);
    }
    for (std::string_view word = file_.word(); !word.empty(); word = file_.word()) {
      const auto* section = std::ranges::find_if(
          sections, [&](const Section& known) { return same_word(known.keyword, word); });
      after_faces_ = section != sections.end() && section->kind == Kind::faces;
      if (section == sections.end()) {
        continue;
      }
      if (section->kind == Kind::end) {
        return true;
      }
      read_section(*section);
      if (const auto next = file_.peek_word(); !next.empty() && !starts_with_letter(next)) {
        file_.word();
        file_.fail(fmt::format("{} has more values than its count allows", section->keyword));
      }
    }
    return false;
  }

  bool read_binary() {
    const std::size_t size = file_.remaining();
    file_.begin_binary();
    file_.set_swapped_bytes(file_.binary<std::int32_t>("the byte-order mark") != 1);
    version_ = file_.binary<std::int32_t>("the format's version");
    if (version_ < 1 || version_ > 4) {
      file_.fail(fmt::format("this is a Medit file of version {}; Undula reads 1 to 4", version_));
    }
    while (file_.remaining() > 0) {
      const auto code = file_.binary<std::int32_t>("a keyword");
      const auto* section = std::ranges::find(sections, code, &Section::code);
      if (section != sections.end() && section->kind == Kind::end) {
        return true;
      }
      const std::int64_t next = binary_integer(version_ >= 3, "the next keyword's position");
      if (section != sections.end()) {
        read_section(*section);
      } else if (next == 0) {
        return true;
      } else if (std::cmp_less(next, size - file_.remaining())) {
        file_.fail(fmt::format("the next keyword's position, {}, points backwards", next));
      } else {
        file_.bytes(next - (size - file_.remaining()), "the next keyword");
      }
    }
    return false;
  }

  std::int64_t binary_integer(bool wide, std::string_view what) {
    return wide ? file_.binary<std::int64_t>(what) : file_.binary<std::int32_t>(what);
  }

  std::int64_t integer(std::string_view what) {
    return binary_ ? binary_integer(version_ == 4, what) : file_.integer(what);
  }

  double coordinate() {
    constexpr std::string_view what = "a coordinate";
    if (!binary_) {
      return file_.real(what);
    }
    return version_ == 1 ? file_.binary<float>(what) : file_.binary<double>(what);
  }

  /// Each record ends in a reference, which labels a region.
  void end_record(std::size_t start) {
    if (binary_) {
      integer("a reference");
      return;
    }
    file_.real("a reference");
    if (file_.straddles_lines(start)) {
      file_.fail_at(start, "this line has the wrong number of values");
    }
  }

  void read_section(const Section& section) {
    if (section.kind == Kind::dimension) {
      dimension_ = binary_ ? binary_integer(false, "the dimension") : integer("the dimension");
      if (dimension_ != 2 && dimension_ != 3) {
        file_.fail(fmt::format("the dimension must be 2 or 3, not {}", dimension_));
      }
      return;
    }
    const std::int64_t count = integer("a count");
    if (section.kind == Kind::unsupported && count != 0) {
      refuse_cell(file_, fmt::format("the cell of '{}'", section.keyword), section.shape);
    }
    checked_count(file_, count, section.keyword);
    for (std::int64_t tag = 1; tag <= count; ++tag) {
      section.kind == Kind::nodes ? read_node(tag) : read_cell(section, tag);
    }
  }

  void read_node(std::int64_t tag) {
    Vector3 position{coordinate()};
    const RawLabel label{tag, file_.place()};
    for (int axis = 1; axis < dimension_; ++axis) {
      position[axis] = coordinate();
    }
    end_record(label.place);
    mesh_.add_node(file_, label, position);
  }

  void read_cell(const Section& section, std::int64_t tag) {
    std::array<std::int64_t, 10> tags{integer("a vertex number")};
    const RawLabel label{tag, file_.place()};
    for (int local = 1; local < section.node_count; ++local) {
      tags[local] = integer("a vertex number");
    }
    end_record(label.place);
    const auto nodes = std::span(tags).first(section.node_count);
    if (section.kind == Kind::tets) {
      mesh_.add_tet(file_, label, nodes);
    } else if (section.kind == Kind::faces) {
      mesh_.add_face(file_, label, nodes, section.corners);
    } else {
      mesh_.leave_out(file_);
    }
  }

  Scanner& file_;
  RawMesh mesh_;
  bool binary_;
  bool after_faces_ = false;  ///< Whether faces are the last thing in the text so far.
  int version_ = 0;           ///< Of a binary file: 2 widens reals, 3 positions and 4 integers.
  std::int64_t dimension_ = 3;
};

}  // namespace

bool looks_like_medit(Scanner file) {
  file.allow_comments();
  return is_binary(file) || same_word(file.word(), first_keyword);
}

RawMesh read_medit(MeshSources& sources) {
  return MeditReader(sources.first()).read();
}

}  // namespace undula::io
