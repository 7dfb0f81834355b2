// One world of Bullet's reduced deformable bodies in a box, for bullet_peer.py, which writes the
// job on standard input. After each step this prints every body's bounds and velocity, and at the
// end the CPU seconds of the steps alone.

#include <cstdio>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#include <BulletSoftBody/BulletReducedDeformableBody/btReducedDeformableBody.h>
#include <BulletSoftBody/BulletReducedDeformableBody/btReducedDeformableBodySolver.h>
#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <btBulletDynamicsCommon.h>

#include "bench/thread_time.hpp"

namespace undula::bench {
namespace {

/// m. Bullet's default, a quarter of a metre, is wider than these bodies.
constexpr btScalar margin = 0.001F;

template <class T = btScalar>
T next() {
  T value{};
  if (!(std::cin >> value)) {
    throw std::runtime_error("the job on standard input is cut short");
  }
  return value;
}

btVector3 next_vector() {
  return {next(), next(), next()};
}

void read_numbers(btAlignedObjectArray<btScalar>& values, int count) {
  values.resize(count);
  for (int i = 0; i < count; ++i) {
    values[i] = next();
  }
}

class World {
 public:
  World() {
    constraints_.setDeformableSolver(&solver_);
    world_ = std::make_unique<btDeformableMultiBodyDynamicsWorld>(
        &dispatcher_, &broad_phase_, &constraints_, &configuration_, &solver_);
    world_->setGravity(next_vector());
    world_->setImplicit(false);
    world_->setLineSearch(false);
    world_->setUseProjection(false);
    // Those of Bullet's example of a falling reduced body.
    btContactSolverInfo& settings = world_->getSolverInfo();
    settings.m_deformable_erp = 0.2F;
    settings.m_deformable_cfm = 0.2F;
    settings.m_deformable_maxErrorReduction = 200;
    settings.m_leastSquaresResidualThreshold = 1e-6F;
    settings.m_splitImpulse = 0;
    settings.m_numIterations = 200;

    const btVector3 low = next_vector();
    const btVector3 high = next_vector();
    const btScalar friction = next();
    settings.m_friction = friction;
    add_walls(low, high, friction);
    for (int count = next<int>(); count > 0; --count) {
      add_body();
    }
  }

  void step(btScalar dt) { world_->stepSimulation(dt, 0); }

  void print() const {
    for (const auto& body : bodies_) {
      btVector3 low = body->m_nodes[0].m_x;
      btVector3 high = low;
      for (int i = 0; i < body->m_nodes.size(); ++i) {
        low.setMin(body->m_nodes[i].m_x);
        high.setMax(body->m_nodes[i].m_x);
      }
      for (const btVector3& each : {low, high, body->getLinearVelocity()}) {
        std::printf("%g %g %g ", each.x(), each.y(), each.z());
      }
    }
    std::printf("\n");
  }

 private:
  /// Six blocks, each twice the box's size, so that their edges are far from it.
  void add_walls(const btVector3& low, const btVector3& high, btScalar friction) {
    const btVector3 size = high - low;
    block_ = std::make_unique<btBoxShape>(size);
    for (int side = 0; side < 6; ++side) {
      btVector3 centre = (low + high) / 2;
      centre[side / 2] += (side % 2 == 0 ? -1.5F : 1.5F) * size[side / 2];
      btRigidBody& wall = *walls_.emplace_back(new btRigidBody(0, nullptr, block_.get()));
      wall.setWorldTransform(btTransform(btQuaternion::getIdentity(), centre));
      wall.setFriction(friction);
      world_->addRigidBody(&wall);
    }
  }

  /// It gets nodes and modes alone: links, faces and tets would only slow its steps.
  void add_body() {
    std::vector<btVector3> nodes(next<int>());
    const auto node_count = static_cast<int>(nodes.size());
    const int mode_count = next<int>();
    for (btVector3& node : nodes) {
      node = next_vector();
    }
    btReducedDeformableBody& body = *bodies_.emplace_back(
        new btReducedDeformableBody(&world_->getWorldInfo(), node_count, nodes.data(), nullptr));
    body.setReducedModes(mode_count, node_count);
    btAlignedObjectArray<btScalar> masses;
    read_numbers(masses, node_count);
    read_numbers(body.m_Kr, mode_count);
    body.m_eigenvalues = body.m_Kr;
    body.m_modes.resize(mode_count);
    for (int mode = 0; mode < mode_count; ++mode) {
      read_numbers(body.m_modes[mode], 3 * node_count);
    }
    body.setMassProps(masses);
    body.setInertiaProps();
    body.internalInitialization();
    body.setDamping(0, next());
    body.setRigidVelocity(next_vector());
    body.getCollisionShape()->setMargin(margin);
    body.m_cfg.kDF = 1;  // A pair's friction is this times the wall's.
    body.m_cfg.collisions = btSoftBody::fCollision::SDF_RD | btSoftBody::fCollision::SDF_RDN;
    body.m_sleepingThreshold = 0;
    world_->addSoftBody(&body);
  }

  btSoftBodyRigidBodyCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btReducedDeformableBodySolver solver_;
  btDeformableMultiBodyConstraintSolver constraints_;
  std::unique_ptr<btBoxShape> block_;
  std::vector<std::unique_ptr<btRigidBody>> walls_;
  std::vector<std::unique_ptr<btReducedDeformableBody>> bodies_;
  std::unique_ptr<btDeformableMultiBodyDynamicsWorld> world_;  ///< Goes first.
};

void run() {
  const btScalar dt = next();
  const int steps = next<int>();
  const int substeps = next<int>();
  World world;
  double milliseconds = 0;
  for (int step = 0; step < steps; ++step) {
    const double start = thread_milliseconds();
    for (int substep = 0; substep < substeps; ++substep) {
      world.step(dt / static_cast<btScalar>(substeps));
    }
    milliseconds += thread_milliseconds() - start;
    world.print();
  }
  std::printf("%g %d.%02d\n", milliseconds / 1000, btGetVersion() / 100, btGetVersion() % 100);
}

}  // namespace
}  // namespace undula::bench

int main() {
  try {
    std::ios::sync_with_stdio(false);
    undula::bench::run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
