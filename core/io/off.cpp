#include <bit>

#include <fmt/core.h>

#include "core/io/raw_surface.hpp"
#include "core/io/surface_formats.hpp"

namespace undula::io {
namespace {

class OffReader {
 public:
  explicit OffReader(Scanner& file) : file_(file), surface_(file, 0) {}

  SurfaceFile read() {
    read_header();
    const bool one_a_line = !binary_ && has_a_vertex_on_each_line();
    for (std::int64_t vertex = 0; vertex < vertex_count_; ++vertex) {
      read_vertex(one_a_line);
    }
    for (std::int64_t face = 0; face < face_count_; ++face) {
      read_face();
    }
    SurfaceFile result = surface_.finish("points alone do not make a surface");
    if (!binary_) {
      note_surplus(file_, result);
    }
    return result;
  }

 private:
  std::int64_t integer(std::string_view what) {
    return binary_ ? file_.binary<std::int32_t>(what) : file_.to_integer(next_word(file_), what);
  }

  double real(std::string_view what) {
    return binary_ ? file_.binary<float>(what) : file_.to_real(next_word(file_), what);
  }

  /// Takes [ST][C][N][4][n]OFF, if it is there, off the front of the file's first word.
  std::string_view read_keyword(std::string_view word) {
    const std::size_t start = std::min(word.find("OFF"), word.find("off"));
    if (start == std::string_view::npos) {
      return word;
    }
    const std::string_view prefix = word.substr(0, start);
    if (prefix.find_first_not_of("STCN4n") != std::string_view::npos) {
      file_.fail(
          fmt::format("expected OFF, after any of ST, C, N, 4 and n; found '{}'", excerpt(word)));
    }
    const auto has = [&](char letter) { return prefix.find(letter) != std::string_view::npos; };
    extras_ = (has('N') ? 3 : 0) + (has('C') ? 4 : 0) + (has('S') ? 2 : 0);
    coordinates_ = has('4') ? 4 : 3;
    states_dimension_ = has('n');
    // The files of ModelNet run the keyword into the first count.
    word.remove_prefix(start + std::string_view("OFF").size());
    return word.empty() ? next_word(file_) : word;
  }

  void read_header() {
    const std::string_view word = read_keyword(next_word(file_));
    binary_ = same_word(word, "binary");
    if (binary_) {
      file_.skip_line();
      file_.begin_binary();
      file_.set_swapped_bytes(std::endian::native != std::endian::big);
    }
    constexpr std::string_view what = "the number of vertices";
    vertex_count_ = binary_ ? integer(what) : file_.to_integer(word, what);
    if (states_dimension_) {
      if (vertex_count_ != 3) {
        file_.fail(fmt::format("the vertices have {} dimensions, and not 3", vertex_count_));
      }
      vertex_count_ = integer(what);
    }
    check_count(file_, vertex_count_, "vertices");
    face_count_ = integer("the number of faces");
    check_count(file_, face_count_, "faces");
    // Nothing uses the number of edges, and some writers leave it out.
    if (binary_) {
      integer("the number of edges");
    } else if (file_.word_in_line().empty()) {
      Scanner ahead = file_;
      if (!next_word(ahead).empty() && ahead.word_in_line().empty()) {
        next_word(file_);
      }
    }
  }

  /// The format lets vertices share lines, while many writers end each vertex's line with a colour
  /// that the keyword does not announce. The number of lines tells the two apart.
  bool has_a_vertex_on_each_line() const {
    Scanner ahead = file_;
    std::int64_t words = next_word(ahead).empty() ? 0 : 1;
    while (!ahead.word_in_line().empty()) {
      ++words;
    }
    if (words <= coordinates_ + extras_) {
      return true;
    }
    std::int64_t lines = 1;
    for (; !next_word(ahead).empty(); ahead.finish_line()) {
      ++lines;
    }
    return words % (coordinates_ + extras_) != 0 || lines >= vertex_count_ + face_count_;
  }

  void read_vertex(bool fills_line) {
    std::array<double, 4> values{0, 0, 0, 1};
    for (int i = 0; i < coordinates_; ++i) {
      if (i == 0 || !fills_line) {
        values[i] = surface_.coordinate(real("a coordinate"));
        continue;
      }
      const std::string_view text = file_.word_in_line();
      if (text.empty() && file_.remaining() > 0) {
        file_.fail(fmt::format("a vertex needs {} coordinates", coordinates_));
      }
      values[i] = surface_.coordinate(text);
    }
    const auto [x, y, z, weight] = values;
    if (weight == 0) {
      file_.fail("the vertex is at infinity: its fourth coordinate is 0");
    }
    surface_.add_vertex({surface_.coordinate(x / weight), surface_.coordinate(y / weight),
                         surface_.coordinate(z / weight)});
    if (fills_line) {
      file_.finish_line();
      return;
    }
    for (int i = 0; i < extras_; ++i) {
      real("a vertex's normal, colour or texture coordinate");
    }
  }

  void read_face() {
    const std::int64_t corners = integer("a face's number of vertices");
    const std::size_t start = file_.place();
    check_count(file_, corners, "vertices of a face");
    surface_.begin_face();
    for (std::int64_t corner = 0; corner < corners; ++corner) {
      surface_.add_corner(integer("a vertex number"));
    }
    if (binary_) {
      for (std::int64_t left = integer("the size of a face's colour"); left > 0; --left) {
        real("a face's colour");
      }
      return;
    }
    if (file_.straddles_lines(start)) {
      file_.fail_at(start, fmt::format("the face does not list its {} vertices", corners));
    }
    file_.finish_line();  // Its colour.
  }

  Scanner& file_;
  RawSurface surface_;
  bool binary_ = false;
  bool states_dimension_ = false;
  int coordinates_ = 3;
  int extras_ = 0;  ///< The numbers that follow each vertex's coordinates.
  std::int64_t vertex_count_ = 0;
  std::int64_t face_count_ = 0;
};

}  // namespace

SurfaceFile read_off(Scanner& file) {
  return OffReader(file).read();
}

}  // namespace undula::io
