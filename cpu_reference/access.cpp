#include "cpu_reference/access.hpp"

#include "core/access/passes.hpp"
#include "cpu_reference/chores.hpp"

namespace undula::cpu {
namespace {

/// Copies of the arguments spare the loop from reading them again after every store.
template <class Real>
inline __attribute__((always_inline)) void read_worlds(const BatchView<Real> batch, Access access,
                                                       Field field, std::int64_t first,
                                                       std::int64_t last, int parts) {
  access.field = field;
  for (std::int64_t index = first; index < last; ++index) {
    for (int part = 0; part < parts; ++part) {
      read_item(batch, access, index, part);
    }
  }
}

}  // namespace

template <class Real>
void apply_access(ThreadPool& pool, const BatchView<Real>& batch, const Solids& solids,
                  const Access& access) {
  const int parts = parts_per_world(batch, access, shape_of(batch, access.body).stride);
  const std::int64_t each = access.kind == Access::Kind::read
                                ? access.values_per_world
                                : std::int64_t{parts} * values_of<BodyProperties>;
  const std::int64_t grain = 1 + values_per_piece / each;
  pool.run(access.worlds, grain, [&](int, std::int64_t first, std::int64_t last) {
    if (access.kind == Access::Kind::read) {
      // The usual fields get loops of their own.
      if (access.field == Field::position) {
        return read_worlds(batch, access, Field::position, first, last, parts);
      }
      if (access.field == Field::velocity) {
        return read_worlds(batch, access, Field::velocity, first, last, parts);
      }
      return read_worlds(batch, access, access.field, first, last, parts);
    }
    for (std::int64_t index = first; index < last; ++index) {
      if (access.kind == Access::Kind::contacts) {
        list_contacts(batch, access, index);
      } else {
        for (int part = 0; part < parts; ++part) {
          change_part(batch, solids, access, index, part);
        }
        change_world(batch, access, index);
      }
    }
  });
}

template void apply_access(ThreadPool&, const BatchView<float>&, const Solids&, const Access&);
template void apply_access(ThreadPool&, const BatchView<double>&, const Solids&, const Access&);

}  // namespace undula::cpu
