#include "cpu_reference/sequential_fill.hpp"

#include <algorithm>
#include <numeric>

#include "core/math/arrays.hpp"
#include "core/sampling/donors.hpp"
#include "core/sampling/transfer.hpp"

namespace undula::cpu {
namespace {

/// Faces in scan order: by link, row, column and index.
struct Scan {
  std::vector<ArraySize> sizes;
  std::vector<tank::MappedFace> faces;
  std::vector<std::int32_t> first_cell{0};  ///< [link + 1]
  std::vector<std::int32_t> cell_starts;    ///< [cell + 1] In `order`.
  std::vector<std::int32_t> order;

  Scan(const Sampler& sampler, std::span<const SamplingFace> given,
       std::span<const FaceRecord> records)
      : sizes(sampler.array_sizes()), order(given.size()) {
    for (const ArraySize& size : sizes) {
      first_cell.push_back(first_cell.back() + size.columns * size.rows);
    }
    cell_starts.resize(first_cell.back() + 1);
    for (std::size_t face = 0; face < given.size(); ++face) {
      const auto [a, b] = records[face].coordinates;
      const int link = given[face].link;
      const Vec3<double> centre = (1 / sampler.options().cell) * to_vec3(given[face].centre);
      faces.push_back(
          {{a, b, centre}, link, cell_at(link, records[face].column, records[face].row)});
      ++cell_starts[faces.back().cell];
    }
    std::partial_sum(cell_starts.begin(), cell_starts.end(), cell_starts.begin());
    for (auto face = static_cast<int>(given.size()) - 1; face >= 0; --face) {
      order[--cell_starts[faces[face].cell]] = face;
    }
  }

  int cell_at(int link, int column, int row) const {
    return first_cell[link] + row * sizes[link].columns + column;
  }

  tank::Nearest search(const tank::MappedFace& face, const FaceRecord& record, int reach,
                       const std::vector<bool>& filled) const {
    const auto [width, height] = sizes[face.shape];
    tank::Nearest nearest;
    for (int row = max(0, record.row - reach); row <= min(height - 1, record.row + reach); ++row) {
      for (int k = 0; k < min(width, 2 * reach + 1); ++k) {
        const int cell = cell_at(face.shape, (record.column - reach + k + width) % width, row);
        for (int i = cell_starts[cell]; i < cell_starts[cell + 1]; ++i) {
          if (filled[order[i]]) {
            offer(nearest, face.point, faces[order[i]].point, order[i], width, reach);
          }
        }
      }
    }
    return nearest;
  }
};

}  // namespace

SequentialFill::SequentialFill(const Sampler& sampler, std::span<const SamplingFace> faces)
    : samples_(sampler.samples().begin(), sampler.samples().end()) {
  const std::vector<FaceRecord> records = sampler.records();
  const Scan scan(sampler, faces, records);
  std::vector<std::int32_t> itself(faces.size());
  std::iota(itself.begin(), itself.end(), 0);
  std::vector<bool> filled(faces.size());
  for (const std::int32_t face : samples_) {
    filled[face] = true;
  }
  const int reach = tank::window_strides * sampler.options().stride;
  for (const std::int32_t face : scan.order) {
    if (filled[face]) {
      continue;
    }
    const tank::Donors donors = weigh(scan.search(scan.faces[face], records[face], reach, filled),
                                      scan.faces.data(), itself.data(), face);
    // An empty window was empty for the sampler too, which then took the nearest sample.
    steps_.push_back(
        {face, is_stranded(donors) ? tank::sole_donor(samples_[records[face].donors[0]]) : donors});
    filled[face] = true;
  }
}

void SequentialFill::interpolate(std::span<const double> at_samples, std::span<double> at_faces,
                                 int components) const {
  const std::int64_t spacing = components;
  for (std::int64_t sample = 0; sample < std::ssize(samples_); ++sample) {
    std::copy_n(&at_samples[sample * spacing], spacing, &at_faces[samples_[sample] * spacing]);
  }
  for (const Step& step : steps_) {
    for (int k = 0; k < components; ++k) {
      at_faces[step.face * spacing + k] = interpolated(step.donors, at_faces.data() + k, spacing);
    }
  }
}

}  // namespace undula::cpu
