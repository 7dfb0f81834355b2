// The records of worlds of elastic bodies.

#include <algorithm>

#include "core/snapshot/live_contacts.hpp"

namespace undula::snapshot {
namespace {

constexpr Member force_members[] = {UNDULA_MEMBER(TimedForce, force),
                                    UNDULA_MEMBER(TimedForce, start),
                                    UNDULA_MEMBER(TimedForce, stop)};
static_assert(covers<TimedForce>(force_members));

constexpr Member parameter_members[] = {UNDULA_REAL_MEMBER(BodyParameters, mass),
                                        UNDULA_REAL_MEMBER(BodyParameters, scale),
                                        UNDULA_REAL_MEMBER(BodyParameters, frequency),
                                        UNDULA_REAL_MEMBER(BodyParameters, damping_mass),
                                        UNDULA_REAL_MEMBER(BodyParameters, damping_stiffness),
                                        UNDULA_REAL_MEMBER(BodyParameters, friction),
                                        UNDULA_REAL_MEMBER(BodyParameters, restitution),
                                        UNDULA_REAL_MEMBER(BodyParameters, rigid_contact),
                                        UNDULA_REAL_MEMBER(BodyParameters, control)};
static_assert(covers<BodyParameters<float>>(parameter_members));

constexpr Member state_members[] = {
    UNDULA_REAL_MEMBER(BodyState, position),         UNDULA_REAL_MEMBER(BodyState, contact_impulse),
    UNDULA_REAL_MEMBER(BodyState, orientation),      UNDULA_REAL_MEMBER(BodyState, velocity),
    UNDULA_REAL_MEMBER(BodyState, momentum),         UNDULA_REAL_MEMBER(BodyState, amplitude),
    UNDULA_REAL_MEMBER(BodyState, envelope),         UNDULA_REAL_MEMBER(BodyState, overlap),
    UNDULA_REAL_MEMBER(BodyState, max_penetration),  UNDULA_REAL_MEMBER(BodyState, max_strain),
    UNDULA_REAL_MEMBER(BodyState, probed_amplitude), UNDULA_REAL_MEMBER(BodyState, swelling),
    UNDULA_REAL_MEMBER(BodyState, peaks_left),       UNDULA_REAL_MEMBER(BodyState, contact_count),
    UNDULA_REAL_MEMBER(BodyState, pair_count)};
static_assert(covers<BodyState<float>>(state_members));

constexpr Member load_members[] = {
    UNDULA_REAL_MEMBER(HostLoad, force), UNDULA_REAL_MEMBER(HostLoad, torque),
    UNDULA_REAL_MEMBER(HostLoad, vertex_force), UNDULA_REAL_MEMBER(HostLoad, vertex_moment)};
static_assert(covers<HostLoad<float>>(load_members));

constexpr Member driven_members[] = {UNDULA_MEMBER(DrivenFixture, motion.position),
                                     UNDULA_MEMBER(DrivenFixture, motion.orientation),
                                     UNDULA_MEMBER(DrivenFixture, motion.velocity),
                                     UNDULA_MEMBER(DrivenFixture, motion.angular_velocity),
                                     UNDULA_MEMBER(DrivenFixture, motion.start),
                                     UNDULA_MEMBER(DrivenFixture, target_position),
                                     UNDULA_MEMBER(DrivenFixture, target_orientation)};
static_assert(covers<DrivenFixture>(driven_members));

constexpr std::int32_t lasting_controls =
    switched_off | host_force | host_torque | host_vertex_forces;

bool has_vertex_forces(const BodyParameters<double>& parameters) {
  return (parameters.control & host_vertex_forces) != 0;
}

class ElasticRecords final : public Records {
 public:
  ElasticRecords(const Model& model, BackendBatch& batch)
      : model_(model), batch_(batch), bodies_(std::ssize(model.bodies)), contacts_(model) {}

  void save(Channel& writer, const Piece& piece) override {
    WorldRecords records = batch_.read_worlds(piece.first, piece.count);
    // A world may fail halfway through storing its contacts, and never looks at them again.
    for (std::int64_t index = 0; index < piece.count * bodies_; ++index) {
      if (records.status[index / bodies_] != WorldStatus::ok) {
        records.states[index].contact_count = records.states[index].pair_count = 0;
      }
    }
    carry_arrays(writer, piece, records);
    for (const ModalList& list : modal_lists) {
      packed_.clear();
      for_each_vector(list, records, [&](const double* vector, int modes) {
        packed_.insert(packed_.end(), vector, vector + modes);
      });
      writer.carry_numbers(list.name, Type::real, list_of(packed_));
    }
    contacts_.save(writer, piece, records);
  }

