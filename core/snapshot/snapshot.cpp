// Batch::snapshot() and Batch::restore(), and the part of a snapshot that all worlds have.

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/parts.hpp"
#include "core/scene/value_rows.hpp"
#include "core/snapshot/signature.hpp"
#include "core/tank/worlds.hpp"

namespace undula {
namespace snapshot {
namespace {

/// Of the backend's memory. A piece has at least one world.
constexpr std::int64_t piece_bytes = std::int64_t{2} << 20;

// Each of these members has the name of its key.
constexpr Member gravity_values[] = {{"gravity", Type::float64, 3}};
constexpr Member friction_values[] = {{"friction", Type::float64}};

constexpr Member body_values[] = {UNDULA_MEMBER(BodyProperties, scale),
                                  UNDULA_MEMBER(BodyProperties, young),
                                  UNDULA_MEMBER(BodyProperties, density),
                                  UNDULA_MEMBER(BodyProperties, damping_mass),
                                  UNDULA_MEMBER(BodyProperties, damping_stiffness),
                                  UNDULA_MEMBER(BodyProperties, friction),
                                  UNDULA_MEMBER(BodyProperties, restitution),
                                  UNDULA_MEMBER(BodyProperties, position),
                                  UNDULA_MEMBER(BodyProperties, orientation),
                                  UNDULA_MEMBER(BodyProperties, velocity),
                                  UNDULA_MEMBER(BodyProperties, angular_velocity)};
static_assert(covers<BodyProperties>(body_values));

constexpr Member force_values[] = {UNDULA_MEMBER(Pulse, force), UNDULA_MEMBER(Pulse, start),
                                   UNDULA_MEMBER(Pulse, stop)};
static_assert(covers<Pulse>(force_values));

constexpr Member fluid_values[] = {
    UNDULA_MEMBER(FluidProperties, density), UNDULA_MEMBER(FluidProperties, viscosity),
    UNDULA_MEMBER(FluidProperties, friction), UNDULA_MEMBER(FluidProperties, lid_velocity)};
static_assert(covers<FluidProperties>(fluid_values));

constexpr Member articulation_values[] = {UNDULA_MEMBER(ArticulationProperties, scale),
                                          UNDULA_MEMBER(ArticulationProperties, density),
                                          UNDULA_MEMBER(ArticulationProperties, friction),
                                          UNDULA_MEMBER(ArticulationProperties, position),
                                          UNDULA_MEMBER(ArticulationProperties, orientation),
                                          UNDULA_MEMBER(ArticulationProperties, velocity),
                                          UNDULA_MEMBER(ArticulationProperties, angular_velocity)};
static_assert(covers<ArticulationProperties>(articulation_values));

constexpr Member drive_values[] = {
    UNDULA_MEMBER(DriveProperties, offset),     UNDULA_MEMBER(DriveProperties, amplitude),
    UNDULA_MEMBER(DriveProperties, frequency),  UNDULA_MEMBER(DriveProperties, phase),
    UNDULA_MEMBER(DriveProperties, phase_step), UNDULA_MEMBER(DriveProperties, ramp),
    UNDULA_MEMBER(DriveProperties, stiffness),  UNDULA_MEMBER(DriveProperties, damping),
    UNDULA_MEMBER(DriveProperties, max_torque)};
static_assert(covers<DriveProperties>(drive_values));

/// The objects of one table in a row of values.
struct ValuePart {
  std::string_view prefix;
  Table table;
  std::span<const Member> members;
  int first;
  int end;
  int each;
};

std::array<ValuePart, 7> parts_of(const ValueLayout& at) {
  static_assert(sizeof(ValueLayout) == 7 * sizeof(int));
  return {{{"value.", Table::simulation, gravity_values, 0, at.bodies, 3},
           {"value.body.", Table::body, body_values, at.bodies, at.frictions,
            values_of<BodyProperties>},
           {"value.fixture.", Table::obstacle, friction_values, at.frictions, at.pulses, 1},
           {"value.force.", Table::force, force_values, at.pulses, at.fluid, values_of<Pulse>},
           {"value.fluid.", Table::fluid, fluid_values, at.fluid, at.articulations,
            values_of<FluidProperties>},
           {"value.articulation.", Table::articulation, articulation_values, at.articulations,
            at.drives, values_of<ArticulationProperties>},
           {"value.drive.", Table::drive, drive_values, at.drives, at.count,
            values_of<DriveProperties>}}};
}

/// The values and the episodes of a piece.
struct Values {
  ValueLayout layout;
  std::vector<double> rows;
  std::vector<std::int32_t> episodes;

  void carry(Channel& channel) {
    channel.carry_numbers("world.episode", Type::int32, list_of(episodes));
    for (const ValuePart& part : parts_of(layout)) {
      channel.carry_records(
          part.prefix, part.members,
          {rows.data() + part.first, episodes.size(), layout.count * sizeof(double),
           static_cast<std::size_t>((part.end - part.first) / part.each),
           part.each * sizeof(double)});
    }
  }

