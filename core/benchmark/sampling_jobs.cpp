// The sampling array, on figures of fifteen capsules in a grid.

#include <algorithm>
#include <cmath>
#include <map>

#include <undula/sampling.hpp>

#include "core/batch/twins.hpp"
#include "core/benchmark/jobs.hpp"
#include "core/math/arrays.hpp"

namespace undula::bench {
namespace {

constexpr int links_per_figure = 15;
constexpr int stride = 2;

/// Links repeat their poses after this many figures.
constexpr int poses = 8;

// In m. A figure then has about 2,200 faces.
constexpr double cell = 0.0356;
constexpr double link_radius = 0.06;
constexpr double link_length = 0.21;

/// A face's four donors and their weights, as they are stored.
constexpr double donor_bytes = 4 * (sizeof(std::int32_t) + sizeof(double));

struct Faces {
  std::vector<SamplingLink> links;
  std::vector<double> centres;
  std::vector<std::int32_t> owners;
  std::vector<std::int64_t> starts{0};  ///< [link + 1]

  Vec3<double> centre(std::int64_t face) const {
    return {centres[3 * face], centres[3 * face + 1], centres[3 * face + 2]};
  }
};

/// The centres of the faces between cells whose own centres are in the link and cells outside it.
std::vector<double> voxel_faces(const SamplingLink& link) {
  const Vec3<double> axis = rotation_matrix(to_quat(link.orientation)) * Vec3<double>{0, 0, 1};
  const auto inside = [&](const Vec3<double>& point) {
    const Vec3<double> offset = point - to_vec3(link.position);
    const double along = std::clamp(dot(offset, axis), -link.length / 2, link.length / 2);
    return length(offset - along * axis) < link.radius;
  };
  constexpr int reach = 7;
  std::vector<double> centres;
  for (int i = -reach; i <= reach; ++i) {
    for (int j = -reach; j <= reach; ++j) {
      for (int k = -reach; k <= reach; ++k) {
        const Vec3<double> point = cell * convert<double>(Vec3<int>{i, j, k});
        for (const Vec3<double>& step : {Vec3<double>{cell, 0, 0}, {0, cell, 0}, {0, 0, cell}}) {
          if (inside(point) != inside(point + step)) {
            const Vec3<double> middle = point + 0.5 * step;
            centres.insert(centres.end(), {middle.x, middle.y, middle.z});
          }
        }
      }
    }
  }
  return centres;
}

/// Links do not affect each other's arrays, so they all lie about the origin.
Faces make_faces(std::int64_t figures) {
  Faces faces;
  std::vector<std::vector<double>> known;
  for (std::int32_t index = 0; index < figures * links_per_figure; ++index) {
    const int pose = index % (poses * links_per_figure);
    const auto draw = [&](int k) { return scattered(square<std::int64_t>(7 * pose + k)); };
    faces.links.push_back({.shape = Shape::capsule,
                           .radius = link_radius,
                           .length = link_length,
                           .position = {cell * draw(0), cell * draw(1), cell * draw(2)},
                           .orientation = {draw(3), draw(4), draw(5), draw(6)}});
    if (index == pose) {
      known.push_back(voxel_faces(faces.links.back()));
    }
    faces.centres.insert(faces.centres.end(), known[pose].begin(), known[pose].end());
    faces.owners.resize(faces.centres.size() / 3, index);
    faces.starts.push_back(std::ssize(faces.owners));
  }
  return faces;
}

class Sampled : public Workload {
 public:
  StreamHandle stream() override { return sampler_.stream(); }

 protected:
  Sampled(const Context& context, std::int64_t figures)
      : faces_(make_faces(figures)),
        centres_(context, faces_.centres),
        owners_(context, faces_.owners),
        sampler_({.backend = context.options.backend,
                  .cell = cell,
                  .stride = stride,
                  .threads = context.options.threads,
                  .device = context.options.device}) {
    sample();
  }

  void sample() { sampler_.sample_array(faces_.links, centres_.array(), owners_.array()); }
  double face_count() const { return static_cast<double>(faces_.owners.size()); }

  /// The inverse distances to a face's donors, scaled to a sum of 1.
  std::array<double, 4> weights_of(std::int64_t face, const FaceRecord& record) const {
    const std::span<const std::int32_t> samples = sampler_.samples();
    std::array<double, 4> weights{};
    double total = 0;
    for (int k = 0; k < 4; ++k) {
      if (const std::size_t donor = record.donors[k]; donor < samples.size()) {
        const double distance = length(faces_.centre(samples[donor]) - faces_.centre(face));
        total += weights[k] = distance > 0 ? 1 / distance : 1;
      }
    }
    std::ranges::for_each(weights, [&](double& weight) { weight /= total; });
    return weights;
  }

