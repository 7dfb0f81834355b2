#pragma once

#include <map>
#include <string>
#include <vector>

#include <undula/scene.hpp>

namespace undula {

using InputChecksums = std::map<std::string, std::string>;

/// See RunResult::inputs. What cannot be read is left out: making a batch says why.
InputChecksums input_checksums(const Scene& scene);

/// A sentence for each of `saved` that `present` does not match.
std::vector<std::string> changed_inputs(const InputChecksums& saved, const InputChecksums& present);

}  // namespace undula