  /// A reset trusts any value that is finite.
  void check(const Piece& piece) const {
    for (const ValuePart& part : parts_of(layout)) {
      for (const Member& member : part.members) {
        const Bounds bounds = bounds_of(find_key(part.table, member.name, ""), true);
        const auto first = static_cast<int>(part.first + member.offset / sizeof(double));
        // No vector has bounds.
        for (int slot = first; slot < part.end && member.width == 1; slot += part.each) {
          for (std::int64_t i = 0; i < piece.count; ++i) {
            const double value = rows[i * layout.count + slot];
            if (is_finite(value) && !within(bounds, value)) {
              refuse_number(std::string(part.prefix).append(member.name), piece.first + i, value);
            }
          }
        }
      }
    }
  }
};

struct Extent {
  std::int64_t worlds;
  std::int64_t first_world;
  std::int64_t steps_taken;
};

constexpr Member extent_members[] = {UNDULA_MEMBER(Extent, worlds),
                                     UNDULA_MEMBER(Extent, first_world),
                                     UNDULA_MEMBER(Extent, steps_taken)};

const Signature& signature_of(Batch& batch) {
  BatchParts& parts = BatchParts::of(batch);
  if (!parts.signature) {
    Signature signature = sign_scene(parts.scene);
    if (const Model* model = parts.model->elastic_model()) {
      add_model_facts(parts.scene, *model, signature);
    } else {
      add_model_facts(parts.scene, *tank::tank_model_of(batch), signature);
    }
    parts.signature = std::make_shared<const Signature>(std::move(signature));
  }
  return *parts.signature;
}

std::unique_ptr<Records> records_of(Batch& batch) {
  const BatchParts& parts = BatchParts::of(batch);
  const Model* model = parts.model->elastic_model();
  BackendWorlds& backend = parts.worlds().backend();
  return model != nullptr ? elastic_records(*model, backend)
                          : tank_records(*tank::tank_model_of(batch), backend);
}

std::vector<Piece> pieces_of(const BatchParts& parts) {
  const std::int64_t worlds = parts.worlds().count();
  const std::int64_t each =
      std::max<std::int64_t>(1, piece_bytes / parts.model->preparation().bytes_per_world);
  std::vector<Piece> pieces;
  for (std::int64_t first = 0; first < worlds; first += each) {
    pieces.push_back({first, std::min(each, worlds - first)});
  }
  return pieces;
}

/// Returns the steps taken.
std::int64_t read_extent(Reader& reader, const BatchParts& parts) {
  Extent extent{};
  reader.carry_records("batch.", extent_members, rows_of(&extent, 1, 1));
  if (extent.worlds != parts.worlds().count()) {
    throw InputError(fmt::format("the snapshot has {} worlds, but the batch has {}", extent.worlds,
                                 parts.worlds().count()));
  }
  if (extent.first_world != parts.first_world) {
    throw InputError(fmt::format("first_world is {} here, but {} in the snapshot",
                                 parts.first_world, extent.first_world));
  }
  if (extent.steps_taken < 0 || extent.steps_taken > most_steps) {
    refuse_damaged(fmt::format("batch.steps_taken cannot be {}", extent.steps_taken));
  }
  return extent.steps_taken;
}

}  // namespace
}  // namespace snapshot

std::vector<std::byte> Batch::snapshot() {
  using namespace snapshot;
  LiveWorlds& live = parts_->worlds();
  const ValueTable& table = live.episodes().table();
  Writer writer(precision());
  write_signature(signature_of(*this), writer);
  Extent extent{live.count(), parts_->first_world, parts_->steps};
  writer.carry_records("batch.", extent_members, rows_of(&extent, 1, 1));

  const std::unique_ptr<Records> records = records_of(*this);
  for (const Piece& piece : pieces_of(*parts_)) {
    Values values{
        table.layout,
        download(live.memory(), row_of(table, piece.first), piece.count * table.layout.count),
        download(live.memory(), live.episodes().numbers() + piece.first, piece.count)};
    values.carry(writer);
    records->save(writer, piece);
  }
  return writer.finish();
}

void Batch::restore(std::span<const std::byte> bytes) {
  using namespace snapshot;
  LiveWorlds& live = parts_->worlds();
  const ValueTable& table = live.episodes().table();
  Reader reader(bytes);
  check_signature(signature_of(*this), reader);
  const std::int64_t steps = read_extent(reader, *parts_);

  // Reading twice keeps only one piece in memory, and changes nothing until all have passed.
  const std::unique_ptr<Records> records = records_of(*this);
  Values values{table.layout, {}, {}};
  for (const bool apply : {false, true}) {
    for (const Piece& piece : pieces_of(*parts_)) {
      values.rows.resize(piece.count * table.layout.count);
      values.episodes.resize(piece.count);
      values.carry(reader);
      records->load(reader, piece, apply);
      if (apply) {
        upload(live.memory(), row_of(table, piece.first), values.rows);
        upload(live.memory(), live.episodes().numbers() + piece.first, values.episodes);
      } else {
        values.check(piece);
      }
    }
    reader.rewind();
  }
  parts_->steps = steps;
  live.refresh_views();
}

}  // namespace undula
