#include "simdnn/io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "io/message.hpp"

namespace simdnn::io {
namespace {

/// A hidden file beside the target, which goes away unless it is renamed to the target.
class Draft {
public:
  explicit Draft(const std::filesystem::path& target)
      : target_(target), folder_(target.has_parent_path() ? target.parent_path() : ".") {
    static std::atomic<unsigned> serial = 0;
    do {
      path_ = folder_ / (".draft-" + std::to_string(getpid()) + "-" + std::to_string(serial++));
      descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor_ < 0 && errno == EEXIST);
    check(descriptor_);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  void set_mode(mode_t mode) const { check(fchmod(descriptor_, mode)); }

  void write(std::string_view contents) const {
    while (!contents.empty()) {
      const ssize_t written = ::write(descriptor_, contents.data(), contents.size());
      if (written >= 0 || errno != EINTR) {
        check(written);
        contents.remove_prefix(written);
      }
    }
  }

  void publish() const {
    // The contents must reach the disk before the name does.
    check(fsync(descriptor_));
    check(std::rename(path_.c_str(), target_.c_str()));
  }

private:
  void check(ssize_t result) const {
    if (result < 0) {
      const int cause = errno;
      fail(target_.string(), "cannot write it: " + std::generic_category().message(cause));
    }
  }

  std::filesystem::path target_;
  std::filesystem::path folder_;
  std::filesystem::path path_;
  int descriptor_ = -1;
};

} // namespace

void write_file(const std::filesystem::path& path, std::string_view contents) {
  struct stat earlier = {};
  const bool replaces = stat(path.c_str(), &earlier) == 0;
  if (replaces && !S_ISREG(earlier.st_mode)) {
    fail(path.string(), "cannot write it: it is not an ordinary file");
  }
  const Draft draft(path);
  if (replaces) {
    draft.set_mode(earlier.st_mode & 0777U);
  }
  draft.write(contents);
  draft.publish();
}

} // namespace simdnn::io
