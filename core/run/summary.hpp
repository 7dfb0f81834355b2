#pragma once

#include <memory>
#include <string>
#include <vector>

#include <undula/run.hpp>

#include "core/run/output_file.hpp"
#include "core/run/piece.hpp"
#include "core/scene/world_sampler.hpp"

namespace undula {

/// An upper bound on the size of a world's row.
double summary_row_bytes(const Scene& scene);

/// Writes summary.csv, a row for each world, and sums the rows up. Worlds come in order, so that
/// the sums do not depend on the chunks.
class Summary {
 public:
  explicit Summary(const RunResult& run);
  ~Summary();

  /// How many worlds it has.
  std::int64_t worlds() const { return worlds_; }

  void add(const Outcome& outcome);

  /// Writes its rows out to the disk, so that little is left for finish() to wait for.
  void sync() { file_.sync(); }

  /// Gives the file its name, and fills in the result's totals. Returns warnings about worlds that
  /// failed, were stiff or left the linear range.
  std::vector<std::string> finish(RunResult& result);

 private:
  struct Tally;

  WorldSampler sampler_;
  OutputFile file_;
  std::int64_t first_world_;
  std::int64_t worlds_ = 0;
  std::unique_ptr<Tally> tally_;
  std::vector<char> text_;
};

}  // namespace undula
