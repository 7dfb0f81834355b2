#pragma once

#include <algorithm>
#include <type_traits>

#include "core/batch/memory.hpp"
#include "core/tank/backend.hpp"

namespace undula::tank {

/// The part of a BackendTankBatch that is the same for any memory.
template <class Real, class BackendMemory>
class StoredTankBatch : public BackendTankBatch {
 public:
  StoredTankBatch(const TankModel& model, std::int64_t worlds)
      : view_{model.view(), {}}, worlds_(worlds) {
    for_each_table([&](auto*& array, const auto& list) { array = undula::place(memory_, list); },
                   view_.model.figures, model.figures);
    for_each_record(view_.arrays, view_.model, [&]<class T>(T*& array, std::int64_t entries) {
      array = allocate<T>(memory_, worlds * entries);
    });
  }

  Memory& memory() override { return memory_; }

  void read_reports(std::int64_t first, std::span<WorldReport> out) override {
    const TankArrays<Real>& arrays = view_.arrays;
    const std::int64_t count = std::ssize(out);
    const auto progress = download(memory_, arrays.progress + first, count);
    const auto conditions = download(memory_, arrays.figures.conditions + first, count);
    const auto fluids = view_.model.cell_count > 0
                            ? download(memory_, arrays.fluid.states + first, count)
                            : std::vector<FluidState>(count);
    const std::int64_t elastics = view_.model.figures.count.elastics;
    const auto materials =
        elastics > 0
            ? download(memory_, arrays.figures.materials + first * elastics, count * elastics)
            : std::vector<figure::Material>();
    for (std::int64_t i = 0; i < count; ++i) {
      const auto mean = [](std::int64_t total, std::int64_t terms) {
        return static_cast<double>(total) / max(1.0, static_cast<double>(terms));
      };
      const std::int64_t substeps = progress[i].substeps;
      out[i] = {.status = progress[i].status,
                .max_penetration = conditions[i].max_penetration,
                .couple_faces = mean(fluids[i].faces, substeps),
                .sampled_faces = mean(fluids[i].samples, substeps),
                .pressure_iterations = mean(fluids[i].iterations, substeps),
                .substeps = mean(substeps, progress[i].clock)};
      for (const figure::Material& material :
           std::span(materials).subspan(i * elastics, elastics)) {
        out[i].stiff = out[i].stiff || material.stiff != 0;
        out[i].max_strain = max(out[i].max_strain, material.max_strain);
      }
    }
  }

  void write_worlds(std::int64_t first, const TankRecords& records) override {
    auto block = records.memory.blocks.begin();
    for_each_record(view_.arrays, view_.model, [&]<class T>(T* array, std::int64_t entries) {
      const std::vector<std::byte>& bytes = *block++;
      if constexpr (std::is_same_v<T, float>) {
        const auto* values = reinterpret_cast<const double*>(bytes.data());
        upload(memory_, array + first * entries,
               std::vector<float>(values, values + records.worlds * entries));
      } else if (!bytes.empty()) {
        memory_.upload(array + first * entries, bytes.data(), bytes.size());
      }
    });
  }

  TankRecords read_worlds(std::int64_t first, std::int64_t count) override {
    TankRecords records(view_.model, count);
    auto block = records.memory.blocks.begin();
    for_each_record(view_.arrays, view_.model, [&]<class T>(T* array, std::int64_t entries) {
      std::vector<std::byte>& bytes = *block++;
      if constexpr (std::is_same_v<T, float>) {
        std::ranges::copy(download(memory_, array + first * entries, count * entries),
                          reinterpret_cast<double*>(bytes.data()));
      } else if (!bytes.empty()) {
        memory_.download(bytes.data(), array + first * entries, bytes.size());
      }
    });
    return records;
  }

 protected:
  /// Working memory for as many of the `wanted` gangs as fit in half of `free_bytes`, or for one.
  std::vector<TankSpace<Real>> allocate_spaces(std::int64_t wanted, std::int64_t free_bytes) {
    const std::int64_t affordable = free_bytes / 2 / bytes_per_gang<Real>(view_.model);
    std::vector<TankSpace<Real>> spaces(max<std::int64_t>(1, min(wanted, affordable)));
    std::vector<void*> blocks;
    for (std::int64_t gang = 0; gang < std::ssize(spaces); ++gang) {
      std::size_t index = 0;
      for_each_buffer(spaces[gang], view_.model, [&]<class T>(T*& array, std::int64_t entries) {
        if (gang == 0) {
          blocks.push_back(allocate<T>(memory_, std::ssize(spaces) * padded_entries(entries)));
        }
        array = static_cast<T*>(blocks[index++]) + gang * padded_entries(entries);
      });
    }
    return spaces;
  }

  BackendMemory memory_;
  TankView<Real> view_;
  std::int64_t worlds_;
};

}  // namespace undula::tank
