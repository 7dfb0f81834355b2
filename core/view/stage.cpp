#include "core/view/stage.hpp"

#include <cmath>
#include <map>

#include "core/batch/compile.hpp"
#include "core/batch/parts.hpp"
#include "core/math/arrays.hpp"
#include "core/tank/model.hpp"
#include "core/tank/worlds.hpp"

namespace undula::view {
namespace {

int add_form(Stage& stage, Form form) {
  stage.forms.push_back(std::move(form));
  return static_cast<int>(stage.forms.size()) - 1;
}

Form rigid_form(SurfaceMesh surface) {
  Form form;
  form.surface = std::move(surface);
  return form;
}

Form form_of(const ShapeModel& shape) {
  Form form{shape.surface, shape.mode_count, {}, shape.volume, {}, shape.fixed};
  const std::size_t rows = 3 * shape.surface.vertices.size();
  const std::size_t stride = padded(shape.mode_count);
  form.modes.resize(rows * shape.mode_count);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t first = (3 * shape.vertex_points[row / 3] + row % 3) * stride;
    for (int mode = 0; mode < shape.mode_count; ++mode) {
      form.modes[mode * rows + row] = static_cast<float>(shape.point_modes[first + mode]);
    }
  }
  return form;
}

Form plane_form(const Vector3& direction) {
  const Vec3<double> normal = normalised(to_vec3(direction));
  const Vec3<double> far = std::abs(normal.x) < 0.9 ? Vec3<double>{1, 0, 0} : Vec3<double>{0, 1, 0};
  const Vec3<double> v = normalised(cross(normal, far));
  const Vec3<double> u = cross(v, normal);
  Form form;
  for (const Vec3<double>& corner : {u + v, v - u, -1.0 * (u + v), u - v}) {
    form.surface.vertices.push_back({corner.x, corner.y, corner.z});
  }
  form.surface.triangles = {{0, 1, 2}, {0, 2, 3}};
  form.normal = {normal.x, normal.y, normal.z};
  return form;
}

void add_body(const std::string& name, int body, int form, Stage& stage) {
  stage.parts.push_back({name, Role::body, form, body, 0, stage.coordinate_count});
  stage.coordinate_count += stage.forms[form].mode_count;
}

/// Cuts each figure's surface into those of its links. A link without a shape is no part. A body
/// that is a mesh has its form already.
void add_links(const Batch& batch, const tank::TankModel& model, Stage& stage) {
  const std::vector<std::string> names = batch.body_names();
  for (int body = 0; body < std::ssize(names); ++body) {
    if (body < std::ssize(model.body_shapes) && model.body_shapes[body] >= 0) {
      add_body(names[body], body, model.body_shapes[body], stage);
      continue;
    }
    const tank::figure::FigureLayout& layout = model.figures.figures[body];
    const auto* points = model.figures.vertices.data() + layout.vertices.first;
    std::map<int, SurfaceMesh> surfaces;
    std::vector<std::int32_t> place(layout.vertices.end - layout.vertices.first);
    for (std::size_t vertex = 0; vertex < place.size(); ++vertex) {
      const auto& [link, point] = points[vertex];
      place[vertex] = static_cast<std::int32_t>(surfaces[link].vertices.size());
      surfaces[link].vertices.push_back({point.x, point.y, point.z});
    }
    for (const auto& [a, b, c] : model.surfaces[body].triangles) {
      surfaces[points[a].link].triangles.push_back({place[a], place[b], place[c]});
    }
    const std::vector<std::string> links = batch.link_names(body);
    for (auto& [index, surface] : surfaces) {
      const int link = index - layout.links.first;
      stage.parts.push_back({links.size() == 1 ? names[body] : names[body] + "/" + links[link],
                             Role::link, add_form(stage, rigid_form(std::move(surface))), body,
                             link});
    }
  }
}

/// The model keeps a mesh for each fixture but the planes and the boxes and spheres that contain.
void add_fixture_parts(const Scene& scene, const Model& model, Stage& stage) {
  std::map<int, int> shapes;
  for (const FixtureView& fixture : model.fixtures) {
    if (fixture.shape >= 0) {
      shapes[fixture.index] = fixture.shape;
    }
  }
  const auto containers = static_cast<int>(scene.containers.size());
  for (int index = 0; index < containers + std::ssize(scene.obstacles); ++index) {
    const Fixture& fixture = fixture_of(scene, index);
    Part part{fixture.name, index < containers ? Role::container : Role::obstacle, 0, index};
    if (shapes.contains(index)) {
      part.form = shapes[index];
    } else if (fixture.geometry.shape == Shape::plane) {
      part.role = Role::plane;
      part.form = add_form(stage, plane_form(fixture.geometry.normal));
    } else {
      part.role = index < containers ? Role::room : Role::obstacle;
      part.form = add_form(stage, rigid_form(container_mesh(fixture.geometry)));
    }
    stage.parts.push_back(std::move(part));
  }
}

void add_tank(const Fluid& fluid, Stage& stage) {
  FluidGrid& grid = stage.grid.emplace();
  grid.cell = fluid.cell;
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = static_cast<int>(std::lround(fluid.size[axis] / fluid.cell));
    grid.corner[axis] = fluid.position[axis] - fluid.size[axis] / 2;
  }
  Geometry box;
  box.shape = Shape::box;
  box.size = fluid.size;
  stage.parts.push_back({"fluid", Role::tank, add_form(stage, rigid_form(container_mesh(box)))});
}

}  // namespace

Stage make_stage(Batch& batch) {
  const Scene& scene = batch.scene();
  const tank::TankModel* figures = tank::tank_model_of(batch);
  const Model& model =
      figures != nullptr ? *figures->meshes : *BatchParts::of(batch).model->elastic_model();
  Stage stage;
  for (const ShapeModel& shape : model.shapes) {
    add_form(stage, form_of(shape));
  }
  if (figures != nullptr) {
    add_links(batch, *figures, stage);
  } else {
    for (int body = 0; body < std::ssize(scene.bodies); ++body) {
      add_body(scene.bodies[body].name, body, model.bodies[body].shape, stage);
    }
  }
  add_fixture_parts(scene, model, stage);
  if (scene.fluid) {
    add_tank(*scene.fluid, stage);
  }
  return stage;
}

}  // namespace undula::view
