#include "core/io/vtu_bytes.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <fmt/core.h>
#include <zlib.h>

#include "core/io/contents.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {
namespace {

constexpr auto largest_array = static_cast<std::int64_t>(largest_file);  // Bytes.

/// [character] Its six bits, or -1.
constexpr std::array<std::int8_t, 256> base64_digits = [] {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::int8_t, 256> digits{};
  digits.fill(-1);
  for (std::size_t digit = 0; digit < alphabet.size(); ++digit) {
    digits[static_cast<unsigned char>(alphabet[digit])] = static_cast<std::int8_t>(digit);
  }
  return digits;
}();

[[noreturn]] void fail_short(const Scanner& file) {
  file.fail("the array's data end early: the file is truncated or a size is wrong");
}

}  // namespace

void EncodedBytes::read(std::span<char> bytes, const Scanner& file) {
  if (bytes.size() > most_left()) {
    fail_short(file);
  }
  if (!base64_) {
    text_.remove_prefix(text_.copy(bytes.data(), bytes.size()));
    return;
  }
  for (char& byte : bytes) {
    if (held_ == 0) {
      decode_group(file);
    }
    byte = group_[--held_];
  }
}

/// Padding may come anywhere, since some writers encode a header apart from its data.
void EncodedBytes::decode_group(const Scanner& file) {
  std::uint32_t bits = 0;
  std::size_t padding = 0;
  for (int taken = 0; taken < 4; text_.remove_prefix(1)) {
    if (text_.empty()) {
      fail_short(file);
    }
    const std::int8_t digit = base64_digits[static_cast<unsigned char>(text_[0])];
    if (digit >= 0 ? padding == 0 : text_[0] == '=' && taken >= 2) {
      padding += digit < 0 ? 1 : 0;
      bits = bits << 6U | (digit < 0 ? 0U : static_cast<std::uint8_t>(digit));
      ++taken;
    } else if (!trimmed(text_.substr(0, 1)).empty()) {
      file.fail(fmt::format("the array's data are not base64 at '{}'", excerpt(text_)));
    }
  }
  held_ = 3 - padding;
  for (std::size_t byte = 0; byte < held_; ++byte) {
    group_[byte] = static_cast<char>(bits >> (8 * (byte + padding)));
  }
}

struct ArrayBytes::Inflater {
  explicit Inflater(EncodedBytes table) : sizes(table) {
    if (inflateInit(&stream) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  static constexpr std::int64_t buffer_size = 16384;

  z_stream stream{};
  EncodedBytes sizes;  ///< At the compressed size of the next block.
  std::int64_t block_size = 0;
  std::int64_t input_left = 0;   ///< Of the current block.
  std::int64_t output_left = 0;  ///< Likewise.
  std::array<char, buffer_size> input{};
  std::array<char, buffer_size> output{};
  std::string_view ready;  ///< In `output`.
};

ArrayBytes::ArrayBytes(const Scanner& file, EncodedBytes source, NumberType header_type,
                       bool compressed)
    : file_(file), source_(source), header_type_(header_type) {
  if (compressed) {
    read_block_table();
    return;
  }
  left_ = header_value(source_, largest_array, "bytes in an array");
  if (std::cmp_greater(left_, source_.most_left())) {
    fail_short(file_);
  }
}

ArrayBytes::~ArrayBytes() = default;

std::int64_t ArrayBytes::header_value(EncodedBytes& header, std::int64_t limit,
                                      std::string_view things) const {
  std::array<char, 8> bytes{};
  header.read(std::span(bytes).first(header_type_.width), file_);
  return limited_count(file_, header_type_.to_integer({bytes.data(), bytes.size()}, file_), limit,
                       things);
}

/// The number of blocks, their size, that of the last or 0 if it is full, and each one's compressed
/// size.
void ArrayBytes::read_block_table() {
  constexpr std::int64_t most_blocks = 1'000'000;
  const std::int64_t blocks = header_value(source_, most_blocks, "compressed blocks");
  const std::int64_t block_size = header_value(source_, largest_array, "bytes in a block");
  const std::int64_t last_size = header_value(source_, block_size, "bytes in the last block");
  left_ = blocks * block_size - (blocks > 0 && last_size > 0 ? block_size - last_size : 0);
  limited_count(file_, left_, largest_array, "bytes in an array");
  inflater_ = std::make_unique<Inflater>(source_);
  inflater_->block_size = block_size;
  std::int64_t total = 0;
  for (std::int64_t block = 0; block < blocks; ++block) {
    total += header_value(source_, largest_array, "compressed bytes");
  }
  if (std::cmp_greater(total, source_.most_left())) {
    fail_short(file_);
  }
}

void ArrayBytes::inflate_more() {
  Inflater& state = *inflater_;
  z_stream& stream = state.stream;
  if (state.output_left == 0) {
    inflateReset(&stream);
    state.input_left = header_value(state.sizes, largest_array, "compressed bytes");
    state.output_left = std::min(state.block_size, left_);
  }
  const std::int64_t wanted = std::min(state.output_left, Inflater::buffer_size);
  state.output_left -= wanted;
  stream.next_out = reinterpret_cast<Bytef*>(state.output.data());
  stream.avail_out = static_cast<uInt>(wanted);
  int status = Z_OK;
  // At the end of a block it goes on with no room for output, to reach the checksum.
  while (status == Z_OK && (stream.avail_out > 0 || state.output_left == 0)) {
    if (stream.avail_in == 0) {
      const std::int64_t taken = std::min(state.input_left, Inflater::buffer_size);
      source_.read(std::span(state.input).first(taken), file_);
      state.input_left -= taken;
      stream.next_in = reinterpret_cast<Bytef*>(state.input.data());
      stream.avail_in = static_cast<uInt>(taken);
    }
    status = inflate(&stream, Z_NO_FLUSH);
  }
  const bool whole = status == Z_STREAM_END && stream.avail_in == 0 && state.input_left == 0;
  if (stream.avail_out > 0 || (state.output_left == 0 ? !whole : status != Z_OK)) {
    file_.fail(fmt::format("a compressed block is damaged: {}",
                           stream.msg != nullptr ? stream.msg : "its size is not the header's"));
  }
  state.ready = {state.output.data(), static_cast<std::size_t>(wanted)};
}

void ArrayBytes::read(std::span<char> bytes) {
  if (!inflater_) {
    source_.read(bytes, file_);
    left_ -= std::ssize(bytes);
    return;
  }
  while (!bytes.empty()) {
    if (inflater_->ready.empty()) {
      inflate_more();
    }
    const std::size_t copied = inflater_->ready.copy(bytes.data(), bytes.size());
    inflater_->ready.remove_prefix(copied);
    bytes = bytes.subspan(copied);
    left_ -= static_cast<std::int64_t>(copied);
  }
}

}  // namespace undula::io
