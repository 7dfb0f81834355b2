#pragma once

#include "core/access/burial.hpp"
#include "core/access/contacts.hpp"
#include "core/access/write.hpp"

// An access to elastic worlds, other than reading vertices, as two passes of independent items: one
// over the parts of each world, then one over the worlds. Both backends compile them without fused
// multiply-adds, so that a value is the same when it is read and when a write compares it.
namespace undula {

/// `stride` is that of the access's body.
template <class Real>
int parts_per_world(const BatchView<Real>& batch, const Access& access, int stride) {
  switch (access.kind) {
    case Access::Kind::read:
      return read_items(batch, access);
    case Access::Kind::write:
      return write_items(batch, access, stride);
    case Access::Kind::contacts:
      return 1;
    default:
      return batch.model.body_count;
  }
}

template <class Real>
UNDULA_HOST_DEVICE void change_part(const BatchView<Real>& batch, const Solids& solids,
                                    const Access& access, std::int64_t index, int part) {
  const std::int64_t world = access.first_world + index;
  if (!selects(access, index)) {
    return;
  }
  if (access.kind == Access::Kind::start) {
    start_body(batch, access.table, world, part);
    if (starts_buried(batch, solids, access.table, world, part)) {
      batch.parameters[body_index(batch, world, part)].control |= was_misplaced;
    }
  } else if (batch.status[world] != WorldStatus::ok) {
    return;
  } else if (access.kind == Access::Kind::retune) {
    retune_body(batch, access.table, world, part);
  } else {
    write_item(batch, access, index, part);
  }
}

template <class Real>
UNDULA_HOST_DEVICE void change_world(const BatchView<Real>& batch, const Access& access,
                                     std::int64_t index) {
  const std::int64_t world = access.first_world + index;
  if (!selects(access, index)) {
    return;
  }
  if (access.kind == Access::Kind::start) {
    start_world(batch, access.table, world);
  } else if (access.kind == Access::Kind::retune && batch.status[world] == WorldStatus::ok) {
    retune_world(batch, access.table, world);
  }
  gather_marks(batch, world);
}

}  // namespace undula
