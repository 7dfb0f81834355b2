#include "cpu_reference/access.hpp"

#include "core/access/passes.hpp"
#include "cpu_reference/chores.hpp"

namespace undula::cpu {

template <class Real>
void apply_access(ThreadPool& pool, const BatchView<Real>& batch, const Solids& solids,
                  const Access& access) {
  const int parts = parts_per_world(batch, access, shape_of(batch, access.body).stride);
  const std::int64_t grain =
      1 + values_per_piece / max<std::int64_t>(parts, access.values_per_world);
  pool.run(access.worlds, grain, [&](int, std::int64_t first, std::int64_t last) {
    for (std::int64_t index = first; index < last; ++index) {
      if (access.kind == Access::Kind::read) {
        for (int part = 0; part < parts; ++part) {
          read_item(batch, access, index, part);
        }
      } else if (access.kind == Access::Kind::contacts) {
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
