// An entry is 64-bit words in the machine's byte order: a Header, the eigenvalues, the surface's
// modes, the strain probes, the integrals of a fixed body's modes, and a Digest of all that.

#include "core/fem/basis_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <span>
#include <system_error>

#include <fmt/core.h>

#include "core/fem/mixing.hpp"
#include "core/fem/native_libraries.hpp"

namespace undula::fem {
namespace {

/// Raise it whenever the layout changes, or the basis that the same input gives.
constexpr std::uint64_t format_version = 3;

struct Header {
  std::array<char, 8> magic{'U', 'N', 'D', 'U', 'L', 'A', 'M', 'B'};
  std::uint64_t version = format_version;
  Digest key{};
  std::uint64_t probe_values = 0;

  bool operator==(const Header&) const = default;
};

/// Guards against accidents, not against an adversary.
class Hasher {
 public:
  template <class Item>
  void add(const std::vector<Item>& items) {
    add_bytes(std::as_bytes(std::span(items)));
  }

  void add_bytes(std::span<const std::byte> bytes) {
    add_word(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[at], std::min<std::size_t>(8, bytes.size() - at));
      add_word(word);
    }
  }

  void add_word(std::uint64_t word) {
    state_[0] = mix(state_[0] ^ word);
    state_[1] = mix(state_[1] + state_[0]);
  }

  Digest digest() const { return state_; }

 private:
  Digest state_{};
};

Digest checksum(const Header& header, const ModalBasis& basis) {
  Hasher hasher;
  hasher.add_bytes(std::as_bytes(std::span(&header, 1)));
  hasher.add(basis.eigenvalues);
  hasher.add(basis.surface_modes);
  hasher.add(basis.strain_probes);
  hasher.add(basis.mode_integrals);
  return hasher.digest();
}

Digest make_key(const Discretisation& body, const ModalOptions& options) {
  Hasher hasher;
  hasher.add_word(format_version);
  hasher.add_word(native_libraries_present() ? 1 : 0);  // The two solvers round differently.
  hasher.add_word(std::bit_cast<std::uint64_t>(options.poisson));
  hasher.add_word(options.count);
  hasher.add_word(options.order);
  hasher.add(body.mesh.nodes);
  hasher.add(body.mesh.tets);
  hasher.add(body.filling.weights);
  hasher.add(body.filling.anchors);
  hasher.add(body.fixed_nodes);
  hasher.add(body.surface.vertices);
  hasher.add(body.surface.triangles);
  hasher.add(body.vertices.nodes);
  hasher.add(body.vertices.weights);
  return hasher.digest();
}

std::filesystem::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (auto folder = variable("UNDULA_CACHE_DIR"); !folder.empty()) {
    return folder;
  }
  // The XDG specification has a relative path ignored.
  if (const auto folder = variable("XDG_CACHE_HOME"); folder.is_absolute()) {
    return folder / "undula";
  }
  const auto home = variable("HOME");
  return home.empty() ? home : home / ".cache" / "undula";
}

template <class Item>
void read_items(std::istream& file, std::span<Item> items) {
  file.read(reinterpret_cast<char*>(items.data()), items.size_bytes());
}

template <class Item>
void write_items(std::ostream& file, std::span<const Item> items) {
  file.write(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

std::error_code write_entry(const std::filesystem::path& path, const Digest& key,
                            const ModalBasis& basis) {
  const Header header{.key = key, .probe_values = basis.strain_probes.size()};
  std::ofstream file(path, std::ios::binary);
  write_items<Header>(file, {&header, 1});
  write_items<double>(file, basis.eigenvalues);
  write_items<double>(file, basis.surface_modes);
  write_items<double>(file, basis.strain_probes);
  write_items<double>(file, basis.mode_integrals);
  write_items<std::uint64_t>(file, checksum(header, basis));
  file.close();
  return file ? std::error_code() : std::error_code(errno, std::generic_category());
}

/// Removes the private files of writers that were killed.
void remove_abandoned_files(const std::filesystem::path& folder) {
  constexpr std::chrono::hours longest_write{1};
  const auto limit = std::filesystem::file_time_type::clock::now() - longest_write;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    std::error_code gone;
    if (path.extension() == ".tmp" && path.stem().stem().extension() == ".basis" &&
        entry->last_write_time(gone) < limit && !gone) {
      std::filesystem::remove(path, gone);
    }
  }
}

}  // namespace

CacheEntry::CacheEntry(const Discretisation& body, const ModalOptions& options)
    : key_(make_key(body, options)), mode_count_(options.count), path_(cache_folder()) {
  if (!path_.empty()) {
    path_ /= fmt::format("{:016x}{:016x}.basis", key_[0], key_[1]);
  }
}

bool CacheEntry::load(ModalBasis& basis) const {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path_, error);
  const std::size_t surface_values = 3 * basis.surface.vertices.size() * mode_count_;
  const std::size_t integrals = basis.fixed ? 3 * mode_count_ : 0;
  const std::size_t fixed_size =
      sizeof(Header) + sizeof(double) * (mode_count_ + surface_values + integrals) + sizeof(Digest);
  if (error || size < fixed_size) {
    return false;
  }
  std::ifstream file(path_, std::ios::binary);
  Header header;
  read_items<Header>(file, {&header, 1});
  if (header != Header{.key = key_, .probe_values = (size - fixed_size) / sizeof(double)}) {
    return false;
  }
  ModalBasis loaded = basis;
  loaded.eigenvalues.resize(mode_count_);
  loaded.surface_modes.resize(surface_values);
  loaded.strain_probes.resize(header.probe_values);
  loaded.mode_integrals.resize(integrals);
  Digest stored{};
  read_items<double>(file, loaded.eigenvalues);
  read_items<double>(file, loaded.surface_modes);
  read_items<double>(file, loaded.strain_probes);
  read_items<double>(file, loaded.mode_integrals);
  read_items<std::uint64_t>(file, stored);
  if (!file || stored != checksum(header, loaded)) {
    return false;
  }
  basis = std::move(loaded);
  return true;
}

void CacheEntry::store(ModalBasis& basis) const {
  if (path_.empty()) {
    basis.warnings.emplace_back("the modes were not cached: set UNDULA_CACHE_DIR to a folder");
    return;
  }
  // Renaming a private file means that a reader, or another writer, never meets half an entry.
  const std::filesystem::path temporary =
      fmt::format("{}.{}-{:08x}.tmp", path_.string(), getpid(), std::random_device()());
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  if (!error) {
    remove_abandoned_files(path_.parent_path());
    error = write_entry(temporary, key_, basis);
  }
  if (!error) {
    std::filesystem::rename(temporary, path_, error);
  }
  if (error) {
    basis.warnings.push_back(
        fmt::format("the modes were not cached in {}: {}; UNDULA_CACHE_DIR names another folder",
                    path_.parent_path().string(), error.message()));
    std::filesystem::remove(temporary, error);
  }
}

}  // namespace undula::fem
