// Replaces the global operator new, and wraps pthread_mutex_lock at link time, to count their uses.

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "simdnn/gemm.hpp"
#include "simdnn/layer.hpp"
#include "simdnn/loss.hpp"
#include "simdnn/model.hpp"
#include "simdnn/trainer.hpp"
#include "simdnn/update.hpp"
#include "support/samples.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> allocated_bytes = 0;
std::atomic<std::size_t> locks = 0;

void* counted_allocation(std::size_t bytes, std::size_t alignment) {
  ++allocations;
  allocated_bytes += bytes;
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), bytes) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

[[gnu::noinline]] void release(void* memory) {
  std::free(memory);
}

} // namespace

void* operator new(std::size_t bytes) {
  return counted_allocation(bytes, 1);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return counted_allocation(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept {
  release(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  release(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" int __real_pthread_mutex_lock(pthread_mutex_t* mutex);
extern "C" int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  ++locks;
  return __real_pthread_mutex_lock(mutex);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace simdnn::test {
namespace {

template <class Action>
std::size_t increase_in(const std::atomic<std::size_t>& counter, const Action& action) {
  const std::size_t before = counter;
  action();
  return counter - before;
}

TEST_CASE("the counters see allocations and locks") {
  CHECK(increase_in(allocations, [] { return Samples(); }) > 0);
  CHECK(increase_in(allocated_bytes, [] { return Matrix<float>(10, 10); }) == 400);
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  CHECK(increase_in(locks, [&] { pthread_mutex_lock(&mutex); }) == 1);
  pthread_mutex_unlock(&mutex);
}

TEST_CASE("operations allocate nothing after warm-up") {
  constexpr Index size = 300;
  const Matrix<float> a(size, size, 0.01F);
  const Matrix<float> long_rows(8, 20000);
  const std::vector<std::int32_t> labels(size);
  Matrix<float> c(size, size);
  std::vector<float> sums(size);
  std::vector<float> first(size * size);
  std::vector<float> second(size * size);
  const auto check = [&](const Context& context) {
    const PackedMatrix<float> packed(a, context);
    const SparseMatrix<float> sparse(a, context);
    const auto everything = [&] {
      gemm(a, a, c.view(), {.bias = sums, .activation = Activation::tanh}, context);
      gemm(a.view().transposed(), a.view().transposed(), c.view(), {.bf16 = true}, context);
      gemm(long_rows, long_rows.view().transposed(), c.view().row_range(0, 8).col_range(0, 8), {},
           context);
      gemm(a, packed, c.view(), {}, context);
      gemm(sparse, a, c.view(), {}, context);
      bias_activation(a, sums, Activation::gelu, c.view(), context);
      bias_activation_backward(a, a, Activation::tanh, c.view(), sums, context);
      dropout(a, 0.5, 1, c.view(), context);
      softmax(a, c.view(), context);
      softmax_cross_entropy(a, labels, c.view(), {}, context);
      squared_error(a, a, c.view(), {}, context);
      sgd_update(c.values(), a.values(), first, {.momentum = 0.9}, context);
      adam_update(c.values(), a.values(), first, second, {}, context);
    };
    // A thread warms up when it first gets a task of each kind, which a busy machine can delay.
    const int warm_ups = context.threads() == 1 ? 1 : 100;
    std::size_t count = increase_in(allocations, everything);
    for (int i = 0; i < warm_ups && count > 0; ++i) {
      count = increase_in(allocations, everything);
    }
    CHECK(count == 0);
  };
  on_every_isa(check);
  check(threaded(default_context()));
}

TEST_CASE_TEMPLATE("prediction never allocates or locks, from its first call", T, float, double) {
  const Samples samples({.rows = 300, .cols = 200});
  const Network network =
      initial_network(resolve({.hidden = {{600, 70}}}, samples.data()), samples.data());
  const Matrix<T> rows = converted<T>(samples.features);
  const Matrix<std::uint8_t> bytes(300, 200, 7);
  Matrix<T> outputs(300, 3);
  on_every_isa([&](const Context& context) {
    const Model<T> model(network, context);
    typename Model<T>::Workspace workspace(model);
    const auto predict_all = [&] {
      model.predict(rows.values().first(200), outputs.values().first(3), workspace);
      model.predict(rows.view(), outputs.view(), workspace);
      model.predict(bytes.view(), outputs.view(), workspace, Output::last_layer);
    };
    // A new thread has no scratch memory left from earlier calls.
    std::size_t uses = 1;
    std::atomic<bool> started = false;
    std::thread thread([&] {
      started.wait(false);
      uses = increase_in(allocations, predict_all) + increase_in(locks, predict_all);
    });
    started = true;
    started.notify_one();
    thread.join();
    CHECK(uses == 0);
  });
}

TEST_CASE("a training step allocates nothing") {
  const Samples samples({.rows = 400, .cols = 30, .density = 0.3});
  for (const ZeroSkipping skipping : {ZeroSkipping::never, ZeroSkipping::always}) {
    Trainer trainer(samples.data(), {},
                    {.scale = ScaleMode::none,
                     .learning_rate = 0.01,
                     .dropout = 0.1,
                     .batch = 4,
                     .zero_skipping = skipping},
                    every_isa().back());
    trainer.run(2);
    // Of 100 steps; the history may grow once.
    CHECK(increase_in(allocations, [&] { trainer.run(1); }) <= 1);
  }
}

TEST_CASE("working memory does not grow with rows × hidden units") {
  constexpr Index hidden = 512;
  const auto bytes_to_train = [&](Index rows) {
    const Samples samples({.rows = rows, .cols = 4});
    return increase_in(allocated_bytes, [&] {
      Trainer(samples.data(), {}, {.hidden = {{hidden}}, .batch = full_batch, .epochs = 1},
              every_isa().back())
          .run();
    });
  };
  const std::size_t fewer = bytes_to_train(10000);
  CHECK(bytes_to_train(20000) < fewer + 10000 * hidden * sizeof(float) / 10);
}

} // namespace
} // namespace simdnn::test
