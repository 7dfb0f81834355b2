#include "core/articulation/element.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/io/scanner.hpp"

namespace undula::articulated {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// NaN for anything but a number. It ignores the locale.
double to_number(std::string_view word) {
  if (word.ends_with(',')) {  // As in "0, 0, 1". One inside a word may be a decimal comma.
    word.remove_suffix(1);
  }
  if (word.starts_with('+') && !word.starts_with("+-")) {
    word.remove_prefix(1);
  }
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size() ? number : std::nan("");
}

std::string_view hint_for(std::string_view word) {
  if (word.find('$') != word.npos) {
    return "; run xacro on the file first";
  }
  return word.find(',') != word.npos ? "; use a decimal point, and spaces between numbers" : "";
}

}  // namespace

void Element::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place, cause));
}

void Element::fail(std::string_view attribute, std::string_view cause) const {
  fail(fmt::format("'{}' of <{}> {}", attribute, name, cause));
}

const std::string* Element::find(std::string_view attribute) const {
  const std::string* value = nullptr;
  for (const Attribute& candidate : attributes) {
    if (candidate.name == attribute) {
      if (value != nullptr) {
        fail(attribute, "is given twice");
      }
      candidate.read = true;
      value = &candidate.value;
    }
  }
  return value;
}

const std::string& Element::require(std::string_view attribute) const {
  const std::string* value = find(attribute);
  if (value == nullptr || value->empty()) {
    fail(attribute, "is missing");
  }
  return *value;
}

std::string Element::text(std::string_view attribute, std::string_view otherwise) const {
  const std::string* value = find(attribute);
  return value != nullptr ? *value : std::string(otherwise);
}

bool Element::numbers(std::string_view attribute, std::span<double> values, std::size_t fewest,
                      bool endless) const {
  const std::string* value = find(attribute);
  if (value == nullptr) {
    return false;
  }
  std::size_t count = 0;
  for (std::size_t start = value->find_first_not_of(blanks); start != blanks.npos; ++count) {
    const std::size_t end = value->find_first_of(blanks, start);
    const std::string_view word = std::string_view(*value).substr(start, end - start);
    const double number = to_number(word);
    if (std::isnan(number) || (!endless && std::abs(number) > largest_number)) {
      fail(attribute, fmt::format("holds '{}', not a finite number below 1e30{}", io::excerpt(word),
                                  hint_for(word)));
    }
    if (count < values.size()) {
      values[count] = std::clamp(number, -largest_number, largest_number);
    }
    start = value->find_first_not_of(blanks, end);
  }
  if (count < fewest || count > values.size()) {
    const std::string from = fewest < values.size() ? fmt::format("{} to ", fewest) : "";
    fail(attribute, fmt::format("must hold {}{} number{}, not {}", from, values.size(),
                                values.size() > 1 ? "s" : "", count));
  }
  return count > 0;
}

double Element::number(std::string_view attribute, double otherwise) const {
  numbers(attribute, {&otherwise, 1}, 1);
  return otherwise;
}

double Element::not_negative(std::string_view attribute, double otherwise) const {
  const double value = number(attribute, otherwise);
  if (value < 0) {
    fail(attribute, fmt::format("must be 0 or more, not {}", value));
  }
  return value;
}

Vector Element::vector(std::string_view attribute, const Vector& otherwise) const {
  Vector3 values = to_array(otherwise);
  numbers(attribute, values, values.size());
  return {values[0], values[1], values[2]};
}

Vector Element::unit(std::string_view attribute, const Vector& direction) const {
  if (length(direction) < shortest_direction) {
    fail(attribute, "gives no direction: its length is zero");
  }
  return normalised(direction);
}

int Element::choice(std::string_view attribute, std::initializer_list<std::string_view> words,
                    int otherwise) const {
  const std::string* value = find(attribute);
  if (value == nullptr) {
    return otherwise;
  }
  const auto* found = std::ranges::find(words, *value);
  if (found == words.end()) {
    fail(attribute,
         fmt::format("is '{}', not one of {}", io::excerpt(*value), fmt::join(words, ", ")));
  }
  return static_cast<int>(found - words.begin());
}

bool Element::flag(std::string_view attribute, bool otherwise) const {
  return choice(attribute, {"false", "true"}, otherwise ? 1 : 0) == 1;
}

std::vector<const Element*> Element::all(std::string_view child_name) const {
  std::vector<const Element*> found;
  for (const Element& candidate : children) {
    if (candidate.name == child_name) {
      candidate.read = true;
      found.push_back(&candidate);
    }
  }
  return found;
}

const Element* Element::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  if (found == children.end()) {
    return nullptr;
  }
  found->read = true;
  return &*found;
}

const Element& Element::require_child(std::string_view child_name) const {
  const Element* found = child(child_name);
  if (found == nullptr) {
    fail(fmt::format("<{}> has no <{}>", name, child_name));
  }
  return *found;
}

void Element::skip() const {
  read = true;
  for (const Attribute& attribute : attributes) {
    attribute.read = true;
  }
  std::ranges::for_each(children, &Element::skip);
}

}  // namespace undula::articulated
