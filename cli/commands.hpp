#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <undula/batch.hpp>
#include <undula/benchmark.hpp>
#include <undula/collision.hpp>
#include <undula/modes.hpp>
#include <undula/pictures.hpp>

namespace undula::cli {

enum class Exit { done = 0, failed = 1, bad_input = 2, worlds_failed = 3 };

/// What the command line said. Each command reads its own part.
struct Arguments {
  std::string file;
  bool json = false;
  std::set<std::string> given;  ///< The names of the options that were used.

  std::vector<std::string> overrides;
  BatchOptions batch;
  std::optional<std::string> out;
  bool overwrite = false;
  bool resume = false;
  std::optional<std::string> params;
  std::int64_t chunk = 0;

  ModalOptions modal;
  std::string fix;
  BodyProperties material;
  std::optional<std::string> shapes;

  std::string second_file;
  TreeKind tree = TreeKind::lbvh;

  std::vector<std::int64_t> chosen_worlds;
  double every = 0;
  ExportFormat format = ExportFormat::gltf;

  BenchmarkOptions benchmark;
  std::optional<std::string> plot;
};

Exit run_command(const Arguments& arguments);
Exit modes_command(const Arguments& arguments);
Exit inspect_command(const Arguments& arguments);
Exit collide_command(const Arguments& arguments);
Exit view_command(const Arguments& arguments);
Exit export_command(const Arguments& arguments);
Exit validate_command(const Arguments& arguments);
Exit bench_command(const Arguments& arguments);
Exit devices_command(const Arguments& arguments);

}  // namespace undula::cli
