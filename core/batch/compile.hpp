#pragma once

#include <optional>
#include <string>
#include <vector>

#include <undula/batch.hpp>
#include <undula/error.hpp>
#include <undula/surface.hpp>

#include "core/batch/backend.hpp"
#include "core/scene/world_sampler.hpp"

// From a scene to a model and to the first state of its worlds.
namespace undula {

/// Builds a model in two stages, so that bad input is refused before the slow eigen-solve.
class ModelBuilder {
 public:
  /// Reads the meshes. The model then has its final sizes, but its shapes are still rigid.
  explicit ModelBuilder(const Scene& scene);

  void add_modes(int threads, const ModalCallback& on_progress);

  Model& model() { return model_; }
  std::vector<std::string>& warnings() { return warnings_; }

 private:
  struct Source {
    const Body* body;  ///< The first with this shape.
    SolidFile solid;
    std::optional<ModalBasis> saved{};  ///< In place of the solid, from a modes file.
  };

  int find_or_read_shape(const Body& body);
  Source read_source(const Body& body);
  void check_sizes();
  ShapeModel analyse(const Source& source, int modes, int threads = 0,
                     const ModalCallback& on_progress = {});
  void aim_forces();
  void size_crowds();
  void cut_patches();

  const Scene& scene_;
  std::vector<Source> sources_;
  Model model_;
  std::vector<std::string> warnings_;
};

/// The tets of a built-in shape, or the tets or the surface of a mesh file.
SolidFile solid_mesh(const Geometry& geometry);

/// The scene's containers, then its obstacles.
const Fixture& fixture_of(const Scene& scene, int index);

/// Adds those to a model that already has its bodies' shapes.
void add_fixtures(const Scene& scene, Model& model, std::vector<std::string>& warnings);

/// Throws InputError if a body starts outside a container in any of the worlds. Warns of slight
/// overlaps, which the solver eases out.
void check_starts(const Scene& scene, const Model& model, std::int64_t first, std::int64_t count,
                  std::vector<std::string>& warnings);

/// "file:line: body 'name'", for messages.
std::string describe(const Body& body);

/// Runs `work`, and says which body an input error belongs to.
template <class Work>
auto for_body(const Body& body, Work&& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(describe(body) + ": " + error.what());
  }
}

/// Whether two bodies have the same mesh and modes.
bool same_shape(const Body& a, const Body& b);

/// The lowest `count` modes of a body whose mesh is `solid`.
ModalBasis solve_modes(const Body& body, const SolidFile& solid, int count, int threads,
                       const ModalCallback& on_progress);

}  // namespace undula
