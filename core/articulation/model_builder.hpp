#pragma once

#include <set>
#include <string>
#include <vector>

#include <undula/articulation.hpp>

#include "core/articulation/notes.hpp"
#include "core/articulation/primitive.hpp"

namespace undula::articulated {

inline constexpr std::size_t max_links = 10'000;
inline constexpr std::size_t max_shapes = 100'000;

int dofs_of(JointKind kind);

/// Gathers a model from either format, and holds it to the rules of ArticulatedModel. Each `source`
/// is the element that an error points at, and must outlive the builder.
class ModelBuilder {
 public:
  Notes notes;

  /// Returns its index. A link or a joint without a name gets one in finish().
  int add_link(const Element& source, const std::string& name, int parent, const Pose& pose);
  void add_joint(const Element& source, int link, Joint joint);
  void add_shape(const Element& source, int link, const Primitive& primitive);
  void set_mass(const Element& source, int link, const Mass& mass);

  /// Notes something about a link, under its final name.
  void note(Topic topic, int link) { link_notes_.emplace_back(topic, link); }

  /// Scales all masses and inertias alike.
  void set_total_mass(double total);

  /// Trees that have no joint, beside others that do, are furniture of the file's world.
  void drop_furniture();

  ArticulatedModel finish(const Element& root, const std::string& file);

 private:
  void name_the_nameless();
  void check_masses() const;

  ArticulatedModel model_;
  std::vector<const Element*> sources_;  ///< Of the links.
  std::vector<bool> dropped_;
  std::vector<std::pair<Topic, int>> link_notes_;
  std::set<std::string> link_names_;
  std::set<std::string> joint_names_;
  std::size_t shapes_ = 0;
};

void read_mjcf(const Element& root, ModelBuilder& builder);
void read_urdf(const Element& root, ModelBuilder& builder);

}  // namespace undula::articulated
