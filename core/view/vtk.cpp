// A world as series of VTK files. No name of the scene's goes into a file's name or its markup.

#include <algorithm>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/io/replace_file.hpp"
#include "core/io/vtu_text.hpp"
#include "core/math/arrays.hpp"
#include "core/view/camera.hpp"
#include "core/view/exports.hpp"
#include "core/view/faces.hpp"

namespace undula::view {
namespace {

namespace fs = std::filesystem;

using io::vtu_array;

std::string parts_text(const Stage& stage, const Camera& camera, bool fixtures) {
  std::vector<Vec3<double>> points;
  std::vector<Vec3<float>> displacements;
  std::vector<int> corners;
  std::vector<std::int32_t> owners;
  std::vector<std::int32_t> links;
  for (int index = 0; index < std::ssize(stage.parts); ++index) {
    const Part& part = stage.parts[index];
    if (part.is_fixture() != fixtures) {
      continue;
    }
    const SurfaceMesh& surface = stage.forms[part.form].surface;
    const auto first = static_cast<int>(points.size());
    for (const auto& [a, b, c] : surface.triangles) {
      corners.insert(corners.end(), {first + a, first + b, first + c});
    }
    owners.resize(corners.size() / 3, part.role == Role::tank ? -1 : part.owner);
    links.resize(corners.size() / 3, part.link);
    const Placement& placement = camera.placements()[index];
    const Mat3<double> rotation = rotation_matrix(placement.orientation);
    const std::vector<Vec3<double>> moved = camera.displacements(index);
    for (std::size_t vertex = 0; vertex < moved.size(); ++vertex) {
      const Vec3<double> rest = camera.scales()[index] * to_vec3(surface.vertices[vertex]);
      points.push_back(placement.position + rotation * (rest + moved[vertex]));
      displacements.push_back(convert<float>(rotation * moved[vertex]));
    }
  }
  const std::string data =
      fixtures
          ? fmt::format("<CellData>\n{}</CellData>\n", vtu_array("Int32", "fixture", 1, owners))
          : fmt::format(
                "<PointData Vectors=\"displacement\">\n{}</PointData>\n"
                "<CellData>\n{}{}</CellData>\n",
                vtu_array("Float32", "displacement", 3, displacements),
                vtu_array("Int32", "body", 1, owners), vtu_array("Int32", "link", 1, links));
  return io::vtu_text(points, corners, io::VtkFace::triangle, data);
}

/// Each is its whole grid face, wound so that its normal points into the fluid.
std::string faces_text(const FluidGrid& grid, const std::vector<Face>& faces) {
  constexpr std::array<std::array<int, 2>, 4> square{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  std::vector<Vec3<double>> points;
  std::vector<int> corners;
  std::vector<std::uint8_t> sampled;
  std::vector<double> areas;
  for (const Face& face : faces) {
    const int axis = face.side / 2;
    const int high = face.side % 2;
    for (const std::array<int, 2>& step : square) {
      std::array<int, 3> at = face.cell;
      at[axis] += high;
      at[(axis + 1) % 3] += step[high];
      at[(axis + 2) % 3] += step[1 - high];
      const Vec3<double> cell{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
      corners.push_back(static_cast<int>(points.size()));
      points.push_back(to_vec3(grid.corner) + grid.cell * cell);
    }
    sampled.push_back(face.sampled ? 1 : 0);
    areas.push_back(face.area);
  }
  return io::vtu_text(points, corners, io::VtkFace::quad,
                      fmt::format("<CellData Scalars=\"sampled\">\n{}{}</CellData>\n",
                                  vtu_array("UInt8", "sampled", 1, sampled),
                                  vtu_array("Float64", "area", 1, areas)));
}

/// The legacy format, because meshio reads no other regular grid. Its numbers are big-endian, and
/// x runs fastest.
std::string fluid_text(const FluidGrid& grid, const Camera& camera) {
  const std::int64_t nx = grid.cells[0];
  const std::int64_t ny = grid.cells[1];
  const std::int64_t nz = grid.cells[2];
  std::string text = fmt::format(
      "# vtk DataFile Version 3.0\nUndula fluid\nBINARY\nDATASET STRUCTURED_POINTS\n"
      "DIMENSIONS {0} {1} {2}\nORIGIN {3}\nSPACING {4} {4} {4}\nCELL_DATA {5}\n",
      nx + 1, ny + 1, nz + 1, fmt::join(grid.corner, " "), grid.cell, nx * ny * nz);
  const auto append = [&](std::string_view heading, Field field, int width) {
    const std::vector<double> values = camera.read(field);
    text += heading;
    for (std::int64_t n = 0; n < nx * ny * nz; ++n) {
      const std::int64_t cell = (n % nx * ny + n / nx % ny) * nz + n / nx / ny;
      for (int i = 0; i < width; ++i) {
        const auto bytes =
            std::bit_cast<std::array<char, 4>>(static_cast<float>(values[cell * width + i]));
        text.append({bytes[3], bytes[2], bytes[1], bytes[0]});
      }
    }
    text += '\n';
  };
  append("VECTORS velocity float\n", Field::fluid_velocity, 3);
  append("SCALARS pressure float 1\nLOOKUP_TABLE default\n", Field::pressure, 1);
  return text;
}

/// Numbered files, and the one that lists them with their times.
class Series {
 public:
  Series(fs::path folder, std::string name, bool legacy = false)
      : folder_(std::move(folder)), name_(std::move(name)), legacy_(legacy) {}

  /// A frame like the one before shares its file.
  void add(double time, std::string text) {
    if (text != last_text_ || legacy_) {
      last_file_ = fmt::format("{}_{:05}.{}", name_, entries_.size(), legacy_ ? "vtk" : "vtu");
      io::replace_file(folder_ / last_file_, text);
      last_text_ = std::move(text);
    }
    entries_.push_back(
        legacy_ ? fmt::format(R"({{"name": "{}", "time": {}}})", last_file_, time)
                : fmt::format(R"(<DataSet timestep="{}" part="0" file="{}"/>)", time, last_file_));
  }

  void finish(std::vector<fs::path>& files) const {
    if (entries_.empty()) {
      return;
    }
    files.push_back(folder_ / (name_ + (legacy_ ? ".vtk.series" : ".pvd")));
    io::replace_file(
        files.back(),
        legacy_ ? fmt::format("{{\"file-series-version\": \"1.0\", \"files\": [\n{}\n]}}\n",
                              fmt::join(entries_, ",\n"))
                : fmt::format("<?xml version=\"1.0\"?>\n"
                              "<VTKFile type=\"Collection\" version=\"0.1\">\n"
                              "<Collection>\n{}\n</Collection>\n</VTKFile>\n",
                              fmt::join(entries_, "\n")));
  }

 private:
  fs::path folder_;
  std::string name_;
  bool legacy_;
  std::string last_text_;
  std::string last_file_;
  std::vector<std::string> entries_;
};

void check_room(const fs::path& folder, double bytes, std::int64_t frames) {
  std::error_code error;
  const auto free = static_cast<double>(fs::space(folder, error).available);
  if (!error && bytes * static_cast<double>(frames) > free) {
    throw InputError(fmt::format(
        "{}: {} frames need {:.3g} GB, and {:.3g} GB are free; take fewer with --every",
        folder.string(), frames, bytes * static_cast<double>(frames) / 1e9, free / 1e9));
  }
}

}  // namespace

void export_vtk(Replay& replay, Batch& batch, const fs::path& folder) {
  const Schedule& schedule = replay.schedule();
  const Stage stage = make_stage(batch);
  Camera camera(stage, batch, 0);
  const bool has_fixtures = std::ranges::any_of(stage.parts, &Part::is_fixture);
  const bool has_bodies = !std::ranges::all_of(stage.parts, &Part::is_fixture);
  const std::size_t fluid_bytes = stage.grid ? fluid_text(*stage.grid, camera).size() : 0;
  check_room(folder, static_cast<double>(parts_text(stage, camera, false).size() + fluid_bytes),
             schedule.frames());

  Series bodies(folder, "bodies");
  Series fixtures(folder, "fixtures");
  Series faces(folder, "faces");
  Series fluid(folder, "fluid", true);
  for (std::int64_t frame = 0; frame < schedule.frames(); ++frame) {
    const double time = schedule.time_of(frame);
    replay.advance_to(schedule.step_of(frame));
    camera.take(time);
    if (has_bodies) {
      bodies.add(time, parts_text(stage, camera, false));
    }
    if (has_fixtures) {
      fixtures.add(time, parts_text(stage, camera, true));
    }
    if (stage.grid) {
      fluid.add(time, fluid_text(*stage.grid, camera));
      if (has_bodies) {
        faces.add(time, faces_text(*stage.grid, faces_of(batch, *stage.grid, 0)));
      }
    }
  }
  for (const Series* series : {&bodies, &fixtures, &faces, &fluid}) {
    series->finish(replay.result().files);
  }
}

}  // namespace undula::view
