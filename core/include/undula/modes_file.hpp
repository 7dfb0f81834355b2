#pragma once

#include <filesystem>
#include <string>

#include <undula/modes.hpp>

namespace undula {

/// A basis that stands in for its mesh. docs/modes.md gives the format.
struct ModesFile {
  ModalBasis basis;  ///< Its warnings are not stored.

  // The options that gave the basis. A scene cannot change them.
  double poisson = 0.3;
  int order = 2;
  int resolution = 0;
  std::string fix{};

  // What a body takes unless its scene says otherwise. The basis does not depend on them.
  double young = 1e6;     ///< Pa
  double density = 1000;  ///< kg/m^3
  double scale = 1;
};

/// Whether a file begins as a modes file does, whatever its name. False if it cannot be read.
bool is_modes_file(const std::filesystem::path& path);

/// Throws InputError, with the reason, for a file that is damaged, cut short or of a newer version.
ModesFile read_modes_file(const std::filesystem::path& path);

/// Replaces the file in one step, so that no reader or interruption meets half of it. Throws
/// InputError for contents that could not be read back, and Error if it cannot write.
void write_modes_file(const std::filesystem::path& path, const ModesFile& file);

/// Writes the surface, in metres, with a vector array for each mode and the frequencies, as a VTU
/// file for ParaView. Throws as write_modes_file() does.
void write_mode_shapes(const std::filesystem::path& path, const ModesFile& file);

/// The basis with only its lowest `count` modes. Throws InputError if it has fewer.
ModalBasis first_modes(const ModalBasis& basis, int count);

}  // namespace undula
