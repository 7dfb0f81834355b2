#include <algorithm>

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <undula/error.hpp>

#include "core/batch/compile.hpp"
#include "core/fluid/model.hpp"
#include "core/tank/compile.hpp"
#include "core/tank/fixtures.hpp"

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

/// The shapes that the fluid sees, with their sizes but no places.
class SizedShapes {
 public:
  /// `scale_of(figure)` gives the scales.
  template <class Scale>
  SizedShapes(const figure::FigureTables& tables, int count, Scale scale_of)
      : shapes(count), skins_(count) {
    for (int index = 0; index < count; ++index) {
      const figure::SolidModel& solid = tables.shapes[index];
      const double scale = solid.link < 0 ? 1 : scale_of(tables.links[solid.link].figure);
      shapes[index].kind = solid.kind;
      shapes[index].half = scale * solid.half;
      shapes[index].hollow = solid.hollow;
      if (solid.mesh >= 0) {
        skins_[index].mesh = &tables.meshes[solid.mesh];
        skins_[index].scale = scale * solid.scale;
        shapes[index].skin = &skins_[index];
      }
    }
  }

  std::vector<PlacedShape> shapes;

 private:
  std::vector<Skin> skins_;
};

bool is_thin(double thickness, double cell) {
  return thickness < fluid_settings::least_thickness * cell * (1 - epsilon<float>);
}

std::string too_thin(double thickness, double cell) {
  return fmt::format(
      "thinner than the grid can resolve, down to {:.3g} m or {:.2g} cells, so the fluid's forces "
      "there are unreliable; lower fluid.cell to {:.3g} or less",
      thickness, thickness / cell, thickness / fluid_settings::least_thickness);
}

void check_thickness(const Scene& scene, const figure::FigureTables& tables, int figure,
                     const std::vector<PlacedShape>& sized, double cell,
                     std::vector<std::string>& warnings) {
  const figure::Range links = tables.figures[figure].links;
  std::vector<std::string> thin;
  double thinnest = largest<double>;
  for (int link = links.first; link < links.end; ++link) {
    const figure::Range shapes = tables.links[link].shapes;
    double thickness = largest<double>;
    for (int shape = shapes.first; shape < shapes.end; ++shape) {
      thickness = min(thickness, thickness_of(sized[shape]));
    }
    thinnest = min(thinnest, thickness);
    if (is_thin(thickness, cell)) {
      thin.push_back(fmt::format("'{}'", tables.names[figure].links[link - links.first]));
    }
  }
  if (thinnest == largest<double>) {
    throw InputError(fmt::format("{} has no sphere, capsule or box, so the fluid cannot see it",
                                 describe_figure(scene, figure)));
  }
  if (!thin.empty()) {
    warnings.push_back(fmt::format("{}: {} {} {} {}", describe_figure(scene, figure),
                                   thin.size() > 1 ? "links" : "link", fmt::join(thin, ", "),
                                   thin.size() > 1 ? "are" : "is", too_thin(thinnest, cell)));
  }
}

}  // namespace

void add_fluid(const Scene& scene, const Fluid& fluid, std::int64_t first, std::int64_t count,
               TankModel& model, std::vector<std::string>& warnings) {
  figure::FigureTables& tables = model.figures;
  const WorldSampler sampler(scene);
  const std::vector<double> scales = least_scales(scene, sampler, first, count);
  const int wet = wet_shapes(tables);
  const SizedShapes least(tables, wet, [&](int figure) { return scales[figure]; });
  for (int figure = 0; figure < std::ssize(scales); ++figure) {
    check_thickness(scene, tables, figure, least.shapes, fluid.cell, warnings);
    tables.figures[figure].largest_scale =
        fluid_settings::scale_headroom * largest_scale(scene, sampler, figure);
  }
  for (int shape = tables.counts().shapes; shape < wet; ++shape) {
    if (const double thickness = thickness_of(least.shapes[shape]);
        is_thin(thickness, fluid.cell)) {
      const Fixture& fixture = fixture_of(scene, tables.shapes[shape].fixture);
      warnings.push_back(fmt::format("{}{}obstacle '{}' is {}", fixture.source,
                                     fixture.source.empty() ? "" : ": ", fixture.name,
                                     too_thin(thickness, fluid.cell)));
    }
  }
  const SizedShapes drawn(tables, wet, [&](int figure) { return drawn_scale(scene, figure); });
  const SizedShapes widest(tables, wet,
                           [&](int figure) { return tables.figures[figure].largest_scale; });
  model.fluid = make_fluid_model(fluid, widest.shapes);
  // The pieces set the order of sums, so they must not depend on which worlds share a batch.
  model.fluid.pieces = make_fluid_model(fluid, drawn.shapes).pieces;
  model.cell_count = cell_count(model.fluid.grid);
}

}  // namespace undula::tank
