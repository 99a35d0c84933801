#pragma once

// The cost model that decides how an engine works. All that affects the order of a sum depends on
// the network and the data alone; only `threads` depends on the machine's size.

#include "nn/engine/parameters.hpp"
#include "runtime/thread_pool.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn::engine {

struct Workload {
  const std::vector<LayerLayout>& layers;
  Index element_bytes;
  Index lanes;
  Index parameter_bytes;
  Index batch_rows;
  double density;
  bool shuffled;
  bool bf16;
  ZeroSkipping zero_skipping;
};

struct Strategy {
  bool skips_zeros;
  Index tile_rows;
  /// A batch is cut into this many streams of tiles, each with a gradient of its own. With one
  /// stream, the threads share the work of each tile instead.
  Index streams;
  int threads;
  /// Steps are so short that hand-overs may cost more than threads gain, which only timing can
  /// tell.
  bool governed;
};

Strategy choose_strategy(const Workload& work, const runtime::ThreadPool& pool);

} // namespace simdnn::engine