  void load(Channel& reader, const Piece& piece, bool apply) override {
    WorldRecords& records = loaded_;
    size_arrays(piece, records);
    carry_arrays(reader, piece, records);
    check_arrays(piece, records);
    // The first write makes room for vertex forces if any piece has them. It may run out of memory,
    // and must do so before anything has changed.
    vertex_forces_ = vertex_forces_ || std::ranges::any_of(records.parameters, has_vertex_forces);
    records.modal_loads.assign(vertex_forces_ ? piece.count * load_vectors * model_.total_modes : 0,
                               0);
    for (const ModalList& list : modal_lists) {
      std::size_t count = 0;
      for_each_vector(list, records, [&](double*, int modes) { count += modes; });
      packed_.resize(count);
      reader.carry_numbers(list.name, Type::real, list_of(packed_));
      const double* next = packed_.data();
      for_each_vector(list, records, [&](double* vector, int modes) {
        std::copy_n(next, modes, vector);
        next += modes;
      });
    }
    contacts_.load(reader, piece, records);
    if (apply) {
      batch_.write_worlds(piece.first, records);
    }
  }

 private:
  /// Some of the vectors that an array has for each body's modes.
  struct ModalList {
    std::string_view name;
    std::vector<double> WorldRecords::* array;
    std::int64_t vectors;
    int first;
    int end;
  };

  static constexpr ModalList modal_lists[] = {
      {"mode.coordinate", &WorldRecords::modes, state_vectors, 0, 1},
      {"mode.velocity", &WorldRecords::modes, state_vectors, 1, 2},
      {"mode.load", &WorldRecords::modal_loads, load_vectors, 0, load_vectors}};
  static_assert(state_vectors == 2 && load_vectors == 9);

  /// Calls `function(vector, modes)` for those that are in use, without their padding.
  template <class Function>
  void for_each_vector(const ModalList& list, WorldRecords& records, Function function) const {
    for (std::int64_t index = 0; index < std::ssize(records.parameters); ++index) {
      const BodyLayout& body = model_.bodies[index % bodies_];
      const int modes = model_.shapes[body.shape].mode_count;
      if (modes == 0 || (list.array == &WorldRecords::modal_loads &&
                         !has_vertex_forces(records.parameters[index]))) {
        continue;
      }
      const std::int64_t start =
          list.vectors * (index / bodies_ * model_.total_modes + body.first_mode);
      for (std::int64_t vector = list.first; vector < list.end; ++vector) {
        function(&(records.*list.array)[start + vector * padded(modes)], modes);
      }
    }
  }

  void size_arrays(const Piece& piece, WorldRecords& records) const {
    // These, `modal_loads`, and the three of LiveContacts.
    static_assert(sizeof(WorldRecords) == 14 * sizeof(std::vector<double>));
    const std::int64_t worlds = piece.count;
    records.status.resize(worlds);
    records.clock.resize(worlds);
    records.gravity.resize(worlds);
    records.container_friction.resize(worlds * model_.friction_count);
    records.forces.resize(worlds * model_.force_targets.size());
    records.parameters.resize(worlds * bodies_);
    records.states.resize(worlds * bodies_);
    records.modes.resize(worlds * state_vectors * model_.total_modes);
    records.host_loads.resize(worlds * bodies_);
    records.driven.resize(worlds * model_.driven_count);
  }

  static void carry_arrays(Channel& channel, const Piece& piece, WorldRecords& records) {
    const auto rows = [&](auto& array) { return rows_of(array, piece.count); };
    channel.carry_numbers("world.status", Type::int32, rows(records.status));
    channel.carry_numbers("world.clock", Type::int64, rows(records.clock));
    channel.carry("world.", {"gravity", Type::real, 3}, rows(records.gravity));
    channel.carry_numbers("fixture.friction", Type::real, rows(records.container_friction));
    channel.carry_records("force.", force_members, rows(records.forces));
    channel.carry_records("body.", parameter_members, rows(records.parameters));
    channel.carry_records("body.", state_members, rows(records.states));
    channel.carry_records("load.", load_members, rows(records.host_loads));
    channel.carry_records("driven.", driven_members, rows(records.driven));
  }

  void check_arrays(const Piece& piece, const WorldRecords& records) const {
    for (std::int64_t i = 0; i < piece.count; ++i) {
      const std::int64_t world = piece.first + i;
      check_range("world.status", world, static_cast<int>(records.status[i]), 0,
                  static_cast<int>(WorldStatus::invalid));
      check_range("world.clock", world, records.clock[i], 0, most_steps);
      for (std::int64_t index = i * bodies_; index < (i + 1) * bodies_; ++index) {
        const BodyParameters<double>& parameters = records.parameters[index];
        check_range("body.control", world, parameters.control, 0, lasting_controls);
        // Counts of substeps come from these.
        check_not_negative("body.mass", world, parameters.mass);
        check_not_negative("body.scale", world, parameters.scale);
        check_not_negative("body.frequency", world, parameters.frequency);
      }
    }
  }

  const Model& model_;
  BackendBatch& batch_;
  std::int64_t bodies_;
  LiveContacts contacts_;
  std::vector<double> packed_;
  WorldRecords loaded_;
  bool vertex_forces_ = false;
};

}  // namespace

std::unique_ptr<Records> elastic_records(const Model& model, BackendWorlds& batch) {
  return std::make_unique<ElasticRecords>(model, static_cast<BackendBatch&>(batch));
}

}  // namespace undula::snapshot
