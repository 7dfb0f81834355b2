#include "core/run/recorder.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/run/array_requests.hpp"

namespace undula {
namespace {

constexpr std::int64_t tile_bytes = 16 << 20;
constexpr std::size_t max_open_files = 64;  // Systems allow as few as 256.
constexpr std::int64_t numbers_per_read = 1 << 20;

NpyType type_of(Precision precision) {
  return precision == Precision::float32 ? NpyType::float32 : NpyType::float64;
}

std::int64_t product(std::span<const std::int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

void write_triangles(const std::filesystem::path& path, const SurfaceMesh& surface) {
  OutputFile file(path);
  file.append(npy_header(NpyType::int32, {std::ssize(surface.triangles), 3}));
  file.append(std::as_bytes(std::span(surface.triangles)));
  file.finish();
}

}  // namespace

double array_bytes(const Scene& scene, const Batch& batch, Precision precision,
                   std::int64_t frames) {
  double frame_bytes = scene.output.fields.empty() ? 0 : sizeof(double);
  for (const ArrayRequest& request : requests_of(scene)) {
    frame_bytes += static_cast<double>(product(batch.shape(request.field, request.body))) *
                   static_cast<double>(batch.worlds()) * size_of(type_of(precision));
  }
  return frame_bytes * static_cast<double>(frames);
}

Recorder::Track::Track(Field source, int body_index, const std::filesystem::path& path,
                       NpyType type, const std::vector<std::int64_t>& shape)
    : field(source),
      body(body_index),
      numbers(product(std::span(shape).subspan(2))),
      array(path, type, shape, tile_bytes) {}

Recorder::Recorder(const Scene& scene, Batch& batch, Precision precision, const Schedule& schedule,
                   const std::filesystem::path& folder)
    : batch_(batch), type_(type_of(precision)), schedule_(schedule), times_(folder / "time.npy") {
  times_.append(npy_header(NpyType::float64, {schedule.frames()}));
  for (const ArrayRequest& request : requests_of(scene)) {
    std::vector<std::int64_t> shape = batch.shape(request.field, request.body);
    shape.insert(shape.begin(), {batch.worlds(), schedule.frames()});
    tracks_.emplace_back(request.field, request.body, folder / request.file, type_, shape);
    if (tracks_.size() > max_open_files) {
      tracks_.back().array.rest();
    }
    if (request.field == Field::contact_impulse || request.field == Field::fluid_impulse) {
      tracks_.back().last_impulse.resize(batch.worlds() * tracks_.back().numbers);
    }
    if (request.field == Field::vertices) {
      write_triangles(folder / request.triangles_file, batch.surface(request.body));
    }
  }
}

void Recorder::record(std::int64_t frame) {
  const double time = schedule_.time_of(frame);
  times_.append(std::as_bytes(std::span(&time, 1)));
  std::size_t files = 0;
  for (Track& track : tracks_) {
    if (track.numbers > 0) {  // A rigid body has no modal coordinates.
      record(track, frame);
    }
    if (++files > max_open_files) {
      track.array.rest();
    }
  }
}

void Recorder::record(Track& track, std::int64_t frame) {
  const std::int64_t stride = std::max<std::int64_t>(1, numbers_per_read / track.numbers);
  for (std::int64_t first = 0; first < batch_.worlds(); first += stride) {
    doubles_.resize(std::min(stride, batch_.worlds() - first) * track.numbers);
    batch_.read(track.field, std::span(doubles_), track.body, first);
    if (!track.last_impulse.empty()) {
      impulse_to_force(track, frame, first * track.numbers);
    }
    if (type_ == NpyType::float32) {
      floats_.assign(doubles_.begin(), doubles_.end());
      track.array.write(frame, first, std::as_bytes(std::span(floats_)));
    } else {
      track.array.write(frame, first, std::as_bytes(std::span(doubles_)));
    }
  }
}

void Recorder::impulse_to_force(Track& track, std::int64_t frame, std::int64_t first_number) {
  const double interval = frame == 0 ? 0 : schedule_.time_of(frame) - schedule_.time_of(frame - 1);
  auto last = track.last_impulse.begin() + first_number;
  for (double& number : doubles_) {
    const double gained = number - std::exchange(*last++, number);
    number = frame == 0 ? 0 : gained / interval;
  }
}

void Recorder::finish() {
  times_.finish();
  for (Track& track : tracks_) {
    track.array.finish();
  }
}

}  // namespace undula
