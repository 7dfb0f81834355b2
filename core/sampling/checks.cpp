#include "core/sampling/checks.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/host/reals.hpp"
#include "core/math/arrays.hpp"
#include "core/sampling/backend.hpp"

namespace undula {
namespace {

// Within these limits no square of a length overflows or vanishes.
constexpr double least_cell = 1e-12;
constexpr double most_cell = 1e12;

constexpr int most_stride = 1024;

void require_few_enough(std::size_t count, std::string_view what) {
  if (count > most_sampling_items) {
    throw InputError(
        fmt::format("a sampler takes at most {} {}, not {}", most_sampling_items, what, count));
  }
}

std::string text_of(const Vector3& v) {
  return fmt::format("({}, {}, {})", v[0], v[1], v[2]);
}

tank::PlacedShape sized_shape(const SamplingLink& link, std::int32_t index) {
  tank::PlacedShape shape{};
  shape.link = index;
  if (link.shape == Shape::box) {
    if (!all_finite(link.size) || std::ranges::min(link.size) <= 0) {
      throw InputError(fmt::format("link {}: a box's size must be positive and finite, not {}",
                                   index, text_of(link.size)));
    }
    shape.kind = tank::ShapeKind::box;
    shape.half = 0.5 * to_vec3(link.size);
    return shape;
  }
  if (link.shape != Shape::sphere && link.shape != Shape::capsule) {
    throw InputError(fmt::format("link {}: the shape must be a sphere, a capsule or a box", index));
  }
  if (!is_finite(link.radius) || link.radius <= 0) {
    throw InputError(
        fmt::format("link {}: the radius must be positive and finite, not {}", index, link.radius));
  }
  const bool capsule = link.shape == Shape::capsule;
  if (capsule && (!is_finite(link.length) || link.length < 0)) {
    throw InputError(fmt::format("link {}: the length must be finite and 0 or more, not {}", index,
                                 link.length));
  }
  shape.kind = capsule ? tank::ShapeKind::capsule : tank::ShapeKind::sphere;
  shape.half = {link.radius, link.radius, capsule ? link.length / 2 : 0};
  return shape;
}

tank::PlacedShape placed_shape(const SamplingLink& link, std::int32_t index) {
  tank::PlacedShape shape = sized_shape(link, index);
  if (!all_finite(link.position)) {
    throw InputError(
        fmt::format("link {}: the position must be finite, not {}", index, text_of(link.position)));
  }
  const Quaternion& q = link.orientation;
  if (!std::isnormal(square(q[0]) + square(q[1]) + square(q[2]) + square(q[3]))) {
    throw InputError(
        fmt::format("link {}: the orientation must be finite and not zero, not ({}, {}, {}, {})",
                    index, q[0], q[1], q[2], q[3]));
  }
  shape.centre = to_vec3(link.position);
  shape.rotation = rotation_matrix(to_quat(q));
  return shape;
}

void check_array_size(const tank::PlacedShape& shape, const tank::SamplingRule& rule) {
  const double radius = tank::mapped_radius(shape);
  const double rows = tank::meridian(radius, tank::mapped_half_length(shape)) / rule.cell;
  if (tank::most_array_cells(shape, rule.cell, rule.stride) > most_sampling_items ||
      rows > tank::most_array_lines) {
    throw InputError(fmt::format(
        "link {} needs an array of about {:.3g} by {:.3g} cells, and the limit is {} cells in {} "
        "rows; are its size and the cell, {}, in the same unit?",
        shape.link, 2 * pi * radius / rule.cell, rows, most_sampling_items, tank::most_array_lines,
        rule.cell));
  }
}

void check_values(const Memory& memory, const ValuesAt& at, int components) {
  if (std::cmp_not_equal(at.values.size, at.count * components)) {
    throw InputError(fmt::format("{} {}s of {} components take {} numbers, not {}", at.count,
                                 at.name, components, at.count * components, at.values.size));
  }
  check_array(memory, at.name == "face" ? "the values at the faces" : "the values at the samples",
              at.values, Content::real, {at.values.size});
}

}  // namespace

void check_options(const SamplerOptions& options) {
  if (!(options.cell >= least_cell && options.cell <= most_cell)) {
    throw InputError(fmt::format("cell, the fluid grid's spacing, must be from {} to {}, not {}",
                                 least_cell, most_cell, options.cell));
  }
  if (options.stride < 1 || options.stride > most_stride) {
    throw InputError(
        fmt::format("stride must be from 1 to {}, not {}", most_stride, options.stride));
  }
  if (options.threads < 0) {
    throw InputError(fmt::format("threads must be 0 or more, not {}", options.threads));
  }
}

void place_links(std::span<const SamplingLink> links, const tank::SamplingRule& rule,
                 PlacedLinks& placed) {
  require_few_enough(links.size(), "links");
  placed.shapes.clear();
  placed.arrays.clear();
  placed.cell_count = 0;
  for (std::int32_t index = 0; index < std::ssize(links); ++index) {
    const tank::PlacedShape& shape = placed.shapes.emplace_back(placed_shape(links[index], index));
    check_array_size(shape, rule);
    tank::SamplingArray& array = placed.arrays.emplace_back(tank::array_for(shape, rule));
    array.first_cell = placed.cell_count;
    placed.cell_count += array.width * array.height;
    if (placed.cell_count > most_sampling_items) {
      throw InputError(
          fmt::format("the arrays of links 0 to {} have more than {} cells; give fewer at a time",
                      index, most_sampling_items));
    }
  }
}

void check_face_count(std::size_t count) {
  require_few_enough(count, "faces");
}

void refuse_face(std::size_t index, const SamplingFace& face, std::size_t links) {
  if (face.link < 0 || std::cmp_greater_equal(face.link, links)) {
    throw InputError(
        fmt::format("face {} names link {}, but there are {} links", index, face.link, links));
  }
  throw InputError(
      fmt::format("face {} is at {}; it must be finite and within {:g} cells of its link", index,
                  text_of(face.centre), most_cells_away));
}

void check_faces(std::span<const SamplingFace> faces, std::span<const tank::PlacedShape> shapes,
                 double cell) {
  check_face_count(faces.size());
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const SamplingFace& face = faces[index];
    if (face.link < 0 || face.link >= std::ssize(shapes) ||
        !is_near(to_vec3(face.centre), shapes[face.link], cell)) {
      refuse_face(index, face, shapes.size());
    }
  }
}

void check_transfer(const Memory& memory, const ValuesAt& from, const ValuesAt& to,
                    int components) {
  if (components < 1) {
    throw InputError(fmt::format("components must be 1 or more, not {}", components));
  }
  check_values(memory, from, components);
  check_values(memory, to, components);
  if (overlap(from.values, to.values)) {
    throw InputError("the values at the samples and at the faces must not share memory");
  }
  const RealSource values = source_of(from.values.data, from.values);
  if (from.values.location != Location::host ||
      (values.wide &&
       all_finite(std::span(static_cast<const double*>(values.data), from.values.size)))) {
    return;
  }
  for (std::int64_t index = 0; index < from.values.size; ++index) {
    if (!is_finite(values[index])) {
      throw InputError(fmt::format("{} {}, component {} is {}; values must be finite", from.name,
                                   index / components, index % components, values[index]));
    }
  }
}

}  // namespace undula
