#include "simdnn/io/file.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "io/folder.hpp"
#include "support/child_process.hpp"

namespace simdnn::test {
namespace {

namespace fs = std::filesystem;

Index files_in(const Folder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

std::string write_failure(const fs::path& path, const std::string& contents = "new") {
  return message_of<io::Error>([&] { io::write_file(path, contents); });
}

/// As on a disk that fills up, a write succeeds in part and then calls `handler`.
bool limit_file_size(void (*handler)(int)) {
  const rlimit limit = {1000, 1000};
  return std::signal(SIGXFSZ, handler) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &limit) == 0;
}

TEST_CASE("a file is replaced whole, stays private and leaves no draft") {
  const Folder folder;
  const fs::path path = folder.path() / "model";
  io::write_file(path, "a long first version");
  const fs::perms private_mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_mode);
  io::write_file(path, "second");
  CHECK(contents_of(path) == "second");
  CHECK(fs::status(path).permissions() == private_mode);
  CHECK(files_in(folder) == 1);
}

TEST_CASE("a path that cannot hold a file is named") {
  const Folder folder;
  CHECK(contains(write_failure(folder.path() / "absent" / "model"),
                 "model: cannot write it: No such"));
  CHECK(contains(write_failure(folder.path()), "not an ordinary file"));
}

TEST_CASE("a full disk leaves the earlier file and no draft" * doctest::test_suite("native")) {
  const Folder folder;
  const fs::path path = folder.write("model", "old");
  CHECK(holds_in_child([&] {
    return limit_file_size(SIG_IGN) &&
           contains(write_failure(path, std::string(5000, 'x')), "cannot write");
  }));
  CHECK(contents_of(path) == "old");
  CHECK(files_in(folder) == 1);
}

TEST_CASE("an unwritable folder leaves the earlier file" * doctest::test_suite("native")) {
  const Folder folder;
  const fs::path path = folder.write("model", "old");
  fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::remove);
  CHECK(holds_in_child([&] {
    constexpr uid_t nobody = 65534; // Root may write anywhere.
    return (geteuid() != 0 || setuid(nobody) == 0) &&
           contains(write_failure(path), "Permission denied");
  }));
  fs::permissions(folder.path(), fs::perms::owner_all);
  CHECK(contents_of(path) == "old");
}

TEST_CASE("kill -9 amid a write leaves the earlier file" * doctest::test_suite("native")) {
  const Folder folder;
  const fs::path path = folder.write("model", "old");
  const pid_t child = fork();
  if (child == 0) {
    if (limit_file_size([](int) { kill(getpid(), SIGKILL); })) {
      write_failure(path, std::string(5000, 'x'));
    }
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WTERMSIG(status) == SIGKILL);
  CHECK(contents_of(path) == "old");
  io::write_file(path, "next");
  CHECK(contents_of(path) == "next");
}

} // namespace
} // namespace simdnn::test
