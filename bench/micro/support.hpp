#pragma once

#include <chrono>
#include <cstdint>

#include <benchmark/benchmark.h>

#include "../peak.hpp"
#include "simdnn/matrix.hpp"
#include "simdnn/random.hpp"

namespace bench {

template <class T>
simdnn::Matrix<T> random_matrix(simdnn::Index rows, simdnn::Index cols, double density = 1) {
  simdnn::Random random(static_cast<std::uint64_t>(rows + cols));
  simdnn::Matrix<T> matrix(rows, cols);
  for (T& value : matrix.values()) {
    value = random.uniform() < density ? static_cast<T>(2 * random.uniform() - 1) : 0;
  }
  return matrix;
}

/// Times `run`, which handles `items` elements or samples.
template <class Run>
void time_items(benchmark::State& state, simdnn::Index items, const Run& run) {
  for ([[maybe_unused]] auto _ : state) {
    run();
  }
  state.SetItemsProcessed(state.iterations() * items);
}

/// Times `run`, which stands for `flops` of dense arithmetic.
template <class T, class Run>
void time_arithmetic(benchmark::State& state, simdnn::Index flops, const Run& run) {
  const double peak = peak_gflops<T>() * simdnn::default_context().threads();
  const auto start = std::chrono::steady_clock::now();
  for ([[maybe_unused]] auto _ : state) {
    run();
  }
  const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
  const double gflops = static_cast<double>(flops * state.iterations()) / spent.count();
  state.counters["GFLOP/s"] = gflops;
  state.counters["%peak"] = 100 * gflops / peak;
}

} // namespace bench
