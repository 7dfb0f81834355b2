#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// A snapshot holds one named column for each member of a record, never the record's bytes, so that
// the records can change from release to release. One description of them serves both directions.
namespace undula::snapshot {

/// These numbers are stored, except for `real`: a double in memory, which is stored in the batch's
/// precision.
enum class Type : std::uint8_t { uint8, int32, int64, float32, float64, real };

/// Of an element in a snapshot, and of a `real` in a record of single precision.
constexpr std::size_t bytes_of(Type type) {
  return type == Type::uint8 ? 1 : (type == Type::int64 || type == Type::float64 ? 8 : 4);
}

struct Member {
  std::string_view name;
  Type type;
  std::size_t width = 1;  ///< Elements.
  std::size_t offset = 0;
};

template <class T>
struct ElementOf {
  using type = std::remove_extent_t<T>;
};

template <template <class> class Vector, class T>
struct ElementOf<Vector<T>> {
  using type = T;
};

template <class T, std::size_t count>
struct ElementOf<std::array<T, count>> {
  using type = T;
};

template <class T>
constexpr Member make_member(std::string_view name, std::size_t offset) {
  using Element = typename ElementOf<T>::type;
  constexpr Type type = std::is_same_v<Element, float>    ? Type::real
                        : std::is_same_v<Element, double> ? Type::float64
                        : sizeof(Element) == 8            ? Type::int64
                                                          : Type::int32;
  static_assert(std::is_scalar_v<Element> && sizeof(Element) == bytes_of(type));
  return {name, type, sizeof(T) / bytes_of(type), offset};
}

// The column takes the member's name, so after renaming a member, spell the old name out.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define UNDULA_MEMBER(Record, member) \
  make_member<decltype(std::declval<Record>().member)>(#member, offsetof(Record, member))

/// For a template over the precision. The records in memory are in double.
#define UNDULA_REAL_MEMBER(Record, member)                             \
  make_member<decltype(std::declval<Record<float>>().member)>(#member, \
                                                              offsetof(Record<double>, member))
// NOLINTEND(bugprone-macro-parentheses)

/// Whether the list has every member of a record, which is given in single precision. When it fails
/// for a new member, list that, and give it a value in snapshots that lack its column.
template <class Record>
constexpr bool covers(std::span<const Member> members, std::size_t padding = 0) {
  std::size_t bytes = padding;
  for (const Member& member : members) {
    bytes += member.width * bytes_of(member.type);
  }
  return bytes == sizeof(Record);
}

/// Records in memory, as rows of equal length. A row is usually a world's.
struct Rows {
  void* first;
  std::size_t count;
  std::size_t row_bytes;  ///< From one to the next.
  std::size_t length;     ///< Records in each.
  std::size_t record_bytes;
};

template <class T>
Rows rows_of(T* first, std::size_t count, std::size_t length) {
  return {first, count, length * sizeof(T), length, sizeof(T)};
}

/// Records of which each world has equally many.
template <class T>
Rows rows_of(std::vector<T>& records, std::size_t worlds) {
  return rows_of(records.data(), worlds, records.size() / worlds);
}

/// Records of which each world has any number.
template <class T>
Rows list_of(std::vector<T>& records) {
  return rows_of(records.data(), records.size(), 1);
}

/// Carries records into a snapshot, or out of it. Each call goes on where the last with its column
/// stopped.
class Channel {
 public:
  virtual ~Channel() = default;

  /// The column's name is `prefix` followed by the member's.
  virtual void carry(std::string_view prefix, const Member& member, const Rows& rows) = 0;

  /// False for a column that the snapshot being read is too old to have.
  virtual bool has(const std::string& /*name*/) const { return true; }

  void carry_numbers(std::string_view name, Type type, const Rows& rows) {
    carry(name, {"", type}, rows);
  }

  void carry_records(std::string_view prefix, std::span<const Member> members, const Rows& rows) {
    for (const Member& member : members) {
      carry(prefix, member, rows);
    }
  }
};

/// Throws the InputError for a snapshot that no batch can have written.
[[noreturn]] void refuse_damaged(std::string_view cause);

/// The same for a number of a world.
[[noreturn]] void refuse_number(std::string_view column, std::int64_t world, double number);

/// Refuses an integer outside `low` to `high`.
inline void check_range(std::string_view column, std::int64_t world, std::int64_t number,
                        std::int64_t low, std::int64_t high) {
  if (number < low || number > high) {
    refuse_number(column, world, static_cast<double>(number));
  }
}

/// NaN passes, as a world that has failed may hold it.
inline void check_not_negative(std::string_view column, std::int64_t world, double number) {
  if (number < 0) {
    refuse_number(column, world, number);
  }
}

/// Far beyond any run, and far from overflow.
inline constexpr std::int64_t most_steps = std::int64_t{1} << 53;

}  // namespace undula::snapshot
