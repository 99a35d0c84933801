#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "simdnn/matrix.hpp"

namespace simdnn {

std::string_view version();

enum class Isa { sse2, avx2, avx512, neon };

std::string_view name(Isa isa);

/// The instruction sets that this CPU and its operating system can run, slowest first.
std::vector<Isa> supported_isas();

struct ContextOptions {
  /// 0: `SIMDNN_THREADS`, or else the cores that the affinity mask and cgroup quota allow.
  int threads = 0;
  /// Unset: `SIMDNN_ISA`, or else the fastest supported.
  std::optional<Isa> isa = {};
};

namespace runtime {
struct Machine;
}

/// An instruction set and a thread pool. Copies share the pool.
///
/// Threads start when work first needs them, and sleep when idle. Any number of threads may use
/// one context at once, and it survives `fork`. Results never depend on the thread count.
class Context {
public:
  /// Throws `std::invalid_argument` for a bad thread count or an unsupported instruction set.
  explicit Context(const ContextOptions& options = {});

  int threads() const;
  Isa isa() const;
  /// Whether bf16 products run in hardware. If not, they are computed in float.
  bool has_bf16() const;

  /// Calls `task(i)` for each i in [0, count) on the pool, and waits. Work that a task starts on
  /// this context runs on that task's thread. `task` must not throw.
  template <class Task>
  void parallel_for(Index count, const Task& task) const {
    run(count, &task, [](const void* erased, Index i) { (*static_cast<const Task*>(erased))(i); });
  }

  /// For the library's own use.
  runtime::Machine& machine() const { return *machine_; }

private:
  void run(Index count, const void* task, void (*call)(const void*, Index)) const;

  std::shared_ptr<runtime::Machine> machine_;
};

/// The context of calls that name none.
const Context& default_context();

/// Billions of floating-point operations a second that one core reaches on multiply-adds held in
/// registers: the ceiling for any product. Takes about a millisecond.
template <Real T>
double measure_peak_gflops(const Context& context = default_context());

} // namespace simdnn
