#include "nn/engine/engine.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace simdnn::engine {
namespace {

/// Rows go through the upper layers in groups, whose activations stay in L1.
constexpr Index max_groups = 4;
constexpr Index min_group_rows = 32;

Index group_rows(Index tile_rows) {
  return std::max<Index>(
      ops::round_up(ops::ceil_div(tile_rows, tile_rows > 128 ? max_groups : 2), 16),
      min_group_rows);
}

} // namespace

template <class T>
Engine<T>::Engine(runtime::Machine& machine, const Parameters<T>& parameters,
                  const Network& network, const Dataset& data, const TrainOptions& options,
                  Index batch_rows, Purpose purpose)
    : machine_(machine), parameters_(parameters), samples_(machine, data, network),
      shuffled_(batch_rows < rows()) {
  const bool trains = purpose == Purpose::training;
  const bool bf16 = trains && options.precision == Precision::bf16 && machine.target.bf16_supported;
  const double density = static_cast<double>(samples_.nonzeros({0, rows()})) /
                         static_cast<double>(rows() * samples_.cols());
  strategy_ = choose_strategy({parameters.layers(), sizeof(T), machine.kernels<T>().lanes,
                               parameters.size() * Index{sizeof(T)}, std::min(batch_rows, rows()),
                               density, shuffled_, bf16, options.zero_skipping},
                              machine.pool);
  if (trains) {
    samples_.weigh(options);
    gradients_.resize(strategy_.streams * parameters.size());
    piece_gradients_ = Matrix<T>(strategy_.threads,
                                 std::ranges::max(parameters.pieces(), {}, &Piece::size).size() +
                                     ops::gap_between_threads<T>);
  }
  governor_ = runtime::ThreadGovernor(strategy_.threads);
  stream_totals_.resize(strategy_.streams);

  const auto slots = static_cast<int>(std::min<Index>(strategy_.threads, strategy_.streams));
  const Visit visit{strategy_.tile_rows, slots, shuffled_, trains, bf16};
  inputs_ = (strategy_.skips_zeros ? sparse_inputs<T> : dense_inputs<T>)(machine, samples_, visit);
  const PassSetup<T> setup{machine,
                           parameters,
                           samples_,
                           *inputs_,
                           visit,
                           network.activation,
                           trains ? options.dropout : 0};
  passes_.reserve(slots);
  for (int slot = 0; slot < slots; ++slot) {
    passes_.emplace_back(setup, slot);
  }
}

template <class T>
Totals Engine<T>::run(const Batch& batch, GradientSink<T>* sink) {
  const Index streams = std::min(strategy_.streams, count_tiles(batch));
  const bool timed = strategy_.governed;
  using Clock = runtime::ThreadGovernor::Clock;
  const Clock::time_point start = timed ? Clock::now() : Clock::time_point{};
  const Totals totals = streams > 1 ? run_streams(batch, streams, sink) : run_together(batch, sink);
  if (timed) {
    governor_.record(Clock::now() - start);
  }
  return totals;
}

/// Threads take whole streams. Their gradients are then added in order, piece by piece.
template <class T>
Totals Engine<T>::run_streams(const Batch& batch, Index streams, GradientSink<T>* sink) {
  const Index tiles = count_tiles(batch);
  machine_.pool.run(streams, threads(), [&](Index stream, int thread) {
    const Index first = tiles * stream / streams;
    stream_totals_[stream] =
        run_stream(batch, {first, tiles * (stream + 1) / streams - first}, passes_[thread],
                   sink != nullptr ? gradient_of(stream) : nullptr);
  });
  Totals totals;
  for (Index stream = 0; stream < streams; ++stream) {
    totals += stream_totals_[stream];
  }
  if (sink != nullptr) {
    for_each_piece([&](Index index, int /*thread*/) {
      const Piece& piece = parameters_.pieces()[index];
      T* sums = gradient_of(0) + piece.offset();
      for (Index stream = 1; stream < streams; ++stream) {
        machine_.kernels<T>().combine(piece.size(), 1, sums, 1,
                                      gradient_of(stream) + piece.offset(), sums);
      }
      sink->take(index, sums, totals);
    });
  }
  return totals;
}

