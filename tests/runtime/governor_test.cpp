#include <doctest/doctest.h>

#include <chrono>
#include <map>

#include "runtime/thread_governor.hpp"

namespace simdnn::runtime {
namespace {

using std::chrono::microseconds;

/// Plays ten seconds of steps that take the given times, and returns the mean step in microseconds.
double play(ThreadGovernor& governor, const std::map<int, int>& step_by_threads) {
  int steps = 0;
  int elapsed = 0;
  for (; elapsed < 10'000'000; ++steps) {
    const int step = step_by_threads.at(governor.threads());
    governor.record(microseconds(step));
    elapsed += step;
  }
  return static_cast<double>(elapsed) / steps;
}

TEST_CASE("the governor settles within 3% of the fastest thread count, and follows a change") {
  ThreadGovernor governor(8);
  const auto settled_step = [&](const std::map<int, int>& step_by_threads) {
    play(governor, step_by_threads);
    return play(governor, step_by_threads);
  };
  CHECK(settled_step({{1, 400}, {2, 250}, {4, 300}, {8, 500}}) < 1.03 * 250);
  CHECK(settled_step({{1, 400}, {2, 600}, {4, 800}, {8, 900}}) < 1.03 * 400);
  CHECK(settled_step({{1, 400}, {2, 210}, {4, 120}, {8, 80}}) < 1.03 * 80);
}

TEST_CASE("a governor of one thread never asks for another count") {
  ThreadGovernor governor(1);
  CHECK(play(governor, {{1, 50}}) == 50);
}

} // namespace
} // namespace simdnn::runtime
