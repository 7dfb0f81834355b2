#include "core/io/gmsh.hpp"

#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/io/gmsh_cells.hpp"

namespace undula::io {
namespace {

constexpr std::string_view versions_read = "Undula reads versions 2.2, 4.0 and 4.1";

/// In version 2, each node's line says how many parametric coordinates it has.
constexpr std::int64_t own_parameters = -1;

class GmshReader {
 public:
  explicit GmshReader(Scanner& file) : file_(file) { file_.allow_comments(); }

  RawMesh read() {
    for (std::string_view word = file_.word(); !word.empty(); word = file_.word()) {
      if (word.starts_with('$')) {
        read_section(word.substr(1));
      } else {
        file_.skip_line_end();  // Gmsh itself ignores text between sections.
      }
    }
    if (version_ == 0) {
      file_.fail_at(0, "not a Gmsh file: there is no $MeshFormat section");
    }
    return std::move(mesh_);
  }

 private:
  void read_section(std::string_view name) {
    const std::string end = "$End" + std::string(name);
    const bool has_nodes = name == "Nodes" || name == "ParametricNodes";
    if (name == "MeshFormat") {
      read_format();
    } else if (name == "NOD") {
      file_.fail(fmt::format("this is a Gmsh file of version 1; {}", versions_read));
    } else if (has_nodes || name == "Elements") {
      if (version_ == 0) {
        file_.fail(fmt::format("${} comes before $MeshFormat", name));
      }
      file_.skip_line_end();
      if (version_ == 2) {
        has_nodes ? read_nodes_2(name != "Nodes") : read_elements_2();
      } else {
        read_blocks_4(has_nodes);
      }
    } else {
      if (!file_.skip_past(end)) {
        file_.fail(fmt::format("the file is truncated: there is no {}", excerpt(end)));
      }
      return;
    }
    file_.expect(end);
  }

  void read_format() {
    const double version = file_.real("the format's version");
    // Versions 2.0 and 2.1 lay out nodes and elements as 2.2 does.
    if (!(version >= 2 && version <= 2.2) && version != 4 && version != 4.1) {
      file_.fail(fmt::format("this is a Gmsh file of version {:.1f}; {}", version, versions_read));
    }
    version_ = static_cast<int>(version);
    early_4_ = version == 4;
    const std::int64_t file_type = file_.integer("0 for text or 1 for binary");
    if (file_type != 0 && file_type != 1) {
      file_.fail(fmt::format("expected 0 for text or 1 for binary, found {}", file_type));
    }
    binary_ = file_type == 1;
    const std::int64_t data_size = file_.integer("the data size");
    if (!binary_) {
      return;
    }
    // The size of a double in version 2, of a size_t in version 4.
    if (data_size != 8 && (version_ == 2 || data_size != 4)) {
      file_.fail(fmt::format("a data size of {} bytes is not supported", data_size));
    }
    wide_sizes_ = version_ == 4 && data_size == 8;
    file_.skip_line();
    file_.begin_binary();
    file_.set_swapped_bytes(false);
    const auto one = file_.binary<std::uint32_t>("the byte-order mark");
    if (one != 1 && one != 1U << 24U) {
      file_.fail("expected the binary integer 1, in either byte order");
    }
    file_.set_swapped_bytes(one != 1);
  }

  std::int64_t read_int(std::string_view what) {
    return binary_ ? file_.binary<std::int32_t>(what) : file_.integer(what);
  }

  std::int64_t read_size(std::string_view what) {
    return binary_ && wide_sizes_ ? file_.binary<std::int64_t>(what) : read_int(what);
  }

  std::int64_t read_tag(std::string_view what) {
    return early_4_ ? read_int(what) : read_size(what);
  }

  double read_real(std::string_view what) {
    return binary_ ? file_.binary<double>(what) : file_.real(what);
  }

  void check_line(std::size_t start, std::string_view thing) const {
    if (!binary_ && file_.straddles_lines(start)) {
      file_.fail_at(start, fmt::format("this line has the wrong number of values for {}", thing));
    }
  }

  GmshCell supported_cell(std::int64_t type) const {
    const std::optional<GmshCell> cell = gmsh_cell(type);
    if (cell && (cell->dimension < 3 || type == 4 || type == 11)) {
      return *cell;
    }
    refuse_cell(file_, fmt::format("element type {}", type),
                cell ? fmt::format("the {}-node {}", cell->node_count, cell->shape) : "unknown");
  }

  /// Returns where the coordinates begin.
  std::size_t read_position(Vector3& position) {
    position[0] = read_real("a coordinate");
    const std::size_t place = file_.place();
    position[1] = read_real("a coordinate");
    position[2] = read_real("a coordinate");
    return place;
  }

  void skip_parameters(std::int64_t count) {
    for (std::int64_t parameter = 0; parameter < count; ++parameter) {
      read_real("a parametric coordinate");
    }
  }

  void read_cell_nodes(const GmshCell& cell, std::int64_t tag, std::size_t place) {
    nodes_.clear();
    for (int local = 0; local < cell.node_count; ++local) {
      nodes_.push_back(read_tag("a node tag"));
    }
    check_line(place, "an element");
    if (cell.dimension == 3) {
      if (cell.node_count == 10) {
        std::swap(nodes_[8], nodes_[9]);  // Gmsh has edge 23 before edge 13.
      }
      mesh_.add_tet(file_, {tag, place}, nodes_);
    } else if (cell.dimension == 2) {
      mesh_.add_face(file_, {tag, place}, nodes_, cell.shape == "triangle" ? 3 : 4);
    } else {
      mesh_.leave_out(file_);
    }
  }

