#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <undula/types.hpp>

namespace undula::geometry {

/// The places that a text such as "x<0.001 or (0<y<1 and z=2)" describes: see docs/modes.md.
class Region {
 public:
  /// Throws InputError, which shows the place of the fault. `extent` holds the mesh's points: from
  /// them come the tolerance of `<=`, `>=` and `=`, and the bounds that messages give.
  explicit Region(std::string_view text, std::span<const Vector3> extent = {});

  bool contains(const Vector3& point) const { return holds(terms_.back(), point); }

  /// Throws an InputError such as "fix 'x<0' selects nothing; the mesh spans x 0 to 1, ...".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  friend class RegionParser;

  /// A comparison, or all or any of some earlier terms.
  struct Term {
    enum class Kind { below, at_most, all, any };

    Kind kind = Kind::below;
    int axis = 0;
    double sign = 1;  ///< -1 turns the comparison round.
    double bound = 0;
    std::vector<std::size_t> parts{};
  };

  bool holds(const Term& term, const Vector3& point) const;

  std::string text_;
  std::vector<Term> terms_;  ///< The last is the whole region.
  Vector3 low_{};
  Vector3 high_{};
  double tolerance_ = 0;
};

/// Whether two regions are written alike, but for spaces.
bool same_region(std::string first, std::string second);

}  // namespace undula::geometry
