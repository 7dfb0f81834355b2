#pragma once

#include <undula/run.hpp>

namespace undula::cli {

/// Of a complete run, on standard output.
void print_report(const RunResult& result);

}  // namespace undula::cli
