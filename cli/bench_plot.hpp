#pragma once

#include <string>

#include <undula/benchmark.hpp>

namespace undula::cli {

/// "12.3 M"
std::string with_prefix(double value);

// The two lines that head the table and the picture.
std::string describe_device(const Benchmark& benchmark, Precision precision);
std::string describe_ceilings(const Ceilings& ceilings);

/// An SVG picture with a panel for each job that was timed: its rate against its size.
std::string plot_benchmark(const Benchmark& benchmark, Precision precision);

}  // namespace undula::cli
