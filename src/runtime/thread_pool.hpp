#pragma once

#include <atomic>

#include "simdnn/matrix.hpp"

namespace simdnn::runtime {

/// Runs numbered tasks on the calling thread and on workers that it starts when first needed.
///
/// Each thread begins on a share of its own, so that repeated jobs find their data in the same
/// cache, and then helps with the others'. The caller never waits for a worker to arrive. If the
/// pool is in use, it runs the job alone.
class ThreadPool {
public:
  explicit ThreadPool(int threads) : threads_(threads) {}
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int threads() const { return threads_; }

  /// How many threads pay for work that takes one thread about this many cycles.
  int threads_for(double cycles) const {
    const double useful = cycles / cycles_per_thread;
    return useful >= threads_ ? threads_ : (useful < 2 ? 1 : static_cast<int>(useful));
  }

  /// Calls task(index, thread) for each index in [0, count), on at most `threads` threads, which
  /// are numbered from 0. Tasks run in the caller's floating-point mode, and must not throw.
  template <class Task>
  void run(Index count, int threads, const Task& task) {
    if (count > 1 && threads > 1) {
      run_shared(count, threads, &task, [](const void* erased, Index index, int thread) {
        (*static_cast<const Task*>(erased))(index, thread);
      });
    } else {
      for (Index index = 0; index < count; ++index) {
        task(index, 0);
      }
    }
  }

private:
  /// Handing work to a spinning worker and collecting it costs a few thousand cycles.
  static constexpr double cycles_per_thread = 8000;

  class Crew;
  using Call = void (*)(const void*, Index, int);

  void run_shared(Index count, int threads, const void* task, Call call);
  Crew& crew();

  int threads_;
  std::atomic<Crew*> crew_ = nullptr;
};

} // namespace simdnn::runtime
