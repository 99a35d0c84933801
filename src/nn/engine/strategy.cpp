#include "nn/engine/strategy.hpp"

#include <bit>

#include "ops/sparse_index.hpp"

namespace simdnn::engine {
namespace {

using ops::kib;

double real(Index value) {
  return static_cast<double>(value);
}

// Costs are cycles for one row through one product, on a core with two FMA units.

double dense_cycles(const Workload& work, const LayerLayout& layer) {
  return real(layer.inputs * ops::ceil_div(layer.outputs, work.lanes)) * (work.bf16 ? 0.3 : 0.56);
}

double sparse_cycles(const Workload& work, const LayerLayout& layer) {
  const double panels = real(std::ssize(layer.panels));
  const double vectors = real(ops::ceil_div(layer.outputs, work.lanes));
  const double per_nonzero = 0.5 * panels + (work.shuffled ? 0.85 : 0.7) * vectors;
  const double per_run = 10 * panels + 2 * vectors;
  return work.density * real(layer.inputs) * per_nonzero +
         real(ops::band_count(layer.inputs)) * per_run;
}

Index choose_tile_rows(const Workload& work, bool skips_zeros, Index streams) {
  // Long tiles spread the cost of fetching weights and gradient. But dense features are read twice,
  // so if the weights fit L2, the features should fit beside them.
  // CPUs with narrower vectors have smaller caches, and more time for each fetch.
  const Index dense_rows = work.lanes * work.element_bytes >= 64 ? 240 : 120;
  Index rows = skips_zeros ? 256 : dense_rows;
  if (!skips_zeros && work.parameter_bytes <= 512 * kib) {
    const Index fitting = 400 * kib / (work.layers.front().inputs * work.element_bytes);
    rows = std::clamp<Index>(fitting / 24 * 24, 96, rows);
  }

  const Index stream_rows = ops::ceil_div(work.batch_rows, streams);
  return streams == 1 && work.batch_rows <= 256
             ? work.batch_rows
             : ops::round_up(ops::even_part(stream_rows, rows), 8);
}

/// Each stream costs a gradient to write and add, so it needs enough rows to pay for that.
Index choose_streams(const Workload& work) {
  const Index rows = work.batch_rows;
  const Index by_rows = work.parameter_bytes <= 64 * kib
                            ? rows / 120
                            : std::max(rows / 512, std::min<Index>(rows / 240, 4));
  const Index streams = std::min({by_rows, Index{32}, 64 * kib * kib / work.parameter_bytes});
  return static_cast<Index>(
      std::bit_floor(static_cast<std::uint64_t>(std::max<Index>(streams, 1))));
}

} // namespace

Strategy choose_strategy(const Workload& work, const runtime::ThreadPool& pool) {
  const LayerLayout& first = work.layers.front();
  Strategy strategy{};
  strategy.skips_zeros = work.zero_skipping == ZeroSkipping::automatic
                             ? sparse_cycles(work, first) < dense_cycles(work, first)
                             : work.zero_skipping == ZeroSkipping::always;
  strategy.streams = choose_streams(work);
  strategy.tile_rows = choose_tile_rows(work, strategy.skips_zeros, strategy.streams);

  double row_cycles =
      50 + 2 * (strategy.skips_zeros ? sparse_cycles(work, first) : dense_cycles(work, first));
  for (const LayerLayout& layer : std::span(work.layers).subspan(1)) {
    row_cycles += 3 * dense_cycles(work, layer);
  }
  // Sharing a tile takes several hand-overs, and moves its activations between caches.
  strategy.threads = strategy.streams > 1
                         ? pool.threads_for(row_cycles * real(work.batch_rows) / 2)
                         : pool.threads_for(row_cycles * real(strategy.tile_rows) / 4);
  strategy.governed =
      strategy.threads > 1 && row_cycles * real(work.batch_rows) < 4e6 * strategy.threads;
  return strategy;
}

} // namespace simdnn::engine
