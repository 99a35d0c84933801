#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>

#include "runtime/workload.hpp"
#include "simdnn/layer.hpp"
#include "simdnn/model.hpp"
#include "simdnn/simdnn.h"
#include "support/child_process.hpp"
#include "support/concurrently.hpp"

namespace simdnn::test {
namespace {

TEST_CASE("parallel_for calls each index once") {
  for (const int threads : {1, 2, 5}) {
    const Context context({.threads = threads});
    for (const Index count : {0, 1, 2, 3, 7, 1000}) {
      for (int repeat = 0; repeat < 10; ++repeat) {
        std::vector<int> calls(count);
        context.parallel_for(count, [&](Index i) { ++calls[i]; });
        CHECK(std::ranges::count(calls, 1) == count);
      }
    }
  }
}

TEST_CASE("work that a task starts stays on that task's thread") {
  const Context context({.threads = 3});
  const Workload workload;
  std::atomic<int> right = 0;
  context.parallel_for(4, [&](Index /*outer*/) {
    const std::thread::id id = std::this_thread::get_id();
    context.parallel_for(5, [&](Index /*inner*/) { right += id == std::this_thread::get_id(); });
    right += workload.is_right_on(context);
  });
  CHECK(right == 4 * 6);
}

TEST_CASE("calls from many threads at once give the bits of one after another") {
  const Context context({.threads = 3});
  const Workload workload;
  CHECK(holds_on_threads(6, [&](int /*thread*/) {
    return workload.is_right_on(context) && workload.is_right_on(default_context()) &&
           workload.is_right_on(context);
  }));
}

TEST_CASE("the C API may be called from many threads at once") {
  constexpr Index size = 200;
  const Matrix<double> ones(size, size, 1);
  CHECK(holds_on_threads(6, [&](int thread) {
    Matrix<double> c(size, size);
    const double* data = ones.values().data();
    return simdnn_dgemm(101, 111, 112, size, size, size, thread, data, size, data, size, 0,
                        c.values().data(), size) == 0 &&
           c == Matrix<double>(size, size, static_cast<double>(thread * size));
  }));
}

TEST_SUITE("native") {

  TEST_CASE("no thread starts until work needs it, and all end with their context") {
    const Workload workload;
    CHECK(holds_in_child([&] {
      const Context context({.threads = 4});
      const Matrix<float> a(16, 16, 1);
      Matrix<float> c(16, 16);
      gemm(a, a, c.view(), {}, context);
      softmax(a, c.view(), context);
      const std::array<Index, 3> sizes{300, 300, 10};
      const Model<float> model({.layers = random_layers(sizes, {}, 0)}, context);
      Model<float>::Workspace workspace(model);
      Matrix<float> outputs(500, 10);
      const Matrix<float> rows(500, 300);
      model.predict(rows.view(), outputs.view(), workspace);
      return running_threads() == 1;
    }));
    CHECK(holds_in_child([&] {
      const auto threads_in_use = [&] {
        const Context context({.threads = 4});
        return workload.is_right_on(context) ? running_threads() : 0;
      }();
      // A joined thread can stay listed for a moment.
      while (running_threads() > 1) {
        std::this_thread::yield();
      }
      return threads_in_use > 1 && threads_in_use <= 4;
    }));
  }

  TEST_CASE("idle threads use no processor time") {
    using namespace std::chrono_literals;
    const Context context({.threads = 3});
    CHECK(Workload().is_right_on(context));
    // Threads that spin for ever never pass; a busy machine only makes this take longer.
    bool idle = false;
    for (int attempt = 0; attempt < 100 && !idle; ++attempt) {
      const std::clock_t before = std::clock();
      std::this_thread::sleep_for(50ms);
      idle = std::clock() - before < CLOCKS_PER_SEC / 1000;
    }
    CHECK(idle);
  }

  TEST_CASE("after a threaded call and fork, both processes go on") {
    const Workload workload;
    std::optional<Context> context(ContextOptions{.threads = 3});
    CHECK(workload.is_right_on(*context));
    CHECK(holds_in_child([&] {
      return workload.is_right_on(*context) && running_threads() > 1 &&
             holds_in_child([&] { return workload.is_right_on(*context); });
    }));
    CHECK(holds_in_child([&] {
      context.reset();
      return true;
    }));
    CHECK(workload.is_right_on(*context));
  }

  TEST_CASE("a fork in the middle of another thread's call leaves the child a working context") {
    const Workload workload;
    const Context context({.threads = 3});
    std::atomic<bool> done = false;
    std::atomic<bool> right = true;
    std::thread busy([&] {
      while (!done) {
        right = workload.is_right_on(context) && right;
      }
    });
    for (int i = 0; i < 10; ++i) {
      CHECK(holds_in_child([&] { return workload.is_right_on(context); }));
    }
    done = true;
    busy.join();
    CHECK(right);
  }
}

} // namespace
} // namespace simdnn::test
