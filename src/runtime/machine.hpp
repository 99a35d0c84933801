#pragma once

#include <type_traits>

#include "kernels/table.hpp"
#include "runtime/cpu.hpp"
#include "runtime/thread_pool.hpp"
#include "simdnn/context.hpp"

namespace simdnn::runtime {

/// What a `Context` stands for.
struct Machine {
  Machine(const Target& target, int threads) : target(target), pool(threads) {}

  Target target;
  Index l2_bytes = l2_cache_bytes();
  ThreadPool pool;

  template <Real T>
  const kernels::Table<T>& kernels() const {
    if constexpr (std::is_same_v<T, float>) {
      return target.tables->f32;
    } else {
      return target.tables->f64;
    }
  }
};

} // namespace simdnn::runtime
