#include "core/view/reel.hpp"

#include <fmt/format.h>
#include <undula/variations.hpp>

#include "core/view/encoding.hpp"

namespace undula::view {

Reel::Reel(const Stage& stage, Batch& batch, std::int64_t world)
    : stage_(stage),
      batch_(batch),
      world_(world),
      camera_(stage, batch, world),
      origin_(stage.parts.empty() ? Vec3<double>{} : camera_.placements()[0].position) {
  if (stage.grid) {
    const std::vector<double> centres = camera_.read(Field::position);
    flow_.emplace(*stage.grid,
                  centres.empty() ? origin_ : Vec3<double>{centres[0], centres[1], centres[2]});
  }
}

std::int64_t Reel::bytes_per_frame() const {
  constexpr std::int64_t plotted = 3 + max_plotted_bodies;
  const std::int64_t bytes =
      4 * (plotted + 7 * std::ssize(stage_.parts)) + 2 * stage_.coordinate_count;
  if (!flow_ || !stage_.grid) {
    return bytes;
  }
  // A figure that turns across the grid's axes has up to root 3 times the faces.
  return bytes + flow_->bytes_per_frame(faces_of(batch_, *stage_.grid, world_).size() * 7 / 4);
}

void Reel::take(double time) {
  camera_.take(time);
  for (const auto& [position, q] : camera_.placements()) {
    const Vec3<double> p = position - origin_;
    for (const double value : {p.x, p.y, p.z, q.axis.x, q.axis.y, q.axis.z, q.w}) {
      poses_.push_back(static_cast<float>(value));
    }
  }
  coordinates_.insert(coordinates_.end(), camera_.coordinates().begin(),
                      camera_.coordinates().end());
  const std::vector<double> energy = camera_.read(Field::energy);
  energies_.insert(energies_.end(), energy.begin(), energy.end());
  add_forces(time);
  if (flow_ && stage_.grid) {
    flow_->add(camera_, faces_of(batch_, *stage_.grid, world_));
  }
}

/// The size of each body's mean contact force since the frame before.
void Reel::add_forces(double time) {
  const std::vector<double> impulses = camera_.read(Field::contact_impulse);
  last_impulses_.resize(impulses.size());
  const std::size_t bodies = impulses.size() / 3;
  for (std::size_t body = 0; body < bodies; ++body) {
    const auto gained = [&](int axis) {
      return impulses[3 * body + axis] - last_impulses_[3 * body + axis];
    };
    const double impulse = length(Vec3<double>{gained(0), gained(1), gained(2)});
    if (body == 0 || bodies <= max_plotted_bodies) {
      forces_.push_back(0);
    }
    forces_.back() += static_cast<float>(time > last_time_ ? impulse / (time - last_time_) : 0);
  }
  last_impulses_ = impulses;
  last_time_ = time;
}

std::string Reel::json() const {
  const std::int64_t world = batch_.first_world() + world_;
  WorldReport report;
  batch_.read(std::span(&report, 1), world_);
  std::vector<std::string> varied;
  for (const auto& [key, value] : varied_values(batch_.scene(), world)) {
    varied.push_back(json_list({json_text(key), json_number(value)}));
  }
  return fmt::format(
      R"({{"world":{},"status":{},"advice":{},"varied":{},"origin":{},"scales":{},"poses":{},)"
      R"("coordinates":{},"energies":{},"forces":{},"flow":{}}})",
      world, json_text(status_name(report.status)), json_text(status_advice(report.status)),
      json_list(varied), json_numbers(Vector3{origin_.x, origin_.y, origin_.z}),
      json_numbers(camera_.scales()), json_bytes(poses_), json_packed(coordinates_),
      json_bytes(energies_), json_bytes(forces_), flow_ ? flow_->json() : "null");
}

}  // namespace undula::view
