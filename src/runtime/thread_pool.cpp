#include "runtime/thread_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <thread>
#include <vector>

#include "runtime/doorbell.hpp"
#include "runtime/float_mode.hpp"
#include "runtime/scratch.hpp"

namespace simdnn::runtime {
namespace {

/// Two cache lines, since CPUs fetch them in pairs.
constexpr std::size_t unshared = 128;

/// Changes in a forked child, which has the parent's pools but none of their threads.
unsigned process_generation() {
  static std::atomic<unsigned> generation = 0;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation;
}

} // namespace

/// The workers of one process.
class ThreadPool::Crew {
public:
  struct Job {
    const void* task;
    Call call;
    int threads;
    FloatMode mode;
  };

  explicit Crew(int threads) : seats_(threads) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    for (Seat& seat : seats_) {
      if (seat.thread.joinable()) {
        seat.state = State::dismissed;
        seat.doorbell.ring();
        seat.thread.join();
      }
    }
  }

  bool in_this_process() const { return generation_ == process_generation(); }

  /// False if another job has the crew.
  bool try_run(Index count, Job job) noexcept {
    if (in_use_.exchange(true, std::memory_order_acquire)) {
      return false;
    }
    job.threads = hire(job.threads);
    for (int thread = 0; thread < job.threads; ++thread) {
      Seat& seat = seats_[thread];
      seat.job = job;
      seat.next.store(count * thread / job.threads, std::memory_order_relaxed);
      seat.end = count * (thread + 1) / job.threads;
    }
    for (int thread = 1; thread < job.threads; ++thread) {
      seats_[thread].state = State::invited;
      seats_[thread].doorbell.ring();
    }
    take_tasks(0);
    for (int thread = 1; thread < job.threads; ++thread) {
      std::atomic<State>& state = seats_[thread].state;
      State expected = State::invited;
      if (!state.compare_exchange_strong(expected, State::idle)) {
        finished_.wait_until([&] { return state == State::idle; });
      }
    }
    in_use_.store(false, std::memory_order_release);
    return true;
  }

private:
  enum class State { starting, idle, invited, working, failed, dismissed };

  /// All that a worker needs to begin is in its first cache line. Seat 0 is the caller's.
  struct alignas(unshared) Seat {
    std::atomic<State> state = State::starting;
    Job job{};
    std::atomic<Index> next = 0;
    Index end = 0;
    alignas(unshared) Doorbell doorbell;
    std::thread thread;
  };

  /// Starts workers until there are `wanted` threads, and returns how many there are. Results do
  /// not depend on their number, so if the system refuses one, the job goes on without it.
  int hire(int wanted) noexcept {
    for (; hired_ < wanted && !refused_; hired_ += refused_ ? 0 : 1) {
      Seat& seat = seats_[hired_];
      try {
        seat.thread = std::thread([this, thread = hired_] { serve(thread); });
        finished_.wait_until([&] { return seat.state != State::starting; });
        refused_ = seat.state == State::failed;
      } catch (const std::exception&) {
        refused_ = true;
      }
    }
    return std::min(wanted, hired_);
  }

  void serve(int thread) {
    Seat& seat = seats_[thread];
    const auto report = [&](State state) {
      seat.state = state;
      finished_.ring();
    };
    try {
      scratch();
    } catch (const std::exception&) {
      report(State::failed);
      return;
    }
    report(State::idle);
    while (seat.state != State::dismissed) {
      seat.doorbell.wait_until([&] { return seat.state != State::idle; });
      State expected = State::invited;
      if (seat.state.compare_exchange_strong(expected, State::working)) {
        set_float_mode(seat.job.mode);
        take_tasks(thread);
        report(State::idle);
      }
    }
  }

  void take_tasks(int thread) {
    const Job job = seats_[thread].job;
    for (int offset = 0; offset < job.threads; ++offset) {
      Seat& share = seats_[(thread + offset) % job.threads];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const Index index = share.next.fetch_add(1, std::memory_order_relaxed);
        if (index < share.end) {
          job.call(job.task, index, thread);
        }
      }
    }
  }

  std::vector<Seat> seats_;
  unsigned generation_ = process_generation();
  alignas(unshared) Doorbell finished_;
  alignas(unshared) std::atomic<bool> in_use_ = false;
  int hired_ = 1;
  bool refused_ = false;
};

// A crew inherited through fork is abandoned: its threads are gone, and its locks may be held.
ThreadPool::~ThreadPool() {
  if (const Crew* crew = crew_; crew != nullptr && crew->in_this_process()) {
    delete crew;
  }
}

ThreadPool::Crew& ThreadPool::crew() {
  Crew* current = crew_;
  if (current == nullptr || !current->in_this_process()) {
    auto fresh = std::make_unique<Crew>(threads_);
    if (crew_.compare_exchange_strong(current, fresh.get())) {
      current = fresh.release();
    }
  }
  return *current;
}

void ThreadPool::run_shared(Index count, int threads, const void* task, Call call) {
  scratch(); // Here, where running out of memory can still be an exception.
  const auto useful = static_cast<int>(std::min<Index>({count, threads, threads_}));
  if (!crew().try_run(count, {task, call, useful, float_mode()})) {
    for (Index index = 0; index < count; ++index) {
      call(task, index, 0);
    }
  }
}

} // namespace simdnn::runtime
