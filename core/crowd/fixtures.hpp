#pragma once

#include "core/crowd/crew.hpp"

// Containers and obstacles as members, whose motion is prescribed.
namespace undula {

UNDULA_HOST_DEVICE bool moves(const FixtureMotion& motion) {
  return length_squared(motion.velocity) + length_squared(motion.angular_velocity) > 0;
}

UNDULA_HOST_DEVICE Vec3<double> position_at(const FixtureMotion& motion, double time) {
  return motion.position + (time - motion.start) * motion.velocity;
}

UNDULA_HOST_DEVICE Mat3<double> rotation_at(const FixtureMotion& motion, double time) {
  const double speed = length(motion.angular_velocity);
  if (speed == 0) {
    return rotation_matrix(motion.orientation);
  }
  const double half = speed * (time - motion.start) / 2;
  return rotation_matrix(Quat<double>{::cos(half), ::sin(half) / speed * motion.angular_velocity} *
                         motion.orientation);
}

/// Sets a driven fixture on the shortest way to its target.
UNDULA_HOST_DEVICE void depart(DrivenFixture& fixture, double time, double duration) {
  FixtureMotion& motion = fixture.motion;
  const Quat<double>& target = fixture.target_orientation;
  const Quat<double> turn = target * conjugate(motion.orientation);
  const double sine = length(turn.axis);
  const double angle = (turn.w < 0 ? -2 : 2) * ::atan2(sine, magnitude(turn.w));
  // A fused multiply-add leaves a trace of a turn between equal orientations.
  const bool turns = sine > 0 && length_squared(target.axis - motion.orientation.axis) +
                                         square(target.w - motion.orientation.w) >
                                     0;
  motion.start = time;
  motion.velocity = (1 / duration) * (fixture.target_position - motion.position);
  motion.angular_velocity = turns ? angle / (duration * sine) * turn.axis : Vec3<double>{};
}

UNDULA_HOST_DEVICE void arrive(DrivenFixture& fixture) {
  fixture.motion = {fixture.target_position, fixture.target_orientation, {}, {}, 0};
}

/// A bound on how fast any fixture's surface moves within `radius` of a point.
template <class Real>
UNDULA_HOST_DEVICE Real fixture_speed(const Crowd<Real>& crowd, const Vec3<double>& point,
                                      Real radius) {
  const ModelView<Real>& model = crowd.batch.model;
  double fastest = 0;
  for (int i = 0; i < model.fixture_count; ++i) {
    const FixtureMotion& motion = motion_of(crowd.batch, crowd.world, model.fixtures[i]);
    if (moves(motion)) {
      const double arm = length(point - position_at(motion, crowd.time)) + radius;
      fastest = max(fastest, length(motion.velocity) + length(motion.angular_velocity) *
                                                           min(arm, model.fixtures[i].radius));
    }
  }
  return static_cast<Real>(fastest);
}

/// Sets a fixture up at the start of a span.
template <class Real>
UNDULA_HOST_DEVICE void enrol_fixture(const Crowd<Real>& crowd, int index) {
  const ModelView<Real>& model = crowd.batch.model;
  const FixtureView& fixture = model.fixtures[index];
  const bool walls = fixture.shape < 0;
  const FixtureMotion& motion = motion_of(crowd.batch, crowd.world, fixture);
  const Mat3<double> rotation = rotation_at(motion, crowd.time);
  Member<Real> member{};
  member.origin = position_at(motion, crowd.time);
  member.shape = walls ? nullptr : model.shapes + fixture.shape;
  member.walls = walls ? model.wall_sets + fixture.walls : nullptr;
  member.friction = crowd.batch.container_friction + crowd.world * model.friction_count +
                    (walls ? 0 : fixture.index);
  member.moves = moves(motion);
  member.rigid = true;
  member.start =
      member.end = {{}, convert<Real>(rotation), static_cast<Real>(fixture.scale), 0, nullptr};
  member.velocity = convert<Real>(motion.velocity);
  member.spin = convert<Real>(motion.angular_velocity * rotation);
  crowd.space.members[crowd.body_count + index] = member;
  crowd.space.stamps[crowd.body_count + index] = {};
}

/// Moves a fixture on to the substep that ends `elapsed` after the start of the span.
template <class Real>
UNDULA_HOST_DEVICE void advance_fixture(const Crowd<Real>& crowd, int index, double elapsed) {
  const FixtureMotion& motion =
      motion_of(crowd.batch, crowd.world, crowd.batch.model.fixtures[index]);
  Member<Real>& member = crowd.space.members[crowd.body_count + index];
  if (member.moves) {
    member.start = member.end;
    member.end.offset = convert<Real>(elapsed * motion.velocity);
    member.end.rotation = convert<Real>(rotation_at(motion, crowd.time + elapsed));
    member.motion = {crowd.h * member.velocity, crowd.h * member.spin, nullptr};
  }
}

}  // namespace undula
