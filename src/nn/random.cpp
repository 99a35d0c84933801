#include "simdnn/random.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace simdnn {
namespace {

std::uint64_t split_mix(std::uint64_t& counter) {
  std::uint64_t z = counter += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

} // namespace

Random::Random(std::uint64_t seed, Stream stream) : state_{} {
  // The seed is hashed first, so that seed 1 of one stream is not seed 0 of the next.
  std::uint64_t counter = split_mix(seed) + static_cast<std::uint64_t>(stream);
  for (std::uint64_t& word : state_) {
    word = split_mix(counter);
  }
}

std::uint64_t Random::bits() {
  const std::uint64_t result = std::rotl(state_[1] * 5, 7) * 9;
  const std::uint64_t shifted = state_[1] << 17;
  state_[2] ^= state_[0];
  state_[3] ^= state_[1];
  state_[1] ^= state_[2];
  state_[0] ^= state_[3];
  state_[2] ^= shifted;
  state_[3] = std::rotl(state_[3], 45);
  return result;
}

double Random::uniform() {
  return static_cast<double>(bits() >> 11) * 0x1p-53;
}

// Lemire's method: the high half of a 128-bit product, redrawn in the few cases that would bias it.
Index Random::below(Index bound) {
  if (bound <= 0) {
    throw std::invalid_argument("Random::below: the bound must be positive");
  }
  const auto range = static_cast<std::uint64_t>(bound);
  while (true) {
    const __uint128_t product = __uint128_t{bits()} * range;
    const auto low = static_cast<std::uint64_t>(product);
    if (low >= range || low >= (0 - range) % range) {
      return static_cast<Index>(product >> 64);
    }
  }
}

// The ratio of uniforms. The result is one division, so it does not depend on how a maths library
// rounds; the logarithm only accepts or rejects.
double Random::normal() {
  constexpr double height = 1.7156; // Just over 2·√(2/e).
  while (true) {
    const double u = 1 - uniform();
    const double x = height * (uniform() - 0.5) / u;
    // −ln u ≥ 1 − u settles most draws without the logarithm.
    if (x * x <= 4 * (1 - u) || x * x <= -4 * std::log(u)) {
      return x;
    }
  }
}

void Random::shuffle(std::span<Index> values) {
  for (Index count = std::ssize(values); count > 1; --count) {
    std::swap(values[count - 1], values[below(count)]);
  }
}

} // namespace simdnn
