#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "core/io/scanner.hpp"
#include "core/io/vtk_numbers.hpp"

namespace undula::io {

/// A cursor in bytes that a file holds as they are or in base64.
class EncodedBytes {
 public:
  EncodedBytes(std::string_view text, bool base64) : text_(text), base64_(base64) {}

  /// No fewer than are left.
  std::size_t most_left() const { return base64_ ? text_.size() / 4 * 3 + held_ : text_.size(); }

  void read(std::span<char> bytes, const Scanner& file);

 private:
  void decode_group(const Scanner& file);

  std::string_view text_;
  bool base64_;
  std::array<char, 3> group_{};  ///< The bytes not yet handed out, the next one last.
  std::size_t held_ = 0;
};

/// The bytes of a binary array of a VTK XML file, decoded and inflated a little at a time, so that
/// the memory needed does not depend on any size that the file claims. Fails at the place of
/// `file`.
class ArrayBytes {
 public:
  ArrayBytes(const Scanner& file, EncodedBytes source, NumberType header_type, bool compressed);
  ArrayBytes(const ArrayBytes&) = delete;
  ArrayBytes& operator=(const ArrayBytes&) = delete;
  ~ArrayBytes();

  /// As the header gives it.
  std::int64_t left() const { return left_; }

  /// `bytes` must be no longer than left().
  void read(std::span<char> bytes);

 private:
  struct Inflater;

  std::int64_t header_value(EncodedBytes& header, std::int64_t limit,
                            std::string_view things) const;
  void read_block_table();
  void inflate_more();

  const Scanner& file_;
  EncodedBytes source_;
  NumberType header_type_;
  std::int64_t left_ = 0;
  std::unique_ptr<Inflater> inflater_;
};

}  // namespace undula::io
