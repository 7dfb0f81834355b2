#include <bit>
#include <utility>

#include <fmt/core.h>

#include "core/io/raw_surface.hpp"
#include "core/io/surface_formats.hpp"

namespace undula::io {
namespace {

// A binary file: 80 free bytes and a count, then for each facet a normal, three corners and a tag.
constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + sizeof(std::uint32_t);
constexpr std::size_t facet_bytes = 12 * sizeof(float) + sizeof(std::uint16_t);

/// Bytes, in either kind of file.
constexpr std::size_t first_facet_within = 1024;

constexpr std::string_view no_facets = "an STL file needs at least one facet";

class TextReader {
 public:
  explicit TextReader(Scanner& file) : file_(file), surface_(file, 0) {}

  SurfaceFile read() {
    std::string_view word = next_word(file_);
    do {
      read_solid(word);
      word = next_word(file_);
    } while (!ends_file(word));
    surface_.share_vertices();
    return surface_.finish(no_facets);
  }

 private:
  void require(std::string_view word, std::string_view keyword) const {
    if (!same_word(word, keyword)) {
      file_.fail_expecting(fmt::format("'{}'", keyword), word);
    }
  }

  /// `keyword` begins with "end", which some writers make a word of its own.
  void require_end(std::string_view word, std::string_view keyword) {
    constexpr std::string_view end = "end";
    if (same_word(word, end)) {
      require(next_word(file_), keyword.substr(end.size()));
    } else {
      require(word, keyword);
    }
  }

  /// Moves past the rest of the line. True if it stopped after a "facet normal" in it.
  bool skip_name() {
    std::string_view previous;
    for (auto word = file_.word_in_line(); !word.empty(); word = file_.word_in_line()) {
      if (same_word(std::exchange(previous, word), "facet") && same_word(word, "normal")) {
        return true;
      }
      if (same_word(word, "endfacet")) {
        file_.fail("a facet runs into the name of its solid");
      }
    }
    return false;
  }

  void read_solid(std::string_view word) {
    constexpr std::string_view solid = "solid";
    if (!same_word(word.substr(0, solid.size()), solid)) {  // The name may follow with no space.
      require(word, solid);
    }
    if (skip_name()) {
      read_facet();
    }
    for (word = next_word(file_); same_word(word, "facet") || same_word(word, "color");
         word = next_word(file_)) {
      if (same_word(word, "facet")) {
        read_facet();
      } else {
        file_.finish_line();
      }
    }
    require_end(word, "endsolid");
    if (skip_name()) {
      file_.fail("each solid must begin on a new line");
    }
  }

  void read_facet() {
    // "normal" and its three numbers, which may be missing or be any spelling of NaN.
    std::string_view word = next_word(file_);
    for (int skipped = 0; skipped < 4 && !same_word(word, "outer"); ++skipped) {
      word = next_word(file_);
    }
    require(word, "outer");
    require(next_word(file_), "loop");
    surface_.begin_face();
    word = next_word(file_);
    for (int corners = 0; corners < 3 || same_word(word, "vertex"); ++corners) {
      require(word, "vertex");
      Vector3 vertex{};
      for (double& coordinate : vertex) {
        coordinate = surface_.coordinate(next_word(file_));
      }
      surface_.add_corner(surface_.vertex_count());
      surface_.add_vertex(vertex);
      word = next_word(file_);
    }
    require_end(word, "endloop");
    require_end(next_word(file_), "endfacet");
  }

  Scanner& file_;
  RawSurface surface_;
};

}  // namespace

bool is_binary_stl(std::string_view contents) {
  // A binary file has control characters early on; a text file only if it pads its name with them.
  const std::string_view start = contents.substr(0, first_facet_within);
  if (std::ranges::none_of(start, [](unsigned char byte) { return byte < '\t'; })) {
    return false;
  }
  std::size_t count = 0;
  for (std::size_t byte = std::min(header_bytes, start.size()); byte > title_bytes; --byte) {
    count = count << 8U | static_cast<unsigned char>(start[byte - 1]);
  }
  return contents.size() == header_bytes + count * facet_bytes ||
         start.find("endfacet", title_bytes) == std::string_view::npos;
}

SurfaceFile read_text_stl(Scanner& file) {
  return TextReader(file).read();
}

SurfaceFile read_binary_stl(Scanner& file, std::size_t file_size) {
  file.begin_binary();
  file.set_swapped_bytes(std::endian::native != std::endian::little);
  file.bytes(title_bytes - (file_size - file.remaining()), "the title");  // Less a byte-order mark.
  const std::size_t declared = file.binary<std::uint32_t>("the number of facets");
  const std::size_t room = file.remaining() / facet_bytes;
  if (declared > room) {
    file.fail(fmt::format("the file is truncated: the header counts {} facets, and {} follow",
                          declared, room));
  }
  // A writer to a pipe cannot go back to fill in the count.
  const std::size_t count = declared == 0 && file.remaining() % facet_bytes == 0 ? room : declared;
  RawSurface surface(file, 0);
  for (std::size_t facet = 0; facet < count; ++facet) {
    for (int axis = 0; axis < 3; ++axis) {
      file.binary<float>("a normal");
    }
    surface.begin_face();
    for (int corner = 0; corner < 3; ++corner) {
      Vector3 vertex{};
      for (double& coordinate : vertex) {
        coordinate = surface.coordinate(file.binary<float>("a coordinate"));
      }
      surface.add_corner(surface.vertex_count());
      surface.add_vertex(vertex);
    }
    file.binary<std::uint16_t>("a facet's tag");
  }
  surface.share_vertices();
  SurfaceFile result = surface.finish(no_facets);
  if (count != declared) {
    result.warnings.push_back(fmt::format(
        "{}: the header counts no facets; read the {} that fill the file", file.name(), count));
  } else if (file.remaining() > 0) {
    result.warnings.push_back(
        fmt::format("{}: left out the last {} bytes, which follow all that the header counts",
                    file.name(), file.remaining()));
  }
  return result;
}

}  // namespace undula::io
