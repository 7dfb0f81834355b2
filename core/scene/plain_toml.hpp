#pragma once

#include <string>
#include <string_view>

namespace undula {

/// The text for the TOML parser, line for line: a number with Fortran's exponent, such as 1.5D-3,
/// gets an `e`. Strings, comments and keys stay as they are. Throws InputError, naming `file`, for
/// a key of so many parts that the parser would overflow the stack.
std::string to_plain_toml(std::string_view text, const std::string& file);

}  // namespace undula
