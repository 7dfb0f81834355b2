#include "core/run/params_files.hpp"

#include <fstream>

#include <undula/error.hpp>
#include <undula/results.hpp>

#include "core/run/checksum.hpp"
#include "core/run/npy.hpp"
#include "core/run/output_file.hpp"

namespace undula {

std::vector<std::string> params_files(const Scene& scene) {
  std::vector<std::string> files;
  for (const Variation& variation : scene.variations) {
    if (variation.kind == Variation::Kind::column) {
      files.push_back(array_file_name("params", variation.key));
    }
  }
  return files;
}

double params_bytes(const Scene& scene) {
  double bytes = 0;
  for (const Variation& variation : scene.variations) {
    bytes += variation.rows ? static_cast<double>(variation.rows->size() * sizeof(double)) : 0;
  }
  return bytes;
}

void write_params_files(const Scene& scene, const std::filesystem::path& folder) {
  for (const Variation& variation : scene.variations) {
    if (variation.kind == Variation::Kind::column) {
      OutputFile file(folder / array_file_name("params", variation.key));
      file.append(npy_header(NpyType::float64, {std::ssize(*variation.rows)}));
      file.append(std::as_bytes(std::span(*variation.rows)));
      file.finish();
    }
  }
}

std::vector<double> read_params_file(const std::filesystem::path& path, std::int64_t numbers,
                                     std::uint32_t checksum) {
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) {
    throw InputError(path.string() + ": cannot read the run's parameters: " + error.message());
  }
  std::vector<double> rows;
  if (numbers > 0 && static_cast<std::uintmax_t>(numbers) <= size / sizeof(double)) {
    rows.resize(numbers);
    std::ifstream file(path, std::ios::binary);
    file.seekg(std::ssize(npy_header(NpyType::float64, {numbers})));
    file.read(reinterpret_cast<char*>(rows.data()), numbers * size_of(NpyType::float64));
  }
  if (rows.empty() || Checksum().add(rows).value() != checksum) {
    throw InputError(path.string() + ": the run's parameters are damaged, or have been changed");
  }
  return rows;
}

}  // namespace undula
