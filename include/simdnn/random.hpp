#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "simdnn/matrix.hpp"

namespace simdnn {

/// xoshiro256**, with distributions that give the same numbers with every standard library.
class Random {
public:
  /// One seed feeds each of these, independently.
  enum class Stream { general, split, initialisation, shuffle, dropout, checks };

  explicit Random(std::uint64_t seed, Stream stream = Stream::general);

  std::uint64_t bits();
  /// In [0, 1).
  double uniform();
  /// In [0, bound), without bias.
  Index below(Index bound);
  /// Mean 0, deviation 1.
  double normal();
  void shuffle(std::span<Index> values);

private:
  std::array<std::uint64_t, 4> state_;
};

} // namespace simdnn
