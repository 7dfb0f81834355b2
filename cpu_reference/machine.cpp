#include "cpu_reference/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <thread>

namespace undula::cpu {
namespace {

namespace fs = std::filesystem;

/// What follows `key` on the first line of a file that starts with it.
std::string value_in(const fs::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) {
      return line.substr(min(line.size(), line.find_first_not_of(" \t:", key.size())));
    }
  }
  return {};
}

std::optional<std::int64_t> number_in(const fs::path& path, std::string_view key = "") {
  const std::string text = value_in(path, key);
  char* end = nullptr;
  const std::int64_t number = std::strtoll(text.c_str(), &end, 10);
  return end == text.c_str() ? std::nullopt : std::optional(number);
}

/// Containers and job schedulers set these limits; the kernel kills a process that passes one.
std::int64_t control_group_room() {
  std::int64_t room = std::numeric_limits<std::int64_t>::max();
  const auto limit = [&](const fs::path& folder, const char* most, const char* used,
                         const char* cached) {
    if (const auto bytes = number_in(folder / most)) {
      const std::int64_t held = number_in(folder / used).value_or(0) -
                                number_in(folder / "memory.stat", cached).value_or(0);
      room = min(room, *bytes - max<std::int64_t>(held, 0));
    }
  };
  fs::path folder = "/sys/fs/cgroup";
  limit(folder / "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_cache ");
  limit(folder, "memory.max", "memory.current", "file ");
  for (const fs::path& name : fs::path(value_in("/proc/self/cgroup", "0::")).relative_path()) {
    folder /= name;
    limit(folder, "memory.max", "memory.current", "file ");
  }
  return room;
}

}  // namespace

std::string processor_name() {
  const std::string name = value_in("/proc/cpuinfo", "model name");
  return name.empty() ? "CPU" : name;
}

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
    return CPU_COUNT(&cores);
  }
  return max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::int64_t total_memory_bytes() {
  return std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
}

std::int64_t free_memory_bytes() {
  constexpr std::int64_t kibibyte = 1024;
  const auto available = number_in("/proc/meminfo", "MemAvailable");
  std::int64_t room =
      min(available ? *available * kibibyte : total_memory_bytes(), control_group_room());
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const std::int64_t mapped = number_in("/proc/self/status", "VmSize").value_or(0) * kibibyte;
    room = min(room, static_cast<std::int64_t>(limit.rlim_cur) - mapped);
  }
  return max<std::int64_t>(room, 0);
}

const KernelSet& best_kernels() {
  const char* variable = std::getenv("UNDULA_CPU_ISA");
  [[maybe_unused]] const std::string_view wanted = variable != nullptr ? variable : "";
#ifdef UNDULA_HAVE_AVX512
  // Intel's cores give up a port, and some their clock rate, to registers this wide.
  const bool wide = wanted.empty() ? __builtin_cpu_is("amd") : wanted == avx512::kernel_set.name;
  if (wide && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("bmi2")) {
    return avx512::kernel_set;
  }
#endif
#ifdef UNDULA_HAVE_AVX2
  if (wanted != baseline::kernel_set.name && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma")) {
    return avx2::kernel_set;
  }
#endif
  return baseline::kernel_set;
}

}  // namespace undula::cpu
