#include "core/io/abaqus.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "core/io/abaqus_assembly.hpp"
#include "core/io/abaqus_keywords.hpp"

namespace undula::io {
namespace {

constexpr std::string_view comment = "**";

/// Passing over these would lose or misplace a part of the mesh.
constexpr std::array<std::string_view, 7> generators{"NGEN",  "NFILL",  "NCOPY", "NMAP",
                                                     "ELGEN", "ELCOPY", "IMPORT"};

/// From a radius, an angle about z, and either z or an angle from the xy plane, in degrees.
Vector3 from_polar(const Vector3& polar, bool spherical) {
  const double around = polar[1] * std::numbers::pi / 180;
  const double up = polar[2] * std::numbers::pi / 180;
  const double radius = spherical ? polar[0] * std::cos(up) : polar[0];
  return {radius * std::cos(around), radius * std::sin(around),
          spherical ? polar[0] * std::sin(up) : polar[2]};
}

class AbaqusReader {
 public:
  explicit AbaqusReader(MeshSources& sources) : lines_(sources, sources.first(), comment) {}

  RawMesh read() {
    advance();
    while (!line_.empty()) {
      if (!line_.starts_with('*')) {
        advance();  // The data of a keyword that does not shape the mesh.
      } else if (!read_section(keyword())) {
        break;
      }
    }
    if (in_assembly_) {
      file().fail("the file is truncated: there is no *END ASSEMBLY");
    }
    return assembly_.finish(file());
  }

 private:
  Scanner& file() const { return lines_.file(); }
  bool at_data() const { return !line_.empty() && !line_.starts_with('*'); }

  /// *INCLUDE may come anywhere, even among data lines.
  void advance() {
    for (line_ = lines_.next(); line_.starts_with('*'); line_ = lines_.next()) {
      split_fields(file(), line_, fields_);
      if (abaqus_name(fields_.front()) != "*INCLUDE") {
        return;
      }
      lines_.include(keyword().parameter("INPUT"));
    }
  }

  /// A keyword line that ends in a comma goes on in the next, unless that holds numbers.
  AbaqusKeyword keyword() {
    constexpr std::size_t most_parameters = 100;
    AbaqusKeyword result{fields_};
    Scanner ahead = file();
    while (line_.ends_with(',') && result.fields.size() < most_parameters) {
      const std::string_view next = ahead.line();
      if (starts_with_letter(next)) {
        file() = ahead;
        line_ = next;
        split_fields(file(), line_, fields_);
        result.fields.insert(result.fields.end(), fields_.begin(), fields_.end());
      } else if (!next.starts_with(comment)) {
        break;
      }
    }
    return result;
  }

  /// Leaves the line after those that it has read. False once the model has ended.
  bool read_section(const AbaqusKeyword& keyword) {
    const std::string name = keyword.name();
    if (name == "NODE") {
      read_nodes(keyword);
    } else if (name == "ELEMENT") {
      read_elements(keyword);
    } else if (name == "SYSTEM") {
      read_system();
    } else if (name == "INSTANCE") {
      assembly_.begin_instance(file(), abaqus_name(keyword.parameter("PART")));
      system_.reset();
      instance_ = instance_placement(file(), read_two_lines().lines);
    } else if (name == "STEP") {
      return false;
    } else {
      read_mark(name, keyword);
      advance();
    }
    return true;
  }

  void read_mark(const std::string& name, const AbaqusKeyword& keyword) {
    if (name == "PART") {
      assembly_.begin_part(file(), abaqus_name(keyword.parameter("NAME")));
      system_.reset();
    } else if (name == "ENDPART") {
      assembly_.end_part(file());
    } else if (name == "ENDINSTANCE") {
      assembly_.end_instance(file(), instance_);
    } else if (name == "ASSEMBLY" || name == "ENDASSEMBLY") {
      in_assembly_ = name == "ASSEMBLY";
    } else if (std::ranges::find(generators, name) != generators.end()) {
      file().fail(fmt::format("*{} is not supported; list every node and element", name));
    }
  }

