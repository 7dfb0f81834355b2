#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <undula/scene.hpp>

// params_KEY.npy holds a column of a table of parameters, which would swamp run.json.
namespace undula {

std::vector<std::string> params_files(const Scene& scene);
double params_bytes(const Scene& scene);
void write_params_files(const Scene& scene, const std::filesystem::path& folder);

/// Throws InputError unless the file holds that many numbers, with that checksum.
std::vector<double> read_params_file(const std::filesystem::path& path, std::int64_t numbers,
                                     std::uint32_t checksum);

}  // namespace undula
