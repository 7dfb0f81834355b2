#include "tests/fluid/posed_figure.hpp"

#include <cmath>

#include "core/figure/kinematics.hpp"
#include "core/fluid/band.hpp"
#include "core/fluid/model.hpp"
#include "core/tank/compile.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using namespace tank;

constexpr double most_bend = 0.6;   // rad
constexpr double most_dent = 1e-3;  // m

TankModel compile_figure(const Setting& setting) {
  std::vector<std::string> warnings;
  if (setting.modes > 0) {
    return compile_tank(parse_scene("[[body]]\nshape = 'sphere'\nradius = 0.1\nmodes = " +
                                    std::to_string(setting.modes)),
                        warnings);
  }
  const ScratchFolder folder;
  folder.write("figure.xml", setting.model);
  return compile_tank(parse_scene(R"(simulation.dt = 0.01
                                     articulation = [{ name = "figure", model = "figure.xml" }])",
                                  folder.path() / "scene.toml"),
                      warnings);
}

double draw_angle(const figure::FigureTables& tables, int joint, Draws& draws) {
  double least = -most_bend;
  double most = most_bend;
  for (const figure::ConstraintModel& limit : tables.constraints) {
    if (limit.joint == joint) {
      (limit.wall > 0 ? least : most) = limit.bound;
    }
  }
  return (least + most + draws.number() * (most - least)) / 2;
}

/// At the corners of the cells, in the plane of axes `b` and `c`, with `c` running fastest.
std::vector<double> draw_stream_function(const Grid& grid, int b, int c, Draws& draws) {
  const int columns = grid.size[c] + 1;
  std::vector<double> stream(static_cast<std::size_t>(grid.size[b] + 1) * columns);
  for (const int m : {1, 2}) {
    for (const int n : {1, 2}) {
      const double amplitude = draws.number();
      for (int i = 1; i < grid.size[b]; ++i) {
        for (int j = 1; j < grid.size[c]; ++j) {
          stream[i * columns + j] +=
              amplitude * std::sin(pi * m * i / grid.size[b]) * std::sin(pi * n * j / grid.size[c]);
        }
      }
    }
  }
  return stream;
}

}  // namespace

PosedFigure::PosedFigure(const Setting& setting, Draws& draws)
    : model(compile_figure(setting)),
      records(model.view(), 1),
      host(model.figures),
      figures(host.model, records.arrays.figures, host.space) {
  const figure::FigureTables& tables = model.figures;
  const figure::Rotation turn = normalised(figure::Rotation{draws.number(), draws.vector()});
  *figures.state.parameters = {
      .origin = {{}, turn}, .scale = 1, .mass_factor = 1, .friction = 0, .restitution = 0};
  std::ranges::copy(tables.rest_positions, figures.state.positions);
  for (int index = tables.links[0].joints.end; index < std::ssize(tables.joints); ++index) {
    const figure::JointModel& joint = tables.joints[index];
    if (joint.kind == figure::Freedom::ball) {
      turn_ball(figures, joint, most_bend * draws.vector());
    } else {
      figures.state.positions[joint.position] = draw_angle(tables, index, draws);
    }
  }
  if (setting.modes > 0) {
    figures.state.parameters->mass_factor = 1000;
    for (int mode = 0; mode < setting.modes; ++mode) {
      figure::mode_positions(figures)[mode] =
          most_dent * draws.number() / tables.modes[mode].stiffness_ratio;
    }
  }
  figure::HostGang gang;
  place(gang, figures);
  figure::deform(gang, figures);
}

FluidModel tank_around(const Figures& figures, const Setting& setting, Draws& draws) {
  constexpr double margin_share = 0.1;  // Of the diagonal of the figure's box.
  constexpr double least_margin = 3;    // Cells.
  const std::span shapes(figures.shapes, figures.shape_count);
  Vec3<double> low = shapes[0].centre;
  Vec3<double> high = low;
  for (const PlacedShape& shape : shapes) {
    low = smaller(low, shape.centre - half_extent(shape));
    high = larger(high, shape.centre + half_extent(shape));
  }
  const double margin = max(least_margin * setting.cell, margin_share * length(high - low));
  Fluid fluid;
  fluid.cell = setting.cell;
  fluid.boundary = setting.boundary;
  fluid.coupling = FluidCoupling::sampled;
  for (int axis = 0; axis < 3; ++axis) {
    fluid.size[axis] =
        fluid.cell * std::ceil((component(high - low, axis) + 2 * margin) / fluid.cell);
    fluid.position[axis] = (component(low + high, axis) + fluid.cell * draws.number()) / 2;
  }
  return make_fluid_model(fluid, shapes);
}

void add_vortices(const FluidWorld<double>& fluid, Draws& draws) {
  const Grid& grid = fluid.model->grid;
  for (int axis = 0; axis < 3; ++axis) {
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    const int columns = grid.size[c] + 1;
    const std::vector<double> stream = draw_stream_function(grid, b, c, draws);
    for (int k = 0; k < grid.size[2]; ++k) {
      for (int j = 0; j < grid.size[1]; ++j) {
        for (int i = 0; i < grid.size[0]; ++i) {
          const Cell cell{{i, j, k}};
          const double* corner = &stream[cell.at[b] * columns + cell.at[c]];
          fluid.velocity[b][index_of(grid, i, j, k)] += corner[1] - corner[0];
          fluid.velocity[c][index_of(grid, i, j, k)] -= corner[columns] - corner[0];
        }
      }
    }
  }
}

}  // namespace undula::test
