#include "core/view/page.hpp"

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/view/encoding.hpp"
#include "core/view/run_page.hpp"

namespace undula::view {

bool has_player() {
  return !page_head.empty();
}

void require_player() {
  if (!has_player()) {
    throw Error(
        "this build has no player, because three.js was missing: install the package libjs-three, "
        "or set UNDULA_THREE_DIR in CMake, and build again");
  }
}

std::string page_text(const PageFacts& facts, std::string_view film, const SummarySample& summary) {
  require_player();
  const std::filesystem::path name = weakly_canonical(absolute(facts.folder) / "run.json");
  return fmt::format(R"({}{{"format":1,"title":{},"folder":{},"worlds":{},"device":{},)"
                     R"("precision":"{}","notes":{},"summary":{},"film":{}}}{})",
                     page_head, json_text(name.parent_path().filename().string()),
                     json_text(facts.folder.string()), facts.worlds, json_text(facts.device.name),
                     facts.precision == Precision::float32 ? "single" : "double",
                     json_texts(facts.notes), summary.json(), film.empty() ? "null" : film,
                     page_tail);
}

}  // namespace undula::view
