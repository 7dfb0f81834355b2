#include "core/run/copy_draws.hpp"

#include <deque>

#include <undula/results.hpp>

#include "core/run/npy.hpp"
#include "core/run/output_file.hpp"

namespace undula {

CopyDraws::CopyDraws(const Scene& scene) : sampler_(scene), worlds_(scene.simulation.worlds) {
  if (!scene.output.fields.empty()) {
    for (const CopyKey& key : sampler_.copy_keys()) {
      files_.push_back(array_file_name("draws", key.name));
    }
  }
}

double CopyDraws::bytes() const {
  double numbers = 0;
  for (std::size_t key = 0; key < files_.size(); ++key) {
    numbers += static_cast<double>(sampler_.copy_keys()[key].copies);
  }
  return numbers * static_cast<double>(worlds_) * sizeof(double);
}

void CopyDraws::write(const std::filesystem::path& folder, std::int64_t first_world) const {
  constexpr std::size_t numbers_per_write = 1 << 13;
  std::deque<OutputFile> files;
  for (std::size_t key = 0; key < files_.size(); ++key) {
    files.emplace_back(folder / files_[key])
        .append(npy_header(NpyType::float64, {worlds_, sampler_.copy_keys()[key].copies}));
  }
  std::vector<std::vector<double>> pending(files.size());
  WorldValues values;
  for (std::int64_t world = 0; world < worlds_ && !files.empty(); ++world) {
    sampler_.draw(first_world + world, values);
    for (std::size_t key = 0; key < files.size(); ++key) {
      sampler_.append_copy_values(key, values, pending[key]);
      if (pending[key].size() >= numbers_per_write || world + 1 == worlds_) {
        files[key].append(std::as_bytes(std::span(pending[key])));
        pending[key].clear();
      }
    }
  }
  for (OutputFile& file : files) {
    file.finish();
  }
}

}  // namespace undula
