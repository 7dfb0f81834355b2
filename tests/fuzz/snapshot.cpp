#include "tests/fuzz/target.hpp"
#include "tests/snapshot/scenes.hpp"
#include "tests/snapshot/unpacked.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {test::read_text(UNDULA_FIXTURES "/version_1_heap.snapshot"),
          test::read_text(UNDULA_FIXTURES "/version_1_swimmer.snapshot")};
}

void parse(std::string_view input) {
  constexpr BatchOptions options{.backend = BackendKind::cpu, .threads = 1};
  static Batch heap(test::heap_scene(), options);
  static Batch swimmer(test::swimmer_scene(), options);

  // A mutation would almost never pass the size and the checksum, so most get right ones.
  test::Bytes bytes = test::as_bytes(input);
  if (bytes.size() >= 28 && input.back() != 0) {
    test::seal(bytes);
  }
  Batch& batch = input.find("cell.pressure") != std::string_view::npos ? swimmer : heap;
  batch.restore(bytes);

  // Whatever was accepted, the kernels must stay within their arrays.
  std::vector<std::int32_t> counts(2);
  std::vector<std::int32_t> members(4);
  std::vector<double> values(18);
  batch.read_contacts({1, host_array(counts), host_array(members), host_array(values)});
  batch.step();
  batch.snapshot();
  batch.reset_where();
}

}  // namespace undula::fuzz
