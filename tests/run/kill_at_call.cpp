// Preloaded into a program, this kills it as it is about to sync or rename a file, once
// UNDULA_SPARED_CALLS such calls have gone through.

#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace {

template <class... Arguments>
int call_if_spared(const char* name, Arguments... arguments) {
  static std::atomic<long> spared = std::strtol(std::getenv("UNDULA_SPARED_CALLS"), nullptr, 10);
  if (spared-- == 0) {
    std::raise(SIGKILL);
  }
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

int fsync(int fd) {
  return call_if_spared("fsync", fd);
}

int fdatasync(int fildes) {
  return call_if_spared("fdatasync", fildes);
}

int rename(const char* from, const char* to) noexcept {
  return call_if_spared("rename", from, to);
}
}