  void read_node(std::int64_t parameters) {
    const RawLabel label{read_int("a node tag"), file_.place()};
    Vector3 position{};
    read_position(position);
    mesh_.add_node(file_, label, position);
    if (parameters == own_parameters) {
      const std::int64_t dimension = read_int("an entity's dimension");
      read_int("an entity tag");
      parameters = dimension < 3 ? dimension : 0;
    }
    skip_parameters(parameters);
    check_line(label.place, "a node");
  }

  void read_nodes_2(bool parametric) {
    const std::int64_t count = checked_count(file_, file_.integer("the number of nodes"), "nodes");
    if (binary_) {
      file_.skip_line();
    }
    for (std::int64_t index = 0; index < count; ++index) {
      read_node(parametric ? own_parameters : 0);
    }
  }

  /// Text gives the type and the number of labels on every line, binary once for a run of cells.
  void read_elements_2() {
    std::int64_t left = checked_count(file_, file_.integer("the number of elements"), "elements");
    if (binary_) {
      file_.skip_line();
    }
    GmshCell cell;
    std::int64_t labels = 0;
    while (left > 0) {
      std::int64_t run = 1;
      if (binary_) {
        cell = supported_cell(read_int("an element type"));
        run = checked_count(file_, read_int("the number of elements"), "elements");
        if (run > left) {
          file_.fail(fmt::format("a block has {} elements, but only {} are left", run, left));
        }
        labels = checked_count(file_, read_int("the number of tags"), "tags");
      }
      for (; run > 0; --run, --left) {
        const std::int64_t tag = read_int("an element tag");
        const std::size_t place = file_.place();
        if (!binary_) {
          cell = supported_cell(read_int("an element type"));
          labels = checked_count(file_, read_int("the number of tags"), "tags");
        }
        for (std::int64_t label = 0; label < labels; ++label) {
          read_int("a tag");
        }
        read_cell_nodes(cell, tag, place);
      }
    }
  }

  /// In version 4, $Nodes and $Elements have the same frame: a block for each entity.
  void read_blocks_4(bool has_nodes) {
    const std::string_view things = has_nodes ? "nodes" : "elements";
    const std::int64_t blocks = checked_count(file_, read_size("the number of blocks"), "blocks");
    const std::int64_t promised = checked_count(file_, read_size("a count"), things);
    const std::size_t header = file_.place();
    if (!early_4_) {
      read_size("the least tag");
      read_size("the greatest tag");
    }
    std::int64_t found = 0;
    for (std::int64_t block = 0; block < blocks; ++block) {
      const std::array entity{read_int("a block's entity"), read_int("a block's entity")};
      const std::int64_t dimension = entity[early_4_ ? 1 : 0];  // The other is its tag.
      if (dimension < 0 || dimension > 3) {
        file_.fail(fmt::format("an entity's dimension must be 0 to 3, not {}", dimension));
      }
      found += has_nodes ? read_node_block_4(dimension) : read_element_block_4();
    }
    if (found != promised) {
      file_.fail_at(header, fmt::format("the header promises {} {}, but the blocks hold {}",
                                        promised, things, found));
    }
  }

  std::int64_t read_node_block_4(std::int64_t dimension) {
    const bool parametric = read_int("0 or 1 for parametric") != 0;
    const std::int64_t count = checked_count(file_, read_size("the number of nodes"), "nodes");
    if (early_4_) {
      for (std::int64_t index = 0; index < count; ++index) {
        read_node(parametric && dimension < 3 ? dimension : 0);
      }
      return count;
    }
    const std::size_t first = mesh_.nodes.size();
    for (std::int64_t index = 0; index < count; ++index) {
      mesh_.add_node(file_, {read_size("a node tag")}, {});
    }
    for (std::int64_t index = 0; index < count; ++index) {
      RawNode& node = mesh_.nodes[first + index];
      node.label.place = read_position(node.position);
      skip_parameters(parametric ? dimension : 0);
      check_line(node.label.place, "a node");
    }
    return count;
  }

  std::int64_t read_element_block_4() {
    const GmshCell cell = supported_cell(read_int("an element type"));
    const std::int64_t count =
        checked_count(file_, read_size("the number of elements"), "elements");
    for (std::int64_t index = 0; index < count; ++index) {
      const std::int64_t tag = read_tag("an element tag");
      read_cell_nodes(cell, tag, file_.place());
    }
    return count;
  }

  Scanner& file_;
  RawMesh mesh_;
  std::vector<std::int64_t> nodes_;
  int version_ = 0;       ///< 2 or 4, once $MeshFormat has been read.
  bool early_4_ = false;  ///< 4.0, whose headers are shorter and whose tags are ints.
  bool binary_ = false;
  bool wide_sizes_ = false;
};

}  // namespace

bool looks_like_gmsh(Scanner file) {
  file.allow_comments();
  const std::string_view first = file.word();
  return first == "$MeshFormat" || first == "$Comments";
}

RawMesh read_gmsh(MeshSources& sources) {
  return GmshReader(sources.first()).read();
}

}  // namespace undula::io
