#include "simdnn/context.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <string>
#include <utility>

#include "runtime/cpu.hpp"
#include "runtime/machine.hpp"
#include "runtime/require.hpp"

namespace simdnn {
namespace {

constexpr int max_threads = 4096;

std::string_view environment(const char* variable) {
  const char* value = std::getenv(variable); // NOLINT(concurrency-mt-unsafe): it is only read
  return value != nullptr ? value : "";
}

int choose_threads(int requested) {
  require(requested >= 0 && requested <= max_threads, "the thread count must be from 1 to ",
          max_threads, ", not ", requested);
  if (requested > 0) {
    return requested;
  }
  const std::string_view text = environment("SIMDNN_THREADS");
  if (text.empty()) {
    return runtime::allowed_cores();
  }
  int threads = 0;
  const char* end = text.data() + text.size();
  require(std::from_chars(text.data(), end, threads).ptr == end && threads >= 1 &&
              threads <= max_threads,
          "SIMDNN_THREADS must be a whole number from 1 to ", max_threads, ", not '", text, "'");
  return threads;
}

const runtime::Target& choose_target(std::optional<Isa> requested) {
  const std::string_view wanted = requested ? name(*requested) : environment("SIMDNN_ISA");
  const runtime::Target* chosen = nullptr;
  std::string choices;
  for (const runtime::Target& target : runtime::targets()) {
    if (target.supported) {
      choices.append(choices.empty() ? "" : ", ").append(name(target.isa));
      chosen = wanted.empty() || wanted == name(target.isa) ? &target : chosen;
    }
  }
  if (chosen == nullptr) {
    fail(requested ? "the instruction set" : "SIMDNN_ISA", " is '", wanted,
         "', but this CPU runs only ", choices);
  }
  return *chosen;
}

} // namespace

std::string_view version() {
  return SIMDNN_VERSION;
}

std::string_view name(Isa isa) {
  constexpr std::array names{"sse2", "avx2", "avx512", "neon"};
  return names.at(std::to_underlying(isa));
}

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas;
  for (const runtime::Target& target : runtime::targets()) {
    if (target.supported) {
      isas.push_back(target.isa);
    }
  }
  return isas;
}

Context::Context(const ContextOptions& options)
    : machine_(std::make_shared<runtime::Machine>(choose_target(options.isa),
                                                  choose_threads(options.threads))) {}

int Context::threads() const {
  return machine_->pool.threads();
}

Isa Context::isa() const {
  return machine_->target.isa;
}

bool Context::has_bf16() const {
  return machine_->target.bf16_supported;
}

void Context::run(Index count, const void* task, void (*call)(const void*, Index)) const {
  machine_->pool.run(count, threads(), [&](Index index, int /*thread*/) { call(task, index); });
}

const Context& default_context() {
  // Never destroyed, so that exit handlers and threads that outlive `main` can still use it.
  static const Context* const context = new Context();
  return *context;
}

template <Real T>
double measure_peak_gflops(const Context& context) {
  double best = 0;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    const double operations = context.machine().kernels<T>().saturate(40'000);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best = std::max(best, operations / time.count());
  }
  return best;
}

template double measure_peak_gflops<float>(const Context&);
template double measure_peak_gflops<double>(const Context&);

} // namespace simdnn
