#pragma once

#include <string>

#include <undula/modes_file.hpp>

struct undula_modes {  // NOLINT(readability-identifier-naming)
  undula::ModesFile file;
  std::string warnings;
};
