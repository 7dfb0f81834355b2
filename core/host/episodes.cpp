#include "core/host/episodes.hpp"

namespace undula {

Episodes::Episodes(BackendWorlds& batch, const WorldSampler& sampler, std::int64_t worlds)
    : batch_(batch), worlds_(worlds) {
  Memory& memory = batch.memory();
  table_.layout = sampler.layout();
  table_.rows = allocate<double>(memory, worlds * table_.layout.count);
  numbers_ = allocate<std::int32_t>(memory, worlds);
  const std::vector<DrawRule> rules = sampler.draw_rules();
  rules_ = place(memory, rules);
  rule_count_ = static_cast<int>(rules.size());
}

std::int64_t Episodes::bytes_per_world(const Scene& scene) {
  return static_cast<std::int64_t>(layout_of(scene).count * sizeof(double) + sizeof(std::int32_t));
}

void Episodes::load(const WorldSampler& sampler, std::int64_t first_world) {
  constexpr std::int64_t staged_values = 1 << 19;
  const std::int64_t each = table_.layout.count;
  const std::int64_t piece = max<std::int64_t>(1, staged_values / each);
  first_world_ = first_world;
  std::vector<double> rows;
  for (std::int64_t first = 0; first < worlds_; first += piece) {
    const std::int64_t count = min(piece, worlds_ - first);
    rows.resize(count * each);
    sampler.draw_rows(first_world + first, rows);
    upload(batch_.memory(), row_of(table_, first), rows);
    upload(batch_.memory(), numbers_ + first, std::vector<std::int32_t>(count));
  }
  reset(nullptr, false);
}

Access Episodes::for_all(Access::Kind kind, const std::uint8_t* mask) const {
  return {kind, {}, 0, 0, worlds_, 0, {}, mask, table_};
}

void Episodes::reset(const std::uint8_t* mask, bool redraw) {
  const Access start = for_all(Access::Kind::start, mask);
  if (redraw) {
    run(Chore::Kind::redraw, start);
  }
  batch_.apply(start);
}

void Episodes::run(Chore::Kind kind, Access access, const Slots& slots) {
  access.table = table_;
  batch_.run({kind, access, numbers_, slots, rules_, rule_count_, first_world_});
}

void Episodes::retune(const std::uint8_t* mask) {
  batch_.apply(for_all(Access::Kind::retune, mask));
}

}  // namespace undula
