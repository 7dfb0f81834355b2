#pragma once

#include <cstdint>
#include <string>

#include "cpu_reference/kernels.hpp"

// What this process may use of the machine.
namespace undula::cpu {

std::string processor_name();

int usable_cores();

std::int64_t total_memory_bytes();

/// The least that the machine, the control group and the address-space limit leave.
std::int64_t free_memory_bytes();

/// The fastest that the processor runs, or those that UNDULA_CPU_ISA names if it runs them.
const KernelSet& best_kernels();

}  // namespace undula::cpu
