#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace simdnn::runtime {

/// Lets one thread wait for a change to a sequentially consistent atomic: it spins briefly, since
/// waking a sleeper takes longer than a small job, and then sleeps.
class Doorbell {
public:
  template <class Ready>
  void wait_until(const Ready& ready) {
    while (!spin_until(ready)) {
      std::unique_lock lock(mutex_);
      asleep_ = true;
      // After any ring it spins again: if it came too late for one job, it is in time for the next.
      woken_.wait(lock, [&] { return !asleep_ || ready(); });
      asleep_ = false;
    }
  }

  /// Call after the change.
  void ring() {
    if (asleep_) {
      {
        const std::lock_guard lock(mutex_);
        asleep_ = false;
      }
      woken_.notify_one();
    }
  }

private:
  static constexpr std::chrono::microseconds spin_time{200};

  template <class Ready>
  static bool spin_until(const Ready& ready) {
    if (ready()) {
      return true;
    }
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    do {
      for (int spin = 0; spin < 64; ++spin) {
        if (ready()) {
          return true;
        }
#ifdef __x86_64__
        __builtin_ia32_pause();
#else
        asm volatile("yield");
#endif
      }
    } while (std::chrono::steady_clock::now() < deadline);
    return false;
  }

  std::atomic<bool> asleep_ = false;
  std::mutex mutex_;
  std::condition_variable woken_;
};

} // namespace simdnn::runtime
