#include "io/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

constexpr unsigned chunk = 1U << 16U;
constexpr std::size_t large_file = std::size_t{16} << 20U;

[[noreturn]] void fail_too_large(const std::string& name) {
  fail(name, "it is larger than the limit of " + size_text(limits::unpacked_bytes));
}

} // namespace

std::string name_of(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

Source::Source(const std::filesystem::path& path) : name_(name_of(path)), file_(nullptr, gzclose) {
  descriptor_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  file_.reset(gzdopen(descriptor_, "rb"));
  struct stat status = {};
  if (!file_ || fstat(descriptor_, &status) != 0) {
    fail(name_, std::generic_category().message(errno));
  }
  if (S_ISDIR(status.st_mode)) {
    fail(name_, "it is a folder, not a file");
  }
  stored_size_ =
      S_ISREG(status.st_mode) && lseek(descriptor_, 0, SEEK_CUR) == 0 ? status.st_size : 0;
  if (stored_size_ > limits::unpacked_bytes) {
    fail_too_large(name_);
  }
  gzbuffer(file_.get(), chunk);
}

std::size_t Source::ample_size() const {
  constexpr std::size_t usual_expansion = 8;
  return stored_size_ * (gzdirect(file_.get()) == 1 ? 1 : usual_expansion);
}

std::size_t Source::read(std::span<char> buffer) {
  constexpr std::size_t step = std::size_t{16} * chunk;
  const std::size_t start = position_;
  while (!buffer.empty()) {
    const auto wanted = static_cast<unsigned>(std::min(buffer.size(), step));
    const int count = gzread(file_.get(), buffer.data(), wanted);
    const int cause = errno;
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_MEM_ERROR) {
      throw std::bad_alloc();
    }
    if (status != Z_OK) {
      fail(name_, status == Z_ERRNO       ? std::generic_category().message(cause)
                  : status == Z_BUF_ERROR ? "the gzip data is cut off, as by an unfinished download"
                                          : "the gzip data is damaged");
    }
    if (count <= 0) {
      break;
    }
    position_ += count;
    buffer = buffer.subspan(count);
    check_limits();
  }
  return position_ - start;
}

std::size_t Source::skip_rest() {
  const std::size_t start = position_;
  for (std::vector<char> buffer(chunk); read(buffer) > 0;) {
  }
  return position_ - start;
}

void Source::check_limits() const {
  if (position_ > limits::unpacked_bytes) {
    fail_too_large(name_);
  }
  if (position_ > limits::unchecked_bytes && stored_size_ > 0 &&
      static_cast<Index>(position_) / limits::expansion > gzoffset(file_.get())) {
    fail(name_, "it unpacks to more than the limit of " + std::to_string(limits::expansion) +
                    " times its size; if it really is data, unpack it first");
  }
}

Bytes Source::read_all() {
  // For a large file, fresh memory to copy it into costs as much time as parsing it.
  if (stored_size_ >= large_file && gzdirect(file_.get()) == 1) {
    return Bytes::map(descriptor_, stored_size_);
  }
  Bytes bytes;
  bytes.spare(std::min<std::size_t>(ample_size(), limits::unchecked_bytes) + chunk);
  while (const std::size_t count = read(bytes.spare(1))) {
    bytes.commit(count);
  }
  return bytes;
}

} // namespace simdnn::io
