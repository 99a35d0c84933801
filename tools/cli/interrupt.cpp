#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace simdnn::cli {
namespace {

constexpr long never = -1;
// Wrappers such as `timeout` and `sudo` can deliver one Ctrl-C twice.
constexpr long echo_milliseconds = 200;

std::atomic<long> first_interrupt = never;
static_assert(std::atomic<long>::is_always_lock_free, "a signal handler may not take a lock");

void on_interrupt(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const long now = 1000 * clock.tv_sec + clock.tv_nsec / 1'000'000;
  long first = never;
  if (!first_interrupt.compare_exchange_strong(first, now) && now - first > echo_milliseconds) {
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
  }
}

} // namespace

void catch_interrupt() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

bool interrupted() {
  return first_interrupt != never;
}

} // namespace simdnn::cli
