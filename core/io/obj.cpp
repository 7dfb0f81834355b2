#include <map>

#include <fmt/core.h>

#include "core/io/raw_surface.hpp"
#include "core/io/surface_formats.hpp"

namespace undula::io {
namespace {

/// Statements that say nothing about the shape.
constexpr std::array<std::string_view, 18> appearance{
    "vt",     "vn",     "vp",  "o",     "g",        "s",        "mg",        "mtllib",     "usemtl",
    "maplib", "usemap", "lod", "bevel", "c_interp", "d_interp", "trace_obj", "shadow_obj", "ctech"};

/// A file of another format has no end of unknown words.
constexpr std::size_t most_warnings = 8;

class ObjReader {
 public:
  explicit ObjReader(Scanner& file) : file_(file), surface_(file, 1) {}

  SurfaceFile read() {
    while (file_.remaining() > 0) {
      read_statement(file_.word_in_line());
      file_.finish_line();
    }
    SurfaceFile result = surface_.finish("an OBJ surface needs `v` and `f` lines");
    for (const auto& [keyword, count] : skipped_) {
      result.warnings.push_back(
          fmt::format("{}: left out {} '{}' statement{}; only vertices and faces are read",
                      file_.name(), count, excerpt(keyword), count == 1 ? "" : "s"));
    }
    return result;
  }

 private:
  void read_statement(std::string_view keyword) {
    if (keyword == "v") {
      read_vertex();
    } else if (keyword == "f" || keyword == "fo") {
      read_face();
    } else if (!ends_file(keyword) && std::ranges::find(appearance, keyword) == appearance.end() &&
               (skipped_.size() < most_warnings || skipped_.contains(keyword))) {
      ++skipped_[keyword];
    }
  }

  /// A weight or a colour may follow the coordinates.
  void read_vertex() {
    Vector3 vertex{};
    for (double& coordinate : vertex) {
      const std::string_view text = file_.word_in_line();
      if (text.empty()) {
        file_.fail("a vertex needs three coordinates");
      }
      coordinate = surface_.coordinate(text);
    }
    surface_.add_vertex(vertex);
  }

  /// A corner is v, v/vt, v//vn or v/vt/vn. A negative v counts back from the latest vertex.
  void read_face() {
    surface_.begin_face();
    int count = 0;
    const std::int64_t known = surface_.vertex_count();
    for (auto text = file_.word_in_line(); !text.empty(); text = file_.word_in_line()) {
      const std::int64_t number = file_.to_integer(
          text.starts_with('/') ? text : text.substr(0, text.find('/')), "a vertex number");
      if (number == 0) {
        file_.fail("a face names vertex 0, but OBJ counts vertices from 1");
      }
      if (number < -known) {
        file_.fail(
            fmt::format("a face names vertex {}, but only {} come before it", number, known));
      }
      surface_.add_corner(number < 0 ? known + number : number - 1);
      ++count;
    }
    if (count < 3) {
      file_.fail(fmt::format("a face needs from 3 to {} vertices, and this one has {}",
                             RawSurface::most_corners, count));
    }
  }

  Scanner& file_;
  RawSurface surface_;
  std::map<std::string_view, std::int64_t> skipped_;
};

}  // namespace

SurfaceFile read_obj(Scanner& file) {
  return ObjReader(file).read();
}

}  // namespace undula::io
