#include "core/scene/draft.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>

#include <fmt/format.h>

#include "core/scene/suggest.hpp"

namespace undula {
namespace {

[[noreturn]] void refuse_type(const Node& value, std::string_view label, std::string_view wanted) {
  refuse(value.place, fmt::format("{} must be {}, not {}", label, wanted, value.describe()));
}

/// Converts a value to the type of the slot that it visits.
struct Store {
  const Node& value;
  const Key& key;
  std::string label;
  const std::filesystem::path& scene_file;

  const std::string& text() const {
    if (value.kind != Node::Kind::text) {
      refuse_type(value, label, "text in quotes");
    }
    return value.text;
  }

  void operator()(double* slot) const { *slot = read_number(value, label); }

  template <std::integral Integer>
  void operator()(Integer* slot) const {
    // The range comes first here, because narrowing would hide what is outside it.
    if (value.is_number() && !key.range.contains(value.number)) {
      refuse(value.place,
             fmt::format("{} must be {}, not {}", label, key.range.words, value.number));
    }
    *slot = static_cast<Integer>(read_integer(value, label));
  }

  template <std::size_t Count>
  void operator()(std::array<double, Count>* slot) const {
    std::ranges::copy(read_numbers(value, Count, label), slot->begin());
  }

  void operator()(std::optional<Vector3>* slot) const { (*this)(&slot->emplace()); }

  void operator()(std::string* slot) const {
    if (key.name != "fix" || value.kind != Node::Kind::array) {
      *slot = text();
      return;
    }
    std::vector<std::string> regions;
    (*this)(&regions);
    *slot = fmt::format("{}", fmt::join(regions, " or "));
  }

  void operator()(std::filesystem::path* slot) const {
    if (text().empty()) {
      refuse_type(value, label, "the name of a file");
    }
    *slot = scene_file.parent_path() / text();
  }

  template <class Choice>
    requires std::is_enum_v<Choice>
  void operator()(Choice* slot) const {
    const std::span<const std::string_view> words = words_for(Choice{});
    const auto found = std::ranges::find(words, text());
    if (found == words.end()) {
      // A mesh is chosen by naming its file.
      const auto offered = words.subspan(std::is_same_v<Choice, Shape> ? 1 : 0);
      refuse(value.place, fmt::format("unknown {} '{}' in {}; {}", key.name, text(), label,
                                      suggest(text(), {offered.begin(), offered.end()})));
    }
    *slot = static_cast<Choice>(found - words.begin());
  }

  void operator()(bool* slot) const {
    if (value.kind != Node::Kind::boolean) {
      refuse_type(value, label, "true or false");
    }
    *slot = value.integer != 0;
  }

  void operator()(std::array<bool, 3>* slot) const {
    const bool each = value.kind == Node::Kind::array && value.items.size() == slot->size();
    for (std::size_t axis = 0; axis < slot->size(); ++axis) {
      const Node& item = each ? value.items[axis] : value;
      if (item.kind != Node::Kind::boolean) {
        refuse_type(item, label, "true or false, or a list of 3 of them");
      }
      (*slot)[axis] = item.integer != 0;
    }
  }

  void operator()(std::vector<std::string>* slot) const {
    if (key.name == "joint" && value.kind != Node::Kind::array) {
      *slot = {text()};
      return;
    }
    if (value.kind != Node::Kind::array) {
      refuse_type(value, label, "a list such as [\"position\"]");
    }
    slot->clear();
    for (const Node& item : value.items) {
      if (item.kind != Node::Kind::text) {
        refuse_type(item, "each of " + label, "text in quotes");
      }
      slot->push_back(item.text);
    }
  }
};

/// A `mesh` or a `model` names an asset if there is one, and otherwise a file.
void look_up_asset(Draft& draft, Object object, const Node& value, std::string_view label) {
  const auto refuse_empty = [&] {
    refuse(value.place, fmt::format("{} names the asset '{}', which is empty", label, value.text));
  };
  if (Geometry* geometry = geometry_of(draft.scene, object)) {
    geometry->data = nullptr;
    if (const auto mesh = draft.assets.meshes.find(value.text); mesh != draft.assets.meshes.end()) {
      if (!mesh->second) {
        refuse_empty();
      }
      geometry->mesh = mesh->first;
      geometry->data = mesh->second;
    }
    return;
  }
  Articulation& articulation = draft.scene.articulations[object.index];
  articulation.text.clear();
  if (const auto model = draft.assets.models.find(value.text); model != draft.assets.models.end()) {
    if (model->second.empty()) {
      refuse_empty();
    }
    articulation.model = model->first;
    articulation.text = model->second;
  }
}

}  // namespace

double read_number(const Node& value, std::string_view label) {
  if (!value.is_number()) {
    refuse_type(value, label, "a number");
  }
  return value.number;
}

std::int64_t read_integer(const Node& value, std::string_view label) {
  if (value.kind == Node::Kind::integer) {
    return value.integer;
  }
  // TOML reads 1e6 as a real number. Up to 2^53 a real holds a whole number exactly.
  if (value.kind != Node::Kind::real || std::trunc(value.number) != value.number ||
      std::abs(value.number) > 0x1p53) {
    refuse_type(value, label, "a whole number");
  }
  return static_cast<std::int64_t>(value.number);
}

std::vector<double> read_numbers(const Node& value, std::size_t count, std::string_view label) {
  if (value.kind != Node::Kind::array || value.items.size() != count) {
    refuse_type(value, label, fmt::format("a list of {} numbers", count));
  }
  std::vector<double> numbers;
  numbers.reserve(count);
  for (const Node& item : value.items) {
    numbers.push_back(read_number(item, fmt::format("each of {}", label)));
  }
  return numbers;
}

void Draft::assign(Object object, const Key& key, const Node& value) {
  const std::string label = fmt::format("{}.{}", name_of(scene, object), key.name);
  std::visit(Store{value, key, label, file}, key.slot(scene, object.index));
  if (key.name == "mesh" || key.name == "model") {
    look_up_asset(*this, object, value, label);
  }
  places[{object, key.name}] = value.place;
}

}  // namespace undula
