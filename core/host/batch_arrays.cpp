// The calls of Batch that take or give arrays. Each checks all its arguments first.

#include <algorithm>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/batch/parts.hpp"
#include "core/host/fields.hpp"

namespace undula {
namespace {

using Shape64 = std::vector<std::int64_t>;

Shape64 for_worlds(std::int64_t worlds, Shape64 shape) {
  shape.insert(shape.begin(), worlds);
  return shape;
}

/// Kernels that write never get the array of a call that only reads it.
Numbers numbers_of(const ConstArray& array) {
  return {const_cast<void*>(array.data), array.type};
}

/// Returns the start of any message about the call.
std::string check_direction(Access::Kind kind, Field field) {
  const FieldTraits& traits = traits_of(field);
  const bool reading = kind == Access::Kind::read;
  std::string what = fmt::format("cannot {} {}", reading ? "read" : "write", traits.name);
  if (!(reading ? traits.readable : traits.writable)) {
    throw InputError(fmt::format("{}: it can only be {}", what, reading ? "written" : "read"));
  }
  return what;
}

/// Consecutive worlds, as many as the array holds.
Access plan_part(const Batch& batch, Access::Kind kind, Field field, const ConstArray& array,
                 int body, std::int64_t first) {
  check_direction(kind, field);
  const std::int64_t each = values_in(batch.shape(field, body));
  const std::int64_t count = each > 0 ? array.size / each : 0;
  if (count * each != array.size || first < 0 || first > batch.worlds() - count) {
    throw InputError(fmt::format(
        "cannot {} {} numbers from world {} on: the batch has {} worlds of {} numbers each",
        kind == Access::Kind::read ? "read" : "write", array.size, first, batch.worlds(), each));
  }
  return {kind, field, is_of_one_body(field) ? body : 0, first, count, each, numbers_of(array)};
}

Access plan_whole(Batch& batch, Access::Kind kind, Field field, const ConstArray& array, int body) {
  const std::string what = check_direction(kind, field);
  const Shape64 shape = batch.shape(field, body);
  check_array(BatchParts::of(batch).worlds().memory(), what, array, traits_of(field).content,
              for_worlds(batch.worlds(), shape));
  return {kind,
          field,
          is_of_one_body(field) ? body : 0,
          0,
          batch.worlds(),
          values_in(shape),
          numbers_of(array)};
}

bool is_absent(const ConstArray& mask) {
  return mask.data == nullptr && mask.size == 0;
}

void check_mask(LiveWorlds& live, const ConstArray& mask) {
  if (!is_absent(mask)) {
    check_array(live.memory(), "the mask", mask, Content::flag, {live.count()});
  }
}

Shape64 shape_of(const Slots& slots, bool group) {
  Shape64 shape;
  if (group) {
    shape.push_back(slots.copies);
  }
  if (slots.components > 1) {
    shape.push_back(slots.components);
  }
  return shape;
}

Access plan_parameter(LiveWorlds& live, Access::Kind kind, std::string_view key,
                      const Parameter& parameter, const ConstArray& array) {
  const Shape64 shape = shape_of(parameter.slots, parameter.group);
  check_array(live.memory(),
              fmt::format("cannot {} {}", kind == Access::Kind::read ? "read" : "write", key),
              array, Content::real, for_worlds(live.count(), shape));
  return {kind, {}, 0, 0, live.count(), values_in(shape), numbers_of(array)};
}

void check_range(const Access& access, std::string_view key, const Parameter& parameter,
                 const ConstArray& mask) {
  const auto* chosen = static_cast<const std::uint8_t*>(mask.data);
  for (std::int64_t i = 0; i < access.worlds * access.values_per_world; ++i) {
    const std::int64_t world = i / access.values_per_world;
    const double value = get(access.values, i);
    if ((chosen == nullptr || chosen[world] != 0) && !within(parameter.slots.bounds, value)) {
      throw InputError(
          fmt::format("{} must be {}, not {} in world {}", key, parameter.words, value, world));
    }
  }
}

}  // namespace

std::vector<std::int64_t> Batch::shape(Field field, int body) const {
  traits_of(field);
  if (field == Field::time || field == Field::status || field == Field::episode) {
    return {};
  }
  return parts_->model->shape(field == Field::normals ? Field::vertices : field, body);
}

void Batch::read(Field field, std::span<float> out, int body, std::int64_t first) {
  parts_->worlds().move_field(
      plan_part(*this, Access::Kind::read, field, host_array(out), body, first), Location::host);
}

void Batch::read(Field field, std::span<double> out, int body, std::int64_t first) {
  parts_->worlds().move_field(
      plan_part(*this, Access::Kind::read, field, host_array(out), body, first), Location::host);
}

std::vector<double> Batch::read(Field field, int body) {
  std::vector<double> values(worlds() * values_in(shape(field, body)));
  read(field, std::span(values), body);
  return values;
}

void Batch::write(Field field, std::span<const double> values, int body, std::int64_t first) {
  const Access access =
      plan_part(*this, Access::Kind::write, field, host_array(values), body, first);
  const double most =
      field == Field::episode ? std::numeric_limits<std::int32_t>::max() : largest<double>;
  if (const auto bad =
          std::ranges::find_if_not(values, [&](double value) { return magnitude(value) <= most; });
      bad != values.end()) {
    throw InputError(fmt::format("cannot write {}, which is number {} of the values", *bad,
                                 bad - values.begin()));
  }
  parts_->model->check_values(field, body, values, first);
  parts_->worlds().move_field(access, Location::host);
  parts_->worlds().refresh_views();
}

void Batch::read_array(Field field, const Array& out, int body) {
  parts_->worlds().move_field(plan_whole(*this, Access::Kind::read, field, out, body),
                              out.location);
}

void Batch::write_array(Field field, const ConstArray& values, int body, const ConstArray& mask) {
  LiveWorlds& live = parts_->worlds();
  Access access = plan_whole(*this, Access::Kind::write, field, values, body);
  check_mask(live, mask);
  access.mask = live.bring_mask(mask);
  live.move_field(access, values.location);
  live.refresh_views();
}

ElementType Batch::element_type(Field field) const {
  if (const Content content = traits_of(field).content; content != Content::real) {
    return content == Content::integer ? ElementType::int32 : ElementType::uint8;
  }
  return precision() == Precision::float32 ? ElementType::float32 : ElementType::float64;
}

Buffer Batch::view(Field field, int body) {
  check_direction(Access::Kind::read, field);
  const Shape64 each = shape(field, body);
  const int owner = is_of_one_body(field) ? body : 0;
  LiveWorlds& live = parts_->worlds();
  if (const Buffer* known = live.find_view(field, owner)) {
    return *known;
  }
  Buffer buffer(device(), element_type(field), for_worlds(worlds(), each));
  live.add_view(field, owner, buffer);
  return buffer;
}

void Batch::read_contacts(const ContactArrays& out) {
  LiveWorlds& live = parts_->worlds();
  if (out.capacity < 0) {
    throw InputError(fmt::format("cannot read {} contacts for each world", out.capacity));
  }
  check_array(live.memory(), "the contacts' counts", out.counts, Content::integer, {worlds()});
  if (out.capacity > 0 || out.members.size > 0 || out.values.size > 0) {
    check_array(live.memory(), "the contacts' members", out.members, Content::integer,
                {worlds(), out.capacity, 2});
    check_array(live.memory(), "the contacts' values", out.values, Content::real,
                {worlds(), out.capacity, contact_values});
  }
  live.read_contacts(out);
}

std::vector<std::int64_t> Batch::parameter_shape(std::string_view key) const {
  const Parameter parameter = parts_->sampler.find_parameter(key);
  return shape_of(parameter.slots, parameter.group);
}

void Batch::read_parameter(std::string_view key, const Array& out) {
  LiveWorlds& live = parts_->worlds();
  const Parameter parameter = parts_->sampler.find_parameter(key);
  live.move_parameter(plan_parameter(live, Access::Kind::read, key, parameter, out), out.location,
                      parameter.slots);
}

void Batch::write_parameter(std::string_view key, const ConstArray& values,
                            const ConstArray& mask) {
  LiveWorlds& live = parts_->worlds();
  const Parameter parameter = parts_->sampler.find_parameter(key);
  Access access = plan_parameter(live, Access::Kind::write, key, parameter, values);
  check_mask(live, mask);
  if (values.location == Location::host && mask.location == Location::host) {
    check_range(access, key, parameter, mask);
  }
  access.mask = live.bring_mask(mask);
  live.move_parameter(access, values.location, parameter.slots);
  live.episodes().retune(access.mask);
  live.refresh_views();
}

void Batch::reset(std::span<const std::int64_t> worlds, bool redraw) {
  std::vector<std::uint8_t> mask(this->worlds());
  for (const std::int64_t world : worlds) {
    if (world < 0 || world >= std::ssize(mask)) {
      throw InputError(
          fmt::format("cannot reset world {}: the batch has {} worlds", world, mask.size()));
    }
    mask[world] = 1;
  }
  reset_where(host_array(mask), redraw);
}

void Batch::reset_where(const ConstArray& mask, bool redraw) {
  LiveWorlds& live = parts_->worlds();
  check_mask(live, mask);
  live.episodes().reset(live.bring_mask(mask), redraw);
  live.refresh_views();
}

}  // namespace undula
