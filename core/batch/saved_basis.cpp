#include "core/batch/saved_basis.hpp"

#include <utility>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/modes_file.hpp>

#include "core/geometry/region.hpp"
#include "core/io/mesh_data.hpp"

namespace undula {
namespace {

std::string describe_region(const std::string& fix) {
  return fix.empty() ? "no region" : fmt::format("'{}'", fix);
}

}  // namespace

ModalBasis read_saved_basis(const Body& body) {
  ModesFile file = io::read_modes_of(body.geometry);
  const auto require = [&](bool agrees, std::string_view key, const auto& own, const auto& saved) {
    if (!agrees) {
      throw InputError(fmt::format(
          "{0} is {1}, but the modes file {2} has {3}; leave `{0}` out, or make the file again "
          "from its mesh with `undula modes --out`",
          key, own, io::mesh_name(body.geometry), saved));
    }
  };
  const int resolution = body.geometry.resolution;
  const int modes = file.basis.mode_count();
  require(body.poisson == file.poisson, "poisson", body.poisson, file.poisson);
  require(body.order == file.order, "order", body.order, file.order);
  require(body.modes <= modes, "modes", body.modes, fmt::format("only {}", modes));
  require(resolution == 0 || resolution == file.resolution, "resolution", resolution,
          file.resolution);
  require(geometry::same_region(body.fix, file.fix), "fix", describe_region(body.fix),
          describe_region(file.fix));
  return std::move(file.basis);
}

}  // namespace undula