template <class T>
Totals Engine<T>::run_stream(const Batch& batch, Range tiles, TilePass<T>& pass, T* gradient) {
  Totals totals;
  for (Index tile = tiles.first; tile < tiles.end(); ++tile) {
    totals += run_tile(batch, tile, pass, 1);
    const T beta = tile == tiles.first ? 0 : 1;
    for (Index layer = std::ssize(parameters_.layers()) - 1; layer >= 0 && gradient != nullptr;
         --layer) {
      for (const Panel& panel : parameters_.layers()[layer].panels) {
        pass.add_gradient({layer, panel, {panel.rows, 1}}, beta, gradient + panel.bias_offset());
        pass.add_gradient({layer, panel, {0, panel.rows}}, beta, gradient + panel.offset);
      }
    }
  }
  return totals;
}

/// Threads share each stage of each tile, and own the pieces of the one gradient. So a thread keeps
/// the same first-layer weights, and their optimizer state, in its cache from step to step.
template <class T>
Totals Engine<T>::run_together(const Batch& batch, GradientSink<T>* sink) {
  const Index tiles = count_tiles(batch);
  TilePass<T>& pass = passes_.front();
  Totals totals;
  for (Index tile = 0; tile < tiles; ++tile) {
    totals += run_tile(batch, tile, pass, threads());
    if (sink == nullptr) {
      continue;
    }
    for_each_piece([&](Index index, int thread) {
      const Piece& piece = parameters_.pieces()[index];
      // The gradient of a one-tile batch need never leave L1.
      T* sums = tiles == 1 ? &piece_gradients_(thread, 0) : gradient_of(0) + piece.offset();
      if (tiles == 1 && parameters_.whole_vectors(piece.panel).count < piece.panel.stride) {
        std::fill_n(sums, piece.size(), T{0}); // The padding, which the product does not write.
      }
      pass.add_gradient(piece, tile == 0 ? 0 : 1, sums);
      if (tile + 1 == tiles) {
        sink->take(index, sums, totals);
      }
    });
  }
  return totals;
}

/// Takes a tile forward and back, as far as the errors of the first layer.
template <class T>
Totals Engine<T>::run_tile(const Batch& batch, Index tile, TilePass<T>& pass, int threads) {
  runtime::ThreadPool& pool = machine_.pool;
  pass.begin(batch.rows.part(ops::part(batch.rows.size(), strategy_.tile_rows, tile)),
             batch.dropout_seed);
  const Index rows = pass.rows();
  run_first_layer(pass, threads);
  if (rows <= min_group_rows) {
    return pass.upper_layers({0, rows});
  }
  const Index group = group_rows(rows);
  const Index groups = ops::ceil_div(rows, group);
  std::array<Totals, max_groups> group_totals;
  pool.run(groups, threads, [&](Index index, int /*thread*/) {
    group_totals[index] = pass.upper_layers(ops::part(rows, group, index));
  });
  return std::accumulate(group_totals.begin(), group_totals.begin() + groups, Totals{},
                         [](Totals sum, const Totals& part) { return sum += part; });
}

/// A row's first layer does not depend on the rows beside it, so the shares may follow the threads.
template <class T>
void Engine<T>::run_first_layer(TilePass<T>& pass, int threads) {
  runtime::ThreadPool& pool = machine_.pool;
  const std::vector<Panel>& panels = parameters_.layers().front().panels;
  const Index rows = pass.rows();
  if (threads == 1) {
    pass.load({0, rows});
    for (const Panel& panel : panels) {
      pass.first_layer({0, rows}, panel);
    }
    return;
  }
  const auto share_rows = [&](Index shares) {
    return ops::round_up(ops::ceil_div(rows, shares), 2);
  };
  if (shuffled_) {
    const Index height = share_rows(threads);
    pool.run(ops::ceil_div(rows, height), threads,
             [&](Index share, int /*thread*/) { pass.load(ops::part(rows, height, share)); });
  }
  const Index height = share_rows(threads / std::gcd(Index{threads}, std::ssize(panels)));
  const Index shares = ops::ceil_div(rows, height);
  pool.run(std::ssize(panels) * shares, threads, [&](Index task, int /*thread*/) {
    pass.first_layer(ops::part(rows, height, task % shares), panels[task / shares]);
  });
}

template class Engine<float>;
template class Engine<double>;

} // namespace simdnn::engine
