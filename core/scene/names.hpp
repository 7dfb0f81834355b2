#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// How the names of objects are written where some characters have a meaning of their own.
namespace undula {

/// Whether it stands for itself everywhere. Bytes from 0x80 up belong to UTF-8.
bool is_plain_letter(unsigned char letter);

/// A name or a key as part of a file's name. No two give the same.
std::string escaped_for_file(std::string_view name);

/// A cell that CSV readers take whole, and spreadsheets as text: what could start a formula gets an
/// apostrophe before it.
std::string escaped_for_csv(std::string_view text);

/// Where the `=` of KEY=VALUE is, or npos. The name that starts the key may hold one too.
std::size_t end_of_key(std::string_view assignment);

}  // namespace undula
