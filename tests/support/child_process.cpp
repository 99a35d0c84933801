#include "support/child_process.hpp"

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace simdnn::test {
namespace {

// An exception must end the child here, or it would go on to run the remaining tests.
[[noreturn]] void run_and_exit(const std::function<bool()>& body) {
  std::signal(SIGALRM, SIG_DFL);
  alarm(60);
  try {
    _exit(body() ? 0 : 1);
  } catch (...) {
    _exit(2);
  }
}

} // namespace

Verdict holds_in_child(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    run_and_exit(body);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    return {"no child process could be run"};
  }
  if (WIFSIGNALED(status)) {
    return {"the child ended on signal " + std::to_string(WTERMSIG(status))};
  }
  if (WEXITSTATUS(status) != 0) {
    return {WEXITSTATUS(status) == 1 ? "false in the child" : "the child threw"};
  }
  return {};
}

Index running_threads() {
  DIR* tasks = opendir("/proc/self/task");
  if (tasks == nullptr) {
    throw std::runtime_error("cannot list /proc/self/task");
  }
  Index count = 0;
  while (const dirent* entry = readdir(tasks)) {
    count += entry->d_name[0] == '.' ? 0 : 1;
  }
  closedir(tasks);
  return count;
}

} // namespace simdnn::test
