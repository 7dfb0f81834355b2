#include <algorithm>

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <undula/error.hpp>

#include "core/fluid/model.hpp"
#include "core/tank/compile.hpp"

namespace undula::tank {
namespace {

std::vector<double> least_scales(const Scene& scene, const WorldSampler& sampler,
                                 std::int64_t first, std::int64_t count) {
  std::vector<double> scales(scene.bodies.size() + scene.articulations.size(), largest<double>);
  WorldValues values;
  for (std::int64_t world = 0; world < (scene.variations.empty() ? 1 : count); ++world) {
    sampler.draw(first + world, values);
    for (std::size_t figure = 0; figure < scales.size(); ++figure) {
      const std::size_t bodies = values.bodies.size();
      scales[figure] =
          min(scales[figure], figure < bodies ? values.bodies[figure].scale
                                              : values.articulations[figure - bodies].scale);
    }
  }
  return scales;
}

double drawn_scale(const Scene& scene, int figure) {
  const auto bodies = std::ssize(scene.bodies);
  return figure < bodies ? scene.bodies[figure].properties.scale
                         : scene.articulations[figure - bodies].properties.scale;
}

/// In any world and episode, so that it does not depend on which worlds share a batch.
double largest_scale(const Scene& scene, const WorldSampler& sampler, int figure) {
  constexpr double most_sigmas = 6;
  static_assert(offsetof(BodyProperties, scale) + offsetof(ArticulationProperties, scale) == 0);
  const ValueLayout layout = sampler.layout();
  const int articulation = figure - static_cast<int>(scene.bodies.size());
  const int slot = articulation < 0
                       ? layout.bodies + figure * values_of<BodyProperties>
                       : layout.articulations + articulation * values_of<ArticulationProperties>;
  double most = 0;
  for (const Variation& variation : scene.variations) {
    const Slots slots = sampler.find_parameter(variation.key).slots;
    const std::vector<double>& numbers = variation.rows ? *variation.rows : variation.numbers;
    for (int copy = 0; copy < slots.copies; ++copy) {
      if (slots.first + copy * slots.stride == slot) {
        most = max(most, variation.kind == Variation::Kind::normal
                             ? numbers[0] + most_sigmas * numbers[1]
                             : std::ranges::max(numbers));
      }
    }
  }
  return most > 0 ? most : drawn_scale(scene, figure);
}

PlacedShape scaled_shape(const figure::FigureTables& tables, int index, double scale) {
  PlacedShape shape{};
  shape.kind = tables.shapes[index].kind;
  shape.half = scale * tables.shapes[index].half;
  return shape;
}

void check_thickness(const Scene& scene, const figure::FigureTables& tables, int figure,
                     double scale, double cell, std::vector<std::string>& warnings) {
  const figure::Range links = tables.figures[figure].links;
  std::vector<std::string> thin;
  double thinnest = largest<double>;
  for (int link = links.first; link < links.end; ++link) {
    const figure::Range shapes = tables.links[link].shapes;
    double thickness = largest<double>;
    for (int shape = shapes.first; shape < shapes.end; ++shape) {
      thickness = min(thickness, thickness_of(scaled_shape(tables, shape, scale)));
    }
    thinnest = min(thinnest, thickness);
    if (thickness < fluid_settings::least_thickness * cell * (1 - epsilon<float>)) {
      thin.push_back(fmt::format("'{}'", tables.names[figure].links[link - links.first]));
    }
  }
  if (thinnest == largest<double>) {
    throw InputError(fmt::format("{} has no sphere, capsule or box, so the fluid cannot see it",
                                 describe_figure(scene, figure)));
  }
  if (!thin.empty()) {
    warnings.push_back(fmt::format(
        "{}: {} {} {} thinner than the grid can resolve, down to {:.3g} m or {:.2g} cells, so the "
        "fluid's forces there are unreliable; lower fluid.cell to {:.3g} or less",
        describe_figure(scene, figure), thin.size() > 1 ? "links" : "link", fmt::join(thin, ", "),
        thin.size() > 1 ? "are" : "is", thinnest, thinnest / cell,
        thinnest / fluid_settings::least_thickness));
  }
}

}  // namespace

void add_fluid(const Scene& scene, const Fluid& fluid, std::int64_t first, std::int64_t count,
               TankModel& model, std::vector<std::string>& warnings) {
  figure::FigureTables& tables = model.figures;
  const WorldSampler sampler(scene);
  const std::vector<double> scales = least_scales(scene, sampler, first, count);
  for (int figure = 0; figure < std::ssize(scales); ++figure) {
    check_thickness(scene, tables, figure, scales[figure], fluid.cell, warnings);
    tables.figures[figure].largest_scale =
        fluid_settings::scale_headroom * largest_scale(scene, sampler, figure);
  }
  std::vector<PlacedShape> drawn;
  std::vector<PlacedShape> widest;
  for (int shape = 0; shape < std::ssize(tables.shapes); ++shape) {
    const int figure = tables.links[tables.shapes[shape].link].figure;
    drawn.push_back(scaled_shape(tables, shape, drawn_scale(scene, figure)));
    widest.push_back(scaled_shape(tables, shape, tables.figures[figure].largest_scale));
  }
  model.fluid = make_fluid_model(fluid, widest);
  // The pieces set the order of sums, so they must not depend on which worlds share a batch.
  model.fluid.pieces = make_fluid_model(fluid, drawn).pieces;
  model.cell_count = cell_count(model.fluid.grid);
}

}  // namespace undula::tank
