#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/articulation/pose.hpp"

namespace undula::articulated {

/// No length, mass or angle is larger, and sums of their products stay finite.
inline constexpr double largest_number = 1e30;

struct Attribute {
  std::string name;
  std::string value;
  mutable bool read = false;
};

/// An XML element that knows where it was written, and which of its parts were looked at, so that
/// the others can be named as ignored. Whatever is wrong with it throws an InputError.
struct Element {
  std::string name;
  std::string place;  ///< "file:line"
  std::vector<Attribute> attributes;
  std::vector<Element> children;
  mutable bool read = false;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail(std::string_view attribute, std::string_view cause) const;

  /// Null if the attribute is absent.
  const std::string* find(std::string_view attribute) const;
  const std::string& require(std::string_view attribute) const;
  std::string text(std::string_view attribute, std::string_view otherwise = "") const;

  /// Overwrites the first of `values` with the attribute's numbers, of which there must be at least
  /// `fewest`. False if it is absent. With `endless`, infinities pass, as ±largest_number.
  bool numbers(std::string_view attribute, std::span<double> values, std::size_t fewest,
               bool endless = false) const;

  double number(std::string_view attribute, double otherwise) const;
  double not_negative(std::string_view attribute, double otherwise) const;
  Vector vector(std::string_view attribute, const Vector& otherwise = {}) const;

  /// A vector of the attribute, scaled to unit length.
  Vector unit(std::string_view attribute, const Vector& direction) const;

  /// The index of the attribute's value among `words`.
  int choice(std::string_view attribute, std::initializer_list<std::string_view> words,
             int otherwise) const;
  bool flag(std::string_view attribute, bool otherwise) const;

  /// The children of this name, which count as read from now on.
  std::vector<const Element*> all(std::string_view child_name) const;

  /// The first of them, or null. Any others stay unread.
  const Element* child(std::string_view child_name) const;
  const Element& require_child(std::string_view child_name) const;

  /// Counts all of it as read, for an element that a warning names as a whole.
  void skip() const;
};

}  // namespace undula::articulated
