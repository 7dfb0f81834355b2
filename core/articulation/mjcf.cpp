// The bodies of a MuJoCo model.

#include <algorithm>

#include <fmt/core.h>

#include "core/articulation/mjcf_settings.hpp"
#include "core/articulation/model_builder.hpp"

namespace undula::articulated {
namespace {

/// kg. MuJoCo leaves lighter geoms out of a body's inertia.
constexpr double least_geom_mass = 1e-14;

/// Bounds the work that nested <replicate> elements can ask for.
constexpr int max_visits = 1'000'000;

/// What a body's elements have said about its mass.
struct BodyMass {
  std::optional<Mass> inertial;
  std::vector<Mass> geoms;
  bool lacks_a_mesh = false;
};

/// What an element takes from those around it.
struct Context {
  int link = -1;  ///< The world.
  BodyMass* mass = nullptr;
  Pose frame;
  const DefaultClass* defaults = nullptr;
  std::string suffix;  ///< Of the names in a replica.

  std::string name_of(const Element& element) const {
    const std::string name = element.text("name");
    return name.empty() ? name : name + suffix;
  }
};

class Reader {
 public:
  Reader(const Element& root, const Compiler& compiler, ModelBuilder& builder)
      : compiler_(compiler), defaults_(root, compiler), builder_(builder) {}

  void read_world(const Element& world) {
    BodyMass unused;
    read_children(world, {-1, &unused, {}, &defaults_.main(), ""});
  }

 private:
  void visit(const Element& element) {
    if (++visits_ > max_visits) {
      element.fail(
          fmt::format("with its replicas, the model has more than {} elements", max_visits));
    }
  }

  void read_children(const Element& parent, const Context& context) {
    using Read = void (Reader::*)(const Element&, const Context&);
    static constexpr std::pair<std::string_view, Read> readers[] = {
        {"body", &Reader::read_body},          {"frame", &Reader::read_frame},
        {"replicate", &Reader::read_replicas}, {"geom", &Reader::read_geom},
        {"joint", &Reader::read_joint},        {"freejoint", &Reader::read_joint},
        {"inertial", &Reader::read_inertial}};
    for (const Element& child : parent.children) {
      visit(child);
      for (const auto& [name, read] : readers) {
        if (child.name == name) {
          child.read = true;
          (this->*read)(child, context);
        }
      }
    }
  }

  Pose pose_of(const Element& element) const {
    Placement placement;
    placement.read(element, compiler_);
    return placement.pose();
  }

  void read_body(const Element& element, const Context& outer) {
    const Pose pose = pose_of(element);
    BodyMass mass;
    const int link =
        builder_.add_link(element, outer.name_of(element), outer.link, outer.frame * pose);
    read_children(
        element,
        {link, &mass, {}, defaults_.find(element, "childclass", outer.defaults), outer.suffix});
    // MuJoCo puts the centre of a body without any mass at its `pos`, which `boundmass` reveals.
    Mass whole = mass.inertial.value_or(Mass{0, pose.position, {}});
    if (compiler_.inertia_from_geoms == Switch::on ||
        (compiler_.inertia_from_geoms == Switch::automatic && !mass.inertial)) {
      whole = mass.geoms.empty() ? whole : combined(mass.geoms);
      if (mass.lacks_a_mesh) {
        builder_.note(Topic::mesh_masses, link);
      }
    }
    builder_.set_mass(element, link, within_bounds(whole));
  }

  Mass within_bounds(Mass body) const {
    body.mass = std::max(body.mass, compiler_.least_mass);
    PrincipalAxes principal(body.inertia);
    if (principal.has_negative_moment()) {
      return body;  // The builder refuses it.
    }
    const Vector3 given = principal.moments;
    for (double& moment : principal.moments) {
      moment = std::max(moment, compiler_.least_inertia);
    }
    const auto [a, b, c] = principal.moments;
    if (compiler_.balance_inertia && (a + b < c || b + c < a || c + a < b)) {
      principal.moments.fill((a + b + c) / 3);
    }
    body.inertia = principal.moments == given ? body.inertia : principal.inertia();
    return body;
  }

  void read_frame(const Element& element, const Context& outer) {
    Context inner = outer;
    inner.frame = outer.frame * pose_of(element);
    inner.defaults = defaults_.find(element, "childclass", outer.defaults);
    read_children(element, inner);
  }

  void read_replicas(const Element& element, const Context& outer) {
    const double count = element.number("count", 0);
    if (count < 1 || count > max_visits || count != std::floor(count)) {
      element.fail("count", fmt::format("must be a whole number from 1 to {}", max_visits));
    }
    const Vector offset = element.vector("offset");
    const Vector angles = element.vector("euler");
    const std::string separator = element.text("sep");
    const std::size_t digits = std::to_string(static_cast<int>(count)).size();
    Context inner = outer;
    inner.defaults = defaults_.find(element, "childclass", outer.defaults);
    Pose replica;
    for (int number = 0; number < count; ++number) {
      visit(element);
      replica.rotation = compiler_.from_euler(static_cast<double>(number) * angles);
      inner.frame = outer.frame * replica;
      inner.suffix = fmt::format("{}{:0{}}{}", separator, number, digits, outer.suffix);
      read_children(element, inner);
      replica.position = replica * offset;
    }
  }