  /// The numbers after the first `skipped` fields of the line.
  DataLine numbers(std::size_t skipped) {
    split_fields(file(), line_, fields_);
    DataLine values{};
    if (fields_.empty() || fields_.size() > values.size()) {
      file().fail(fmt::format("expected 1 to {} values, found {}", values.size(), fields_.size()));
    }
    for (std::size_t field = skipped; field < fields_.size(); ++field) {
      values[field - skipped] =
          fields_[field].empty() ? 0 : file().to_real(fields_[field], "a coordinate");
    }
    return values;
  }

  struct TwoLines {
    std::vector<DataLine> lines;
    std::size_t first_length = 0;
  };

  TwoLines read_two_lines() {
    TwoLines result;
    for (advance(); at_data(); advance()) {
      if (result.lines.size() == 2) {
        file().fail("a placement has at most two data lines");
      }
      const bool blank = line_.find_first_not_of(", \t") == std::string_view::npos;
      result.lines.push_back(blank ? DataLine{} : numbers(0));
      result.first_length = result.lines.size() == 1 ? fields_.size() : result.first_length;
    }
    return result;
  }

  void read_system() {
    const auto [lines, first_length] = read_two_lines();
    system_ = lines.empty() ? Placement{} : system_placement(file(), lines, first_length > 3);
  }

  void begin_data(const AbaqusKeyword& keyword) {
    if (const std::string_view input = keyword.parameter("INPUT"); !input.empty()) {
      lines_.include(input);
    }
    advance();
  }

  /// A normal may follow the coordinates.
  void read_nodes(const AbaqusKeyword& keyword) {
    const std::string system = abaqus_name(keyword.parameter("SYSTEM"));
    for (begin_data(keyword); at_data(); advance()) {
      const DataLine values = numbers(1);
      Vector3 position{values[0], values[1], values[2]};
      if (system == "C" || system == "S") {
        position = from_polar(position, system == "S");
      }
      assembly_.current().add_node(file(),
                                   {file().to_integer(fields_[0], "a node number"), file().place()},
                                   system_ ? system_->apply(position) : position);
    }
  }

  void read_elements(const AbaqusKeyword& keyword) {
    const AbaqusElement type = abaqus_element(file(), keyword.parameter("TYPE"));
    RawMesh& mesh = assembly_.current();
    for (begin_data(keyword); at_data(); advance()) {
      if (type.kind == AbaqusElement::other) {
        mesh.leave_out(file(), line_.ends_with(',') ? 0 : 1);
        continue;
      }
      const std::size_t place = file().place();
      read_element_values(type.node_count);
      const auto nodes = std::span(values_).subspan(1, type.node_count);
      if (type.kind == AbaqusElement::tet) {
        mesh.add_tet(file(), {values_[0], place}, nodes);  // Abaqus's order is TetMesh's.
      } else {
        mesh.add_face(file(), {values_[0], place}, nodes, type.corners);
      }
      mesh.warn_of_open_end(file());
    }
  }

  /// An element goes on in the next line until it has all its nodes.
  void read_element_values(int node_count) {
    values_.clear();
    const Scanner& start = file();
    const std::size_t place = start.place();
    while (at_data()) {
      split_fields(file(), line_, fields_);
      for (const std::string_view field : fields_) {
        values_.push_back(file().to_integer(field.empty() ? "," : field, "a node number"));
      }
      if (std::ssize(values_) > node_count) {
        break;
      }
      advance();
    }
    if (std::ssize(values_) != node_count + 1) {
      start.fail_at(place, fmt::format("this element should have a number and {} nodes{}",
                                       node_count, line_.empty() ? "; the file is truncated" : ""));
    }
  }

  SourceLines lines_;
  std::string_view line_;
  std::vector<std::string_view> fields_;  ///< Of `line_`, once that is a keyword's or is split.
  std::vector<std::int64_t> values_;
  AbaqusAssembly assembly_;
  std::optional<Placement> system_;
  Placement instance_;
  bool in_assembly_ = false;
};

}  // namespace

bool looks_like_abaqus(Scanner file) {
  return file.word().starts_with('*');
}

RawMesh read_abaqus(MeshSources& sources) {
  return AbaqusReader(sources).read();
}

}  // namespace undula::io
