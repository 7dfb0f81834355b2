#include "core/run/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include <undula/error.hpp>

namespace undula {
namespace {

/// Repeats pread or pwrite until all bytes are through. Returns the error number, or 0.
template <class Transfer, class Byte>
int transfer_all(Transfer transfer, int descriptor, std::int64_t offset, std::span<Byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = transfer(descriptor, bytes.data(), bytes.size(), offset);
    if (count > 0) {
      bytes = bytes.subspan(count);
      offset += count;
    } else if (count == 0 || errno != EINTR) {
      return count == 0 ? EIO : errno;
    }
  }
  return 0;
}

}  // namespace

std::filesystem::path partial_path_of(const std::filesystem::path& path) {
  return path.string().append(partial_suffix);
}

void sync_folder(const std::filesystem::path& folder) {
  if (const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
}

OutputFile::OutputFile(std::filesystem::path path, Unfinished unfinished)
    : path_(std::move(path)),
      partial_path_(partial_path_of(path_)),
      kept_(unfinished == Unfinished::kept) {
  if (!kept_) {
    unlink(partial_path_.c_str());
  }
  descriptor_ = open(partial_path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    fail(errno);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (!kept_) {
    unlink(partial_path_.c_str());
  }
}

void OutputFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
  synced_ = false;
  if (const int error = transfer_all(pwrite, descriptor(), offset, bytes)) {
    fail(error);
  }
}

void OutputFile::read_at(std::int64_t offset, std::span<std::byte> bytes) {
  if (const int error = transfer_all(pread, descriptor(), offset, bytes)) {
    fail(error);
  }
}

void OutputFile::append(std::span<const std::byte> bytes) {
  write_at(appended_, bytes);
  appended_ += std::ssize(bytes);
}

std::int64_t OutputFile::size() {
  const off_t end = lseek(descriptor(), 0, SEEK_END);
  if (end < 0) {
    fail(errno);
  }
  return end;
}

void OutputFile::cut_to(std::int64_t bytes) {
  if (ftruncate(descriptor(), bytes) != 0) {
    fail(errno);
  }
  appended_ = bytes;
}

void OutputFile::sync() {
  // EINVAL: the file system has nothing to sync with.
  if (!synced_ && fdatasync(descriptor()) != 0 && errno != EINVAL) {
    loss_ = errno;
  }
  if (loss_ != 0) {
    fail(loss_);
  }
  synced_ = true;
}

void OutputFile::rest() {
  // Network file systems report a full disk only on closing.
  if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) {
    loss_ = errno;
    fail(loss_);
  }
}

void OutputFile::finish() {
  sync();
  rest();
  if (std::rename(partial_path_.c_str(), path_.c_str()) != 0) {
    fail(errno);
  }
  kept_ = true;
}

int OutputFile::descriptor() {
  if (descriptor_ < 0) {
    descriptor_ = open(partial_path_.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor_ < 0) {
      fail(errno);
    }
  }
  return descriptor_;
}

void OutputFile::fail(int error) const {
  throw Error(path_.string() + ": cannot write: " + std::generic_category().message(error));
}

}  // namespace undula
