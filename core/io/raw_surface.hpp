#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <undula/surface.hpp>

#include "core/io/scanner.hpp"

namespace undula::io {

/// Collects a file's vertices and faces, in either order, with the checks that all surface formats
/// share. Fails through `file`, at the item that it read last.
class RawSurface {
 public:
  /// Splitting a polygon takes up to the square of its size.
  static constexpr std::int64_t most_corners = 10'000;

  /// `first_number` is what the format calls its first vertex.
  RawSurface(const Scanner& file, int first_number) : file_(file), first_number_(first_number) {}

  std::int64_t vertex_count() const { return std::ssize(vertices_); }

  /// Fails unless the value is finite.
  double coordinate(double value) const;
  double coordinate(std::string_view text) const;

  void add_vertex(const Vector3& vertex) { vertices_.push_back(vertex); }

  /// A face of under three corners, which is a point or a line, is counted and left out.
  void begin_face() { faces_.push_back({corners_.size(), file_.place()}); }

  /// `vertex` counts from 0.
  void add_corner(std::int64_t vertex);

  /// Makes one of the vertices at each place, for formats that repeat them in every face.
  void share_vertices();

  /// Splits the faces into triangles. `hint` ends the message for a file that has none.
  SurfaceFile finish(std::string_view hint);

 private:
  struct Face {
    std::size_t first_corner = 0;
    std::size_t place = 0;
  };

  const Scanner& file_;
  int first_number_;
  std::vector<Vector3> vertices_;
  std::vector<std::int32_t> corners_;
  std::vector<Face> faces_;
};

/// The next word, on this line or a later one, that is not in a # comment; empty at the end.
std::string_view next_word(Scanner& file);

/// Whether a word is empty, or is the NUL or Ctrl-Z with which some programs end a text.
bool ends_file(std::string_view word);

/// Fails if the rest of the file is too short for `count` things of a byte or more.
void check_count(const Scanner& file, std::int64_t count, std::string_view things);

/// Warns if anything follows all that a text file's header counts.
void note_surplus(Scanner& file, SurfaceFile& surface);

}  // namespace undula::io
