#pragma once

#include <map>
#include <string>
#include <utility>

#include "core/batch/model.hpp"
#include "core/figure/builder.hpp"

// From the shapes of an elastic world's model to the meshes of a world of figures.
namespace undula::tank {

/// An open body is the solid behind its holes, and an open fixture is a sheet. A container's faces
/// are turned inwards.
enum class MeshUse { body, obstacle, container };

class MeshLibrary {
 public:
  explicit MeshLibrary(figure::FigureTables& tables) : tables_(tables) {}

  /// Its place among the tables' meshes, to which it is added the first time.
  int find(const ShapeModel& shape, MeshUse use);

 private:
  figure::FigureTables& tables_;
  std::map<std::pair<const ShapeModel*, MeshUse>, int> known_;
};

/// Appends a figure of one link and unit density, with that mesh as its shape, and its modes.
void add_mesh_body(const std::string& name, const ShapeModel& shape, int mesh,
                   figure::FigureTables& tables);

}  // namespace undula::tank
