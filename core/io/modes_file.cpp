// docs/modes.md gives the layout. Later versions may change all that follows the version.

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <functional>

#include <fmt/core.h>

#include <undula/error.hpp>
#include <undula/modes_file.hpp>

#include "core/io/contents.hpp"
#include "core/io/modes_check.hpp"
#include "core/io/replace_file.hpp"

namespace undula {
namespace {

constexpr std::string_view magic = "UNDULAMF";
constexpr std::int64_t format_version = 1;

/// The magic, the version and the size; and the checksum.
constexpr std::size_t preamble_bytes = 24;
constexpr std::size_t checksum_bytes = 4;

struct Counts {
  std::int64_t modes = 0;
  std::int64_t vertices = 0;
  std::int64_t triangles = 0;
  std::int64_t probes = 0;
  std::int64_t fix_bytes = 0;
};

/// The unsigned integer of a number's size.
template <class Number>
using Bits = std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t>;

struct Writer {
  std::string bytes;

  template <class Item>
  void operator()(const Item& item) {
    if constexpr (std::is_same_v<Item, char>) {
      bytes += item;
    } else if constexpr (std::is_arithmetic_v<Item>) {
      for (std::size_t byte = 0; byte < sizeof(Item); ++byte) {
        bytes += static_cast<char>(std::bit_cast<Bits<Item>>(item) >> (8 * byte));
      }
    } else {
      std::ranges::for_each(item, std::ref(*this));
    }
  }

  template <class List>
  void list(const List& items, double /*count*/) {
    (*this)(items);
  }
};

struct Reader {
  const std::filesystem::path& path;
  std::string_view rest;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: the modes file {}", path.string(), cause));
  }

  void require(double bytes) const {
    if (bytes < 0 || bytes > static_cast<double>(rest.size())) {
      refuse("is damaged: its counts disagree with its size");
    }
  }

  template <class Item>
  void operator()(Item& item) {
    if constexpr (std::is_arithmetic_v<Item>) {
      require(sizeof(Item));
      Bits<Item> bits = 0;
      for (std::size_t byte = 0; byte < sizeof(Item); ++byte) {
        bits |= Bits<Item>{static_cast<unsigned char>(rest[byte])} << (8 * byte);
      }
      rest.remove_prefix(sizeof(Item));
      if constexpr (std::is_same_v<Item, char>) {
        item = static_cast<char>(bits);
      } else {
        item = std::bit_cast<Item>(bits);
      }
    } else {
      std::ranges::for_each(item, std::ref(*this));
    }
  }

  /// A real `count` cannot overflow, and is exact for any list that fits in a file.
  template <class List>
  void list(List& items, double count) {
    require(count * sizeof(items[0]));
    items.resize(static_cast<std::size_t>(count));
    (*this)(items);
  }
};

/// Reads or writes all that lies between the preamble and the checksum.
template <class Stream, class File>
void transfer(Stream& stream, Counts counts, File& file) {
  auto& basis = file.basis;
  for (std::int64_t* count :
       {&counts.modes, &counts.vertices, &counts.triangles, &counts.probes, &counts.fix_bytes}) {
    stream(*count);
  }
  stream(basis.unknowns);
  stream(file.order);
  stream(file.resolution);
  for (auto* number : {&file.poisson, &file.young, &file.density, &file.scale, &basis.volume}) {
    stream(*number);
  }
  stream(basis.centre_of_mass);
  stream(basis.inertia);

  const auto modes = static_cast<double>(counts.modes);
  const auto vertices = static_cast<double>(counts.vertices);
  stream.list(basis.eigenvalues, modes);
  stream.list(basis.surface.vertices, vertices);
  stream.list(basis.surface_modes, vertices * 3 * modes);
  stream.list(basis.strain_probes, static_cast<double>(counts.probes) * 6 * modes);
  stream.list(basis.mode_integrals, counts.fix_bytes > 0 ? 3 * modes : 0);
  stream.list(basis.surface.triangles, static_cast<double>(counts.triangles));
  stream.list(file.fix, static_cast<double>(counts.fix_bytes));
}

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// Leaves `reader` with what transfer() reads.
void check_envelope(Reader& reader) {
  const std::string_view whole = reader.rest;
  if (!whole.starts_with(magic)) {
    throw InputError(fmt::format("{}: this is not a modes file", reader.path.string()));
  }
  if (whole.size() < preamble_bytes + checksum_bytes) {
    reader.refuse(fmt::format("is truncated: it has only {} bytes", whole.size()));
  }
  reader.rest.remove_prefix(magic.size());
  std::uint64_t version = 0;
  std::uint64_t size = 0;
  reader(version);
  reader(size);
  if (version != format_version) {
    reader.refuse(fmt::format(
        "has format version {}, but this Undula reads version {}; {}", version, format_version,
        version > format_version ? "a newer one is needed" : "it is damaged"));
  }
  if (size != whole.size()) {
    reader.refuse(fmt::format("is {}: it has {} bytes, and should have {}",
                              size > whole.size() ? "truncated" : "damaged", whole.size(), size));
  }
  std::uint32_t stored = 0;
  Reader{reader.path, whole.substr(size - checksum_bytes)}(stored);
  if (stored != checksum(whole.substr(0, size - checksum_bytes))) {
    reader.refuse("is damaged: its checksum is wrong; make it again with `undula modes --out`");
  }
  reader.rest.remove_suffix(checksum_bytes);
}

}  // namespace

