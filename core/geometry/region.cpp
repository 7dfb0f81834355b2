#include "core/geometry/region.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

namespace undula::geometry {
namespace {

/// Of the mesh's longest side. It covers coordinates that were saved in single precision.
constexpr double equality_tolerance = 1e-6;

/// Of brackets, which bounds the recursion.
constexpr int max_depth = 32;

/// Each comparison is evaluated at every node.
constexpr std::size_t max_text_bytes = 65536;

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool is_letter(char letter) {
  return lower_case(letter) >= 'a' && lower_case(letter) <= 'z';
}

}  // namespace

///     any        = all {"or" all}
///     all        = term {"and" term}
///     term       = "(" any ")" | axis relation number | number relation axis [relation number]
class RegionParser {
 public:
  RegionParser(std::string_view text, std::vector<Region::Term>& terms)
      : text_(text), terms_(terms) {}

  void parse() {
    read_any(0);
    if (skip_spaces() < text_.size()) {
      fail("'and', 'or' or the end");
    }
  }

 private:
  using Kind = Region::Term::Kind;

  struct Relation {
    bool below;
    bool equal;
    bool above;
  };

  std::size_t skip_spaces() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_;
  }

  [[noreturn]] void fail(std::string_view expected) {
    const std::string_view rest = text_.substr(skip_spaces());
    throw InputError(fmt::format(
        "fix '{}': expected {} {}; a region looks like 'x<0.001' or '0<y<0.1 and z>=2'", text_,
        expected,
        rest.empty() ? "at the end" : fmt::format("at character {}, before '{}'", at_ + 1, rest)));
  }

  /// Takes a sign, or a whole word in any case.
  bool take(std::string_view token) {
    const std::size_t end = skip_spaces() + token.size();
    const bool found = std::ranges::equal(text_.substr(at_, token.size()), token, {}, lower_case) &&
                       !(is_letter(token[0]) && end < text_.size() && is_letter(text_[end]));
    at_ = found ? end : at_;
    return found;
  }

  std::size_t join(Kind kind, std::vector<std::size_t> parts) {
    terms_.push_back({.kind = kind, .parts = std::move(parts)});
    return terms_.size() - 1;
  }

  std::size_t read_any(int depth) {
    std::vector<std::size_t> parts{read_all(depth)};
    while (take("or") || take("||")) {
      parts.push_back(read_all(depth));
    }
    return join(Kind::any, std::move(parts));
  }

  std::size_t read_all(int depth) {
    std::vector<std::size_t> parts;
    do {
      if (depth < max_depth && take("(")) {
        parts.push_back(read_any(depth + 1));
        if (!take(")")) {
          fail("'and', 'or' or ')'");
        }
      } else {
        read_comparison(parts);
      }
    } while (take("and") || take("&&"));
    return join(Kind::all, std::move(parts));
  }

  void read_comparison(std::vector<std::size_t>& parts) {
    std::optional<int> axis = read_axis();
    if (!axis) {
      const double number = read_number("x, y, z or a number");
      const Relation relation = read_relation();
      axis = read_axis();
      if (!axis) {
        fail("x, y or z");
      }
      compare(*axis, {relation.above, relation.equal, relation.below}, number, parts);
      if (text_.find_first_of("<>", skip_spaces()) != at_) {
        return;
      }
    }
    const Relation relation = read_relation();
    compare(*axis, relation, read_number("a number"), parts);
  }

  void compare(int axis, const Relation& relation, double bound, std::vector<std::size_t>& parts) {
    for (const double sign : {1.0, -1.0}) {
      if (!(sign > 0 ? relation.above : relation.below)) {
        parts.push_back(terms_.size());
        terms_.push_back({relation.equal ? Kind::at_most : Kind::below, axis, sign, bound});
      }
    }
  }

  std::optional<int> read_axis() {
    for (int axis = 0; axis < 3; ++axis) {
      if (take(std::string_view("xyz").substr(axis, 1))) {
        return axis;
      }
    }
    return std::nullopt;
  }

  Relation read_relation() {
    const bool below = take("<");
    const bool above = !below && take(">");
    const bool equal = (!below && !above && take("==")) || take("=");
    if (!below && !above && !equal) {
      fail("<, <=, >, >= or =");
    }
    return {below, equal, above};
  }

  double read_number(std::string_view expected) {
    const std::size_t sign = text_.substr(skip_spaces()).starts_with('+') ? 1 : 0;
    const std::size_t first = at_ + sign;
    std::string digits(
        text_.substr(first, text_.find_first_not_of("0123456789.+-eEdD", first) - first));
    // Fortran writes D for E.
    std::ranges::replace_if(digits, [](char letter) { return lower_case(letter) == 'd'; }, 'e');
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || !std::isfinite(number)) {
      fail(expected);
    }
    at_ = first + (end - digits.data());
    return number;
  }

  std::string_view text_;
  std::vector<Region::Term>& terms_;
  std::size_t at_ = 0;
};

Region::Region(std::string_view text, std::span<const Vector3> extent) : text_(text) {
  if (text.size() > max_text_bytes) {
    throw InputError(
        fmt::format("fix has {} characters, and the limit is {}", text.size(), max_text_bytes));
  }
  RegionParser(text, terms_).parse();
  for (int axis = 0; axis < 3 && !extent.empty(); ++axis) {
    const auto [low, high] =
        std::ranges::minmax(extent, {}, [axis](const Vector3& point) { return point[axis]; });
    low_[axis] = low[axis];
    high_[axis] = high[axis];
    tolerance_ = std::max(tolerance_, equality_tolerance * (high_[axis] - low_[axis]));
  }
}

void Region::refuse(std::string_view cause) const {
  throw InputError(fmt::format(
      "fix '{}' {}; before any scale, the mesh spans x {:g} to {:g}, y {:g} to {:g} and z {:g} to "
      "{:g}",
      text_, cause, low_[0], high_[0], low_[1], high_[1], low_[2], high_[2]));
}

bool Region::holds(const Term& term, const Vector3& point) const {
  const auto part_holds = [&](std::size_t part) { return holds(terms_[part], point); };
  const double excess = term.sign * (point[term.axis] - term.bound);
  switch (term.kind) {
    case Term::Kind::below:
      return excess < 0;
    case Term::Kind::at_most:
      return excess <= tolerance_;
    case Term::Kind::all:
      return std::ranges::all_of(term.parts, part_holds);
    case Term::Kind::any:
      break;
  }
  return std::ranges::any_of(term.parts, part_holds);
}

bool same_region(std::string first, std::string second) {
  std::erase(first, ' ');
  std::erase(second, ' ');
  return first == second;
}

}  // namespace undula::geometry
