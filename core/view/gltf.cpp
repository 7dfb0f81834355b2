// A world as glTF 2.0: a node for each part, node animation for its frame, morph targets for modes.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <undula/error.hpp>
#include <undula/version.hpp>

#include "core/io/replace_file.hpp"
#include "core/view/camera.hpp"
#include "core/view/encoding.hpp"
#include "core/view/exports.hpp"

namespace undula::view {
namespace {

using Json = nlohmann::json;

constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_array_buffer = 34962;
constexpr int gl_element_array_buffer = 34963;

/// The binary container counts its bytes in 32 bits.
constexpr double most_bytes = 4e9;

struct Track {
  std::vector<float> translations;
  std::vector<float> rotations;  ///< x, y, z, w
  std::vector<float> weights;    ///< Coordinates over the part's scale.
};

bool changes(const std::vector<float>& values, std::size_t width) {
  return !std::equal(values.begin() + width, values.end(), values.begin());
}

class Document {
 public:
  Document(const Stage& stage, const std::vector<float>& times, std::vector<Track> tracks)
      : stage_(stage), tracks_(std::move(tracks)), times_(add_floats(times, 1)) {
    json_["asset"] = {{"version", "2.0"}, {"generator", fmt::format("Undula {}", version())}};
    json_["scene"] = 0;
    json_["scenes"][0]["nodes"] = {0};
    // A quarter turn about x takes Undula's z, which is up, to glTF's y.
    constexpr double half_root = std::numbers::sqrt2 / 2;
    json_["nodes"][0] = {{"name", "z_up"}, {"rotation", {-half_root, 0, 0, half_root}}};
    add_material("body", {0.15, 0.4, 0.8, 1});
    add_material("obstacle", {0.45, 0.47, 0.5, 1});
    add_material("container", {0.7, 0.8, 0.9, 0.15});
  }

  void add_part(int index, double scale) {
    const Part& part = stage_.parts[index];
    const Track& track = tracks_[index];
    // Importers match animation to nodes by name, and links may have none.
    std::string name = part.name;
    while (!names_.insert(name).second) {
      name += fmt::format("#{}", index);
    }
    const auto node = static_cast<int>(json_["nodes"].size());
    json_["nodes"][0]["children"].push_back(node);
    json_["nodes"].push_back(
        {{"name", name},
         {"mesh", mesh_of(part)},
         {"translation", std::vector(track.translations.begin(), track.translations.begin() + 3)},
         {"rotation", std::vector(track.rotations.begin(), track.rotations.begin() + 4)},
         {"scale", {scale, scale, scale}}});
    if (!part.is_fixture() || changes(track.translations, 3) || changes(track.rotations, 4)) {
      add_channel(node, "translation", add_floats(track.translations, 3));
      add_channel(node, "rotation", add_floats(track.rotations, 4));
    }
    if (!track.weights.empty()) {
      const std::vector<float>& peaks = peaks_of(part.form);
      std::vector<float> weights = track.weights;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] /= peaks[i % peaks.size()];
      }
      add_channel(node, "weights", add_floats(weights, 1));
    }
  }