bool is_modes_file(const std::filesystem::path& path) {
  std::error_code ignored;
  std::array<char, magic.size()> start{};
  // Opening a pipe could wait for ever.
  return is_regular_file(path, ignored) &&
         std::ifstream(path, std::ios::binary).read(start.data(), start.size()) &&
         std::ranges::equal(start, magic);
}

ModesFile read_modes_file(const std::filesystem::path& path) {
  const std::string contents = io::read_contents(path);
  Reader reader{path, contents};
  check_envelope(reader);
  ModesFile file;
  transfer(reader, {}, file);
  if (!reader.rest.empty()) {
    reader.refuse("is damaged: its counts disagree with its size");
  }
  file.basis.fixed = !file.fix.empty();
  io::check_modes(file, path);
  return file;
}

void write_modes_file(const std::filesystem::path& path, const ModesFile& file) {
  io::check_modes(file, path);
  const ModalBasis& basis = file.basis;
  const std::int64_t modes = basis.mode_count();
  Writer writer{std::string(preamble_bytes, '\0')};
  transfer(writer,
           {modes, std::ssize(basis.surface.vertices), std::ssize(basis.surface.triangles),
            modes > 0 ? std::ssize(basis.strain_probes) / (6 * modes) : 0, std::ssize(file.fix)},
           file);
  const std::uint64_t size = writer.bytes.size() + checksum_bytes;
  if (size > io::largest_file) {
    throw InputError(
        fmt::format("{}: it would have {} bytes, and the limit is 1 GiB; keep fewer "
                    "modes or use a coarser surface",
                    path.string(), size));
  }
  Writer preamble{std::string(magic)};
  preamble(format_version);
  preamble(size);
  writer.bytes.replace(0, preamble_bytes, preamble.bytes);
  writer(checksum(writer.bytes));
  io::replace_file(path, writer.bytes);
}

ModalBasis first_modes(const ModalBasis& basis, int count) {
  const int modes = basis.mode_count();
  if (count < 0 || count > modes) {
    throw InputError(fmt::format("{} modes were asked for, but there are {}", count, modes));
  }
  ModalBasis result = basis;
  for (std::vector<double>* table : {&result.eigenvalues, &result.surface_modes,
                                     &result.strain_probes, &result.mode_integrals}) {
    std::size_t kept = 0;
    for (std::size_t row = 0; count > 0 && row < table->size(); row += modes) {
      for (int mode = 0; mode < count; ++mode) {
        (*table)[kept++] = (*table)[row + mode];
      }
    }
    table->resize(kept);
  }
  return result;
}

}  // namespace undula
