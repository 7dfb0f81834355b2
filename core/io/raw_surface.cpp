#include "core/io/raw_surface.hpp"

#include <cmath>
#include <span>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/geometry/polygon.hpp"
#include "core/geometry/weld.hpp"
#include "core/io/contents.hpp"

namespace undula::io {

double RawSurface::coordinate(double value) const {
  if (!std::isfinite(value)) {
    file_.fail(fmt::format("the coordinate '{}' is not finite", value));
  }
  return value;
}

double RawSurface::coordinate(std::string_view text) const {
  return coordinate(file_.to_real(text, "a coordinate"));
}

void RawSurface::add_corner(std::int64_t vertex) {
  if (vertex < 0 || std::cmp_greater(vertex, largest_file)) {
    file_.fail(
        fmt::format("a face names vertex {}, which is out of range", vertex + first_number_));
  }
  if (std::cmp_equal(corners_.size() - faces_.back().first_corner, most_corners)) {
    file_.fail(fmt::format("a face has more than the limit of {} vertices", most_corners));
  }
  corners_.push_back(static_cast<std::int32_t>(vertex));
}

void RawSurface::share_vertices() {
  const std::vector<std::int32_t> first = geometry::first_at_same_place(vertices_);
  std::vector<std::int32_t> number(vertices_.size());
  std::int32_t kept = 0;
  for (std::int32_t vertex = 0; vertex < vertex_count(); ++vertex) {
    number[vertex] = first[vertex] == vertex ? kept++ : number[first[vertex]];
    vertices_[number[vertex]] = vertices_[vertex];
  }
  vertices_.resize(kept);
  vertices_.shrink_to_fit();
  for (std::int32_t& corner : corners_) {
    corner = number[corner];
  }
}

SurfaceFile RawSurface::finish(std::string_view hint) {
  SurfaceFile result;
  SurfaceMesh& mesh = result.mesh;
  mesh.vertices = std::move(vertices_);
  std::int64_t left_out = 0;
  for (std::size_t face = 0; face < faces_.size(); ++face) {
    const std::size_t first = faces_[face].first_corner;
    const std::size_t end =
        face + 1 < faces_.size() ? faces_[face + 1].first_corner : corners_.size();
    const auto polygon = std::span(corners_).subspan(first, end - first);
    for (const std::int32_t vertex : polygon) {
      if (vertex >= std::ssize(mesh.vertices)) {
        file_.fail_at(
            faces_[face].place,
            fmt::format("a face names vertex {}, but the file has only {}, counted from {}",
                        vertex + first_number_, mesh.vertices.size(), first_number_));
      }
    }
    if (polygon.size() < 3) {
      ++left_out;
      continue;
    }
    geometry::add_polygon(mesh, polygon);
    result.face_of_triangle.resize(mesh.triangles.size(), static_cast<std::int32_t>(face));
  }
  if (mesh.triangles.empty()) {
    throw InputError(fmt::format("{}: the file has no faces; {}", file_.name(), hint));
  }
  if (left_out > 0) {
    result.warnings.push_back(fmt::format("{}: left out {} face{} of under three vertices",
                                          file_.name(), left_out, left_out == 1 ? "" : "s"));
  }
  return result;
}

std::string_view next_word(Scanner& file) {
  std::string_view word = file.word_in_line();
  while (word.empty() && file.remaining() > 0) {
    file.finish_line();
    word = file.word_in_line();
  }
  return word;
}

bool ends_file(std::string_view word) {
  return word.empty() || word.front() == '\0' || word.front() == '\x1A';
}

void check_count(const Scanner& file, std::int64_t count, std::string_view things) {
  if (count < 0) {
    file.fail(fmt::format("the number of {} is negative", things));
  }
  if (std::cmp_greater(count, file.remaining())) {
    file.fail(
        fmt::format("{} {} cannot fit in the {} bytes that are left; the file may be truncated",
                    count, things, file.remaining()));
  }
}

void note_surplus(Scanner& file, SurfaceFile& surface) {
  if (const std::string_view word = next_word(file); !ends_file(word)) {
    surface.warnings.push_back(
        fmt::format("{}: left out the last {} bytes, which follow all that the header counts",
                    file.name(), word.size() + file.remaining()));
  }
}

}  // namespace undula::io
