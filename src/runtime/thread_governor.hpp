#pragma once

#include <algorithm>
#include <chrono>

namespace simdnn::runtime {

/// Finds the fastest thread count for a long series of short, equal steps, by timing them.
///
/// No model can tell: it depends on how far apart the cores are and on what else runs on them, and
/// both change. Results do not depend on the count, so it is free to vary.
class ThreadGovernor {
public:
  using Clock = std::chrono::steady_clock;

  explicit ThreadGovernor(int most = 1) : most_(most), settled_(most), threads_(most) {}

  int threads() const { return threads_; }

  /// Reports a step that ran on `threads()`.
  void record(Clock::duration time) {
    elapsed_ += time;
    ++steps_;
    if (warming_up_) {
      // After a change, workers have to wake and data has to move between caches.
      if (elapsed_ >= window / 8) {
        warming_up_ = false;
        restart();
      }
    } else if (elapsed_ >= (threads_ == settled_ ? patience_ : 1) * window) {
      decide(elapsed_ / steps_);
    }
  }

private:
  static constexpr std::chrono::microseconds window{4000};
  /// A failed trial doubles the windows before the next, up to this: trials then cost about 1%.
  static constexpr int most_patience = 64;

  void decide(Clock::duration step_time) {
    if (threads_ == settled_) {
      settled_step_time_ = step_time;
      try_fewer_ = settled_ == most_ || (settled_ > 1 && !try_fewer_);
      threads_ = try_fewer_ ? std::max(settled_ / 2, 1) : std::min(settled_ * 2, most_);
    } else if (step_time < settled_step_time_) {
      settled_ = threads_;
      // A lucky trial is soon found out: more threads may only have missed being descheduled.
      patience_ = try_fewer_ ? longest_patience_ : 2;
    } else {
      threads_ = settled_;
      patience_ = longest_patience_ = std::min(2 * longest_patience_, most_patience);
    }
    warming_up_ = true;
    restart();
  }

  void restart() {
    elapsed_ = {};
    steps_ = 0;
  }

  int most_;
  int settled_;
  int threads_;
  bool try_fewer_ = true;
  bool warming_up_ = true;
  int patience_ = 2;
  int longest_patience_ = 8;
  Clock::duration settled_step_time_{};
  Clock::duration elapsed_{};
  Clock::rep steps_ = 0;
};

} // namespace simdnn::runtime