  void read_geom(const Element& element, const Context& context) {
    GeomSettings geom = defaults_.find(element, "class", context.defaults)->geom;
    geom.read(element, compiler_);
    if (context.link < 0) {
      const std::string name = element.text("name");
      builder_.notes.add(Topic::world_geometry,
                         name.empty() ? fmt::format("a {}", element.text("type", "geom"))
                                      : fmt::format("geom '{}'", name));
      element.skip();
      return;
    }
    const bool weighs = geom.group >= compiler_.inertia_groups[0] &&
                        geom.group <= compiler_.inertia_groups[1] &&
                        geom.mass.value_or(geom.density) > 0;
    std::optional<Primitive> shape = geom.primitive(element);
    if (!shape) {
      if (geom.fitted) {
        builder_.note(Topic::meshes, context.link);
        context.mass->lacks_a_mesh = context.mass->lacks_a_mesh || weighs;
      } else {
        builder_.notes.add(Topic::world_geometry,
                           fmt::format("a {}", element.text("type", "geom")));
      }
      return;
    }
    shape->pose = context.frame * shape->pose;
    builder_.add_shape(element, context.link, *shape);
    if (const Mass mass = geom.mass_of(*shape); weighs && mass.mass > least_geom_mass) {
      context.mass->geoms.push_back(mass);
    }
  }

  void read_inertial(const Element& element, const Context& context) {
    if (context.mass->inertial) {
      element.fail("a body can have only one <inertial>");
    }
    element.require("mass");
    std::array<double, 6> entries{};
    const bool diagonal = element.numbers("diaginertia", std::span(entries).first(3), 3);
    if (element.numbers("fullinertia", entries, entries.size()) && diagonal) {
      element.fail("<inertial> has both 'diaginertia' and 'fullinertia'; give only one");
    }
    // As in MuJoCo, a <frame> around it does not move it.
    context.mass->inertial =
        pose_of(element) * Mass{element.not_negative("mass", 0), {}, inertia_tensor(entries)};
  }

  void read_joint(const Element& element, const Context& context) {
    if (context.link < 0) {
      element.fail("a joint belongs in a <body>, not in <worldbody>");
    }
    JointSettings settings;
    settings.joint.kind = JointKind::free;
    if (element.name == "joint") {  // <freejoint> takes no defaults.
      settings = defaults_.find(element, "class", context.defaults)->joint;
      settings.read(element);
    }
    if (settings.polynomial) {
      builder_.notes.add(Topic::physics, "higher terms of a joint's stiffness or damping");
    }
    Joint joint = settings.joint;
    joint.name = context.name_of(element);
    const double unit = joint.kind == JointKind::slide ? 1 : compiler_.angle_unit;
    const bool scalar = dofs_of(joint.kind) == 1;
    joint.reference *= scalar ? unit : 0;
    joint.spring_reference *= scalar ? unit : 0;
    if (scalar) {
      joint.axis = to_array(context.frame.turn(element.unit("axis", settings.axis)));
    }
    if (joint.kind != JointKind::free) {
      joint.position = to_array(context.frame * settings.position);
      joint.limited = is_limited(element, settings);
    }
    for (double& end : joint.range) {
      end *= joint.limited ? unit : 0;
    }
    builder_.add_joint(element, context.link, joint);
  }

  bool is_limited(const Element& element, const JointSettings& settings) {
    const auto [low, high] = settings.joint.range;
    if (settings.limited == Switch::off) {
      return false;
    }
    if (settings.limited == Switch::on && low >= high) {
      element.fail("range", "must go from low to high, because the joint is limited");
    }
    if (settings.limited == Switch::automatic && (low != 0 || high != 0)) {
      if (!compiler_.automatic_limits) {
        element.fail("limited", "is missing: with autolimits off, a joint with a range needs it");
      }
      if (low >= high) {
        builder_.notes.add(Topic::empty_ranges, element.text("name", element.place));
      }
    }
    if (settings.joint.kind == JointKind::ball && low < high && low != 0) {
      element.fail("range", "must start at 0, because a ball joint has only a largest angle");
    }
    return low < high;
  }

  const Compiler& compiler_;
  Defaults defaults_;
  ModelBuilder& builder_;
  int visits_ = 0;
};

}  // namespace

void read_mjcf(const Element& root, ModelBuilder& builder) {
  Compiler compiler;
  for (const Element* element : root.all("compiler")) {
    compiler.read(*element);
  }
  root.all("option");  // So that its attributes are named one by one.
  Reader reader(root, compiler, builder);
  for (const Element* world : root.all("worldbody")) {
    reader.read_world(*world);
  }
  if (compiler.total_mass > 0) {
    builder.set_total_mass(compiler.total_mass);
  }
  builder.drop_furniture();
}

}  // namespace undula::articulated
