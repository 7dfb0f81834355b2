#pragma once

#include <vector>

#include <undula/sampling.hpp>

namespace undula::test {

/// The rules of docs/sampling.md by comparing all pairs of faces, with the standard library's
/// arctangent. It shares no code with the product, and takes values within 1e-9 as tied.
std::vector<FaceRecord> brute_force_records(const std::vector<SamplingLink>& links,
                                            const std::vector<SamplingFace>& faces,
                                            const SamplerOptions& options);

}  // namespace undula::test
