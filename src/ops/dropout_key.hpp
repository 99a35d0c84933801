#pragma once

#include <cstdint>

namespace simdnn::ops {

/// The dropout kernel numbers rows up from a key, so neighbouring seeds must get distant keys.
/// This is one step of SplitMix64.
constexpr std::uint64_t dropout_key(std::uint64_t seed) {
  std::uint64_t x = seed + 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31);
}

} // namespace simdnn::ops
