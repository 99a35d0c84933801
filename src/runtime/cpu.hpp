#pragma once

#include <span>

#include "kernels/table.hpp"
#include "simdnn/context.hpp"

namespace simdnn::runtime {

struct Target {
  Isa isa;
  const kernels::Tables* tables;
  bool supported;
  bool bf16_supported;
};

/// The instruction sets in this build, slowest first.
std::span<const Target> targets();

/// The cores that the affinity mask and the cgroup quota allow; at least 1.
int allowed_cores();

/// One core's level-2 cache.
Index l2_cache_bytes();

} // namespace simdnn::runtime