  std::string text(bool binary) {
    json_["buffers"][0]["byteLength"] = buffer_.size();
    if (!binary) {
      json_["buffers"][0]["uri"] =
          "data:application/octet-stream;base64," + io::base64(std::as_bytes(std::span(buffer_)));
    }
    std::string json = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (!binary) {
      return json + '\n';
    }
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) {
      const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
      return std::string(bytes.begin(), bytes.end());
    };
    constexpr std::size_t header_bytes = 12 + 8 + 8;
    return "glTF" + word(2) + word(header_bytes + json.size() + buffer_.size()) +
           word(json.size()) + "JSON" + json + word(buffer_.size()) + std::string("BIN\0", 4) +
           buffer_;
  }

 private:
  int add_accessor(Json accessor, std::span<const std::byte> bytes, int target) {
    Json view = {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (target != 0) {
      view["target"] = target;
    }
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    accessor["bufferView"] = json_["bufferViews"].size();
    json_["bufferViews"].push_back(std::move(view));
    json_["accessors"].push_back(std::move(accessor));
    return static_cast<int>(json_["accessors"].size()) - 1;
  }

  int add_floats(const std::vector<float>& values, int width, int target = 0) {
    std::vector<float> low(values.begin(), values.begin() + width);
    std::vector<float> high = low;
    for (std::size_t i = 0; i < values.size(); ++i) {
      low[i % width] = std::min(low[i % width], values[i]);
      high[i % width] = std::max(high[i % width], values[i]);
    }
    return add_accessor({{"componentType", gl_float},
                         {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)},
                         {"count", values.size() / width},
                         {"min", low},
                         {"max", high}},
                        std::as_bytes(std::span(values)), target);
  }

  void add_material(const char* name, const std::array<double, 4>& colour) {
    json_["materials"].push_back(
        {{"name", name},
         {"doubleSided", true},
         {"alphaMode", colour[3] < 1 ? "BLEND" : "OPAQUE"},
         {"pbrMetallicRoughness",
          {{"baseColorFactor", colour}, {"metallicFactor", 0}, {"roughnessFactor", 0.6}}}});
  }

  void add_channel(int node, const char* path, int output) {
    Json& animation = json_["animations"][0];
    animation["name"] = "simulation";
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back(
        {{"input", times_}, {"output", output}, {"interpolation", "LINEAR"}});
  }

  /// Each target is its mode at the most that any body reaches, so weights lie between -1 and 1.
  const std::vector<float>& peaks_of(int form) {
    const auto [entry, added] = peaks_.try_emplace(form, stage_.forms[form].mode_count, 1e-12F);
    std::vector<float>& peaks = entry->second;
    for (std::size_t part = 0; added && part < tracks_.size(); ++part) {
      const std::vector<float>& weights = tracks_[part].weights;
      for (std::size_t i = 0; stage_.parts[part].form == form && i < weights.size(); ++i) {
        peaks[i % peaks.size()] = std::max(peaks[i % peaks.size()], std::abs(weights[i]));
      }
    }
    return peaks;
  }

  int mesh_of(const Part& part) {
    const bool solid = part.role == Role::obstacle || part.role == Role::plane;
    const int material = !part.is_fixture() ? 0 : solid ? 1 : 2;
    const auto [entry, added] =
        meshes_.try_emplace({part.form, material}, static_cast<int>(meshes_.size()));
    if (!added) {
      return entry->second;
    }
    const Form& form = stage_.forms[part.form];
    std::vector<float> values;
    for (const Vector3& vertex : form.surface.vertices) {
      values.insert(values.end(), vertex.begin(), vertex.end());
    }
    Json mesh = {{"name", part.name}};
    Json primitive = {{"material", material}};
    primitive["attributes"]["POSITION"] = add_floats(values, 3, gl_array_buffer);
    primitive["indices"] =
        add_accessor({{"componentType", gl_unsigned_int},
                      {"type", "SCALAR"},
                      {"count", 3 * form.surface.triangles.size()}},
                     std::as_bytes(std::span(form.surface.triangles)), gl_element_array_buffer);
    for (int mode = 0; mode < form.mode_count; ++mode) {
      const float peak = peaks_of(part.form)[mode];
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = peak * form.modes[mode * values.size() + i];
      }
      primitive["targets"][mode]["POSITION"] = add_floats(values, 3, gl_array_buffer);
      mesh["weights"].push_back(0.0);
      mesh["extras"]["targetNames"].push_back(fmt::format("mode_{}", mode + 1));
    }
    mesh["primitives"].push_back(std::move(primitive));
    json_["meshes"].push_back(std::move(mesh));
    return entry->second;
  }

  const Stage& stage_;
  std::vector<Track> tracks_;
  Json json_;
  std::string buffer_;
  int times_;
  std::map<std::pair<int, int>, int> meshes_;  ///< By form and material.
  std::map<int, std::vector<float>> peaks_;
  std::set<std::string> names_{"z_up"};
};

}  // namespace

void export_gltf(Replay& replay, Batch& batch, const std::filesystem::path& path) {
  const Schedule& schedule = replay.schedule();
  const Stage stage = make_stage(batch);
  const double bytes = 4.0 * static_cast<double>(schedule.frames()) *
                       static_cast<double>(7 * stage.parts.size() + stage.coordinate_count);
  if (bytes > most_bytes) {
    throw InputError(fmt::format("{}: {} frames would take {:.3g} GB; take fewer with --every",
                                 path.string(), schedule.frames(), bytes / 1e9));
  }
  Camera camera(stage, batch, 0);
  std::vector<float> times;
  std::vector<Track> tracks(stage.parts.size());
  for (std::int64_t frame = 0; frame < schedule.frames(); ++frame) {
    replay.advance_to(schedule.step_of(frame));
    camera.take(schedule.time_of(frame));
    times.push_back(static_cast<float>(schedule.time_of(frame)));
    for (int part = 0; part < std::ssize(tracks); ++part) {
      const auto& [p, q] = camera.placements()[part];
      const std::array pose{p.x, p.y, p.z, q.axis.x, q.axis.y, q.axis.z, q.w};
      Track& track = tracks[part];
      track.translations.insert(track.translations.end(), pose.begin(), pose.begin() + 3);
      track.rotations.insert(track.rotations.end(), pose.begin() + 3, pose.end());
      for (const float coordinate : camera.coordinates(part)) {
        track.weights.push_back(static_cast<float>(coordinate / camera.scales()[part]));
      }
    }
  }
  Document document(stage, times, std::move(tracks));
  for (int part = 0; part < std::ssize(stage.parts); ++part) {
    document.add_part(part, camera.scales()[part]);
  }
  io::replace_file(path, document.text(path.extension() == ".glb"));
  replay.result().files = {path};
  if (stage.grid) {
    replay.result().warnings.emplace_back("glTF has no place for the flow; --format vtk has");
  }
}

}  // namespace undula::view
