#pragma once

#include <atomic>
#include <latch>
#include <thread>
#include <vector>

namespace simdnn::test {

/// Whether `body(i)` returns true on each of `count` threads that start together.
template <class Body>
bool holds_on_threads(int count, const Body& body) {
  std::latch ready(count);
  std::atomic<int> passed = 0;
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&, i] {
      ready.arrive_and_wait();
      passed += body(i) ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  return passed == count;
}

} // namespace simdnn::test