  Faces faces_;
  DeviceArray centres_;
  DeviceArray owners_;
  Sampler sampler_;
};

class Sampling final : public Sampled {
 public:
  Sampling(const Context& context, std::int64_t figures) : Sampled(context, figures) {}

  Check check() override {
    const std::vector<FaceRecord> records = sampler_.records();
    std::int64_t faults = 0;
    for (std::size_t link = 0; link < faces_.links.size(); ++link) {
      faults += faulty_cells(std::span(records).subspan(
          faces_.starts[link], faces_.starts[link + 1] - faces_.starts[link]));
    }
    for (std::int64_t face = 0; face < std::ssize(records); ++face) {
      faults += has_sound_donors(face, records[face]) ? 0 : 1;
    }
    return {static_cast<double>(faults), 0, "cells and faces that break the rules of sampling"};
  }

  void run() override { sample(); }

  /// A face's centre and link are read, and its donors written.
  Counts counts() override {
    constexpr double face_bytes = 3 * sizeof(double) + sizeof(std::int32_t);
    return {face_count(), (face_bytes + donor_bytes) * face_count(), 0};
  }

 private:
  /// An occupied cell has one sample if it is on the stride or ends a row or a column, else none.
  static std::int64_t faulty_cells(std::span<const FaceRecord> link) {
    std::map<std::pair<int, int>, int> samples;
    for (const FaceRecord& record : link) {
      samples[{record.column, record.row}] += record.sample >= 0 ? 1 : 0;
    }
    using Ends = std::pair<int, int>;
    std::map<int, Ends> of_column;
    std::map<int, Ends> of_row;
    for (const auto& [place, count] : samples) {
      const auto [column, row] = place;
      of_column.try_emplace(column, row, row).first->second.second = row;
      of_row.try_emplace(row, column, column).first->second.second = column;
    }
    const auto is_end = [](int index, Ends ends) {
      return index == ends.first || index == ends.second;
    };
    return std::ranges::count_if(samples, [&](const auto& entry) {
      const auto [column, row] = entry.first;
      const bool wanted = (column % stride == 0 && row % stride == 0) ||
                          is_end(row, of_column[column]) || is_end(column, of_row[row]);
      return entry.second != (wanted ? 1 : 0);
    });
  }

  bool has_sound_donors(std::int64_t face, const FaceRecord& record) const {
    constexpr double rounding = 1e-9;
    const std::span<const std::int32_t> samples = sampler_.samples();
    const std::array<double, 4> weights = weights_of(face, record);
    for (int k = 0; k < 4; ++k) {
      const std::int32_t donor = record.donors[k];
      if (!(magnitude(record.weights[k] - weights[k]) <= rounding) ||
          donor >= std::ssize(samples) ||
          (donor >= 0 && faces_.owners[samples[donor]] != faces_.owners[face])) {
        return false;
      }
    }
    return record.sample < 0 ||
           (record.sample < std::ssize(samples) && samples[record.sample] == face);
  }
};

class Interpolation final : public Sampled {
 public:
  Interpolation(const Context& context, std::int64_t figures)
      : Sampled(context, figures),
        from_(DeviceArray::of_reals(context, at_samples())),
        to_(context, context.real_type(), components * std::ssize(faces_.owners)),
        real_bytes_(context.real_bytes()) {}

  Check check() override {
    run();
    sampler_.wait();
    const std::vector<FaceRecord> records = sampler_.records();
    std::vector<double> expected(to_.array().size);
    for (std::int64_t face = 0; face < std::ssize(records); ++face) {
      const std::array<double, 4> weights = weights_of(face, records[face]);
      for (int k = 0; k < 4; ++k) {
        const std::int64_t donor = records[face].donors[k];
        for (int axis = 0; axis < components; ++axis) {
          expected[components * face + axis] += weights[k] * scattered(components * donor + axis);
        }
      }
    }
    return {relative_difference(expected, to_.read_reals(0, to_.array().size)), 1e-6,
            "vectors against a sum by inverse distances, relative"};
  }

  void run() override { sampler_.interpolate_array(from_.array(), to_.array(), components); }

  /// The donors and both arrays, once. A component takes four products and three sums.
  Counts counts() override {
    const auto reals = static_cast<double>(from_.array().size + to_.array().size);
    return {face_count(), donor_bytes * face_count() + real_bytes_ * reals,
            7 * components * face_count()};
  }

 private:
  static constexpr int components = 3;

  std::vector<double> at_samples() const {
    return scattered_values(components * std::ssize(sampler_.samples()), 1);
  }

  DeviceArray from_;
  DeviceArray to_;
  double real_bytes_;
};

}  // namespace

std::unique_ptr<Workload> make_sampling(Context& context, std::int64_t size) {
  return std::make_unique<Sampling>(context, size);
}

std::unique_ptr<Workload> make_interpolation(Context& context, std::int64_t size) {
  return std::make_unique<Interpolation>(context, size);
}

}  // namespace undula::bench
