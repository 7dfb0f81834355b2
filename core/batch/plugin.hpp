#pragma once

namespace undula {

/// Loads the CUDA plug-in and returns what its function `entry_name` does: a table that starts
/// with its version. Throws Error if there is no plug-in, or if that version is another.
const void* find_plugin_table(const char* entry_name, int version);

template <class Table>
const Table& plugin_table(const char* entry_name, int version) {
  return *static_cast<const Table*>(find_plugin_table(entry_name, version));
}

}  // namespace undula
