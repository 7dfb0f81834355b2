#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "core/articulation/element.hpp"

namespace undula::articulated {

/// Each becomes one warning, which lists what it concerns.
enum class Topic {
  world_geometry,
  meshes,
  mesh_masses,
  stand_ins,
  estimated_masses,
  impossible_inertias,
  massless_root,
  empty_ranges,
  actuators,
  physics,
  settings,
};

/// Collects whatever in a model's file is ignored or replaced.
class Notes {
 public:
  void add(Topic topic, const std::string& item);

  /// Adds all that was not read under an element, except what only concerns its looks.
  void add_unread(const Element& element);

  std::vector<std::string> warnings(const std::string& file) const;

 private:
  struct List {
    std::vector<std::string> items;  ///< In the order in which they were met.
    std::set<std::string> known;
  };

  std::array<List, static_cast<int>(Topic::settings) + 1> lists_;
};

}  // namespace undula::articulated
