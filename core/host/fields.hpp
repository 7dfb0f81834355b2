#pragma once

#include <undula/state.hpp>

#include "core/host/arrays.hpp"

namespace undula {

struct FieldTraits {
  std::string_view name;
  bool of_one_body;
  bool readable;
  bool writable;
  Content content = Content::real;
};

/// Throws InputError for a number that is no Field.
const FieldTraits& traits_of(Field field);

}  // namespace undula
